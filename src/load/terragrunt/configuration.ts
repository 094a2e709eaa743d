import { deeper, type Lead, type PathStep } from "../../hcl/trace/lead.js";
import { derived } from "../../hcl/values/derivation.js";
import { LazyMap } from "../../hcl/values/lazy-map.js";
import { NULL, objectValue, stringValue, tupleValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { memoize } from "../../util/memoize.js";
import { type SectionShape, UNIT } from "./config-file.js";
import type { FileScope } from "./file-scope.js";
import { type Setting, withoutTypes } from "./settings.js";

/** What one file sets, and how the files above it are merged into it. */
export interface Layer {
  /** Unknown for a file that could not be read. */
  readonly top: Setting;
  readonly isDeep: boolean;
}

/** Inputs, or blocks of one type, by name. */
export interface NamedSettings {
  readonly entries: ReadonlyMap<string, Setting>;
  /** Set if there may be more: what was not known. */
  readonly unknown: Setting | undefined;
}

/** In a file that is read as a value, these are `""` if they are not set. */
const EMPTY_TEXTS =
  /^(download_dir|iam_role|iam_assume_role_session_name|iam_web_identity_token|terra\w+_(binary|constraint))$/;

/**
 * A file together with the files that it includes. The layers stay apart, so an unknown one hides only what it must.
 * An argument is evaluated when it is first asked for.
 */
export class Configuration {
  private value: Value | undefined;

  constructor(
    /** The one that wins first: the autoinclude, the file itself, then its includes from the last to the first. */
    readonly layers: readonly Layer[],
    /** Nothing if the file itself could not be read. */
    readonly own?: FileScope,
  ) {}

  /** An argument, from the first layer that sets it. */
  setting(...path: string[]): Setting | undefined {
    for (const { top } of this.layers) {
      const found = top.get(...path);
      if (found) return found;
    }
    return undefined;
  }

  get inputs(): NamedSettings {
    const entries = new Map<string, Setting>();
    let unknown: Setting | undefined;
    for (const { top, isDeep } of this.layers) {
      const inputs = top.get("inputs");
      const own = inputs?.entries();
      if (inputs && !own) {
        unknown ??= inputs;
        if (isDeep) for (const [name, upper] of entries) entries.set(name, upper.over(inputs));
      }
      for (const [name, lower] of own ?? []) {
        const upper = entries.get(name);
        // An unknown layer above may have replaced this input.
        if (!upper) entries.set(name, unknown ?? lower);
        else if (isDeep) entries.set(name, upper.over(lower));
      }
    }
    return { entries, unknown };
  }

  /** The blocks of a labelled type, in the order of the files. One of the same name replaces an included one. */
  blocks(...path: string[]): NamedSettings {
    const entries = new Map<string, Setting>();
    const deep = new Map<string, Setting>();
    let unknown: Setting | undefined;
    for (const { top, isDeep } of this.layers.toReversed()) {
      const blocks = top.get(...path);
      if (blocks?.isUnknown) unknown = blocks;
      for (const [name, own] of blocks?.entries() ?? []) {
        const lower = deep.get(name);
        const block = lower ? own.over(lower) : own;
        entries.set(name, block);
        if (lower || (isDeep && path[0] === "dependency")) deep.set(name, block);
      }
    }
    return { entries, unknown };
  }

  get hooks(): Setting[] {
    return ["before_hook", "after_hook", "error_hook"].flatMap((type) => [
      ...this.blocks("terraform", type).entries.values(),
    ]);
  }

  /** The paths of `dependencies`, to which all layers add. */
  get dependencyPaths(): Setting[] {
    return this.layers.toReversed().flatMap(({ top }) => top.items("dependencies", "paths"));
  }

  /** `include_in_copy` or `exclude_from_copy`. A shallow include's `terraform` block keeps its own list. */
  copyPatterns(name: string): readonly Setting[] {
    let patterns: readonly Setting[] = [];
    for (const { top, isDeep } of this.layers) {
      const terraform = top.get("terraform");
      if (terraform) patterns = [...(isDeep ? patterns : []), ...terraform.items(name)];
    }
    return patterns;
  }

  /** As `read_terragrunt_config` and `expose` give it to expressions, with null for an argument that is not set. */
  toValue(): Value {
    this.value ??= this.makeValue();
    return this.value;
  }

  /** Where a part of `toValue` is written. */
  leadAt(path: readonly PathStep[]): Lead | undefined {
    const [first, ...rest] = path;
    if (first?.key === "locals") return this.own?.localLead(rest);
    const end = path.findIndex(({ key }) => typeof key !== "string");
    const names = path.slice(0, end < 0 ? undefined : end).map(({ key }) => String(key));
    const setting = this.setting(...names);
    return setting && deeper(setting.lead, path.slice(setting.path.length));
  }

  private makeValue(): Value {
    const { own } = this;
    if (!own) return UNKNOWN;
    const { locals, top } = own.config;
    return lazyObject(["locals", ...this.namesIn(top.shape)], (name) => {
      if (name === "locals")
        return locals.size > 0 ? lazyObject(locals.keys(), (local) => withoutTypes(own.local(local))) : NULL;
      if (name === "inputs")
        return this.setting(name) ? withoutTypes(objectOf(this.inputs, ({ value }) => value)) : NULL;
      if (name === "dependencies")
        return objectValue([["paths", tupleValue(this.dependencyPaths.map(({ value }) => value))]]);
      return this.memberValue(top.shape, name) ?? (EMPTY_TEXTS.test(name) ? stringValue("") : NULL);
    });
  }

  private namesIn({ attributes = [], blocks = {} }: SectionShape, ...path: string[]): string[] {
    const isThere = ([type, { labelled }]: [string, SectionShape]): boolean =>
      labelled || !!this.setting(...path, type);
    return [...attributes, ...Object.entries(blocks).flatMap((entry) => (isThere(entry) ? entry[0] : []))];
  }

  private memberValue(outer: SectionShape, name: string, ...path: string[]): Value | undefined {
    const shape = outer.blocks?.[name];
    if (shape?.labelled) return objectOf(this.blocks(...path, name), (block, label) => blockValue(block, shape, label));
    const setting = this.setting(...path, name);
    if (!shape?.attributes || !setting) return setting?.value;
    if (name !== "terraform") return blockValue(setting, shape);
    return lazyObject(this.namesIn(shape, name), (inner) => this.memberValue(shape, inner, name) ?? NULL);
  }
}

export function lazyObject(names: Iterable<string>, compute: (name: string) => Value): Value {
  return objectValue(new LazyMap(new Map(Array.from(names, (name) => [name, name])), memoize(compute)));
}

function objectOf({ entries, unknown }: NamedSettings, toValue: (item: Setting, name: string) => Value): Value {
  return unknown?.value ?? objectValue(Array.from(entries, ([name, item]) => [name, toValue(item, name)]));
}

function blockValue(block: Setting, shape: SectionShape, label?: string): Value {
  const added = new Map<string, () => Value>();
  if (label !== undefined) added.set("name", () => stringValue(label));
  if (shape === UNIT.blocks?.feature) added.set("value", () => featureValue(block));
  if (shape === UNIT.blocks?.dependency)
    added.set("outputs", () => outputsOf(block) ?? NULL).set("inputs", () => UNKNOWN);
  const names = [...(shape.attributes ?? []), ...added.keys()];
  return lazyObject(names, (name) => added.get(name)?.() ?? block.get(name)?.value ?? NULL);
}

export function featureValue(block: Setting): Value {
  const isOpen = !("because" in block.file) && block.file.evaluation.assumptions.ignoresDefaults;
  return isOpen ? UNKNOWN : (block.get("default")?.value ?? NULL);
}

/** Whether Terragrunt asks for the outputs of a `dependency` block. Nothing if that is unknown. */
export function fetchesOutputs(block: Setting): boolean | undefined {
  const [isEnabled, skips] = [block.flag("enabled", true), block.flag("skip_outputs", false)];
  if (isEnabled === false || skips === true) return false;
  return isEnabled && skips === false ? true : undefined;
}

/** The mock outputs of a `dependency` block that a plan may use. */
export function mocksOf(block: Setting): Value | undefined {
  const commands = block.items("mock_outputs_allowed_terraform_commands").map((command) => command.text());
  const isAllowed = commands.length === 0 || commands.includes("plan") || block.flag("enabled", true) === false;
  if (isAllowed) return block.get("mock_outputs")?.value;
  return commands.includes(undefined) ? UNKNOWN : undefined;
}

/** `dependency.NAME.outputs`, which a block that asks for none and has no mocks lacks. */
export function outputsOf(block: Setting): Value | undefined {
  const evaluation = "because" in block.file ? undefined : block.file.evaluation;
  if (evaluation) evaluation.hasOpenValues = true;
  if (fetchesOutputs(block) === false) return mocksOf(block);
  return (
    evaluation?.assumptions.outputsOf?.(block) ??
    derived(UNKNOWN, "outputs", () => [block.get("config_path")?.value ?? NULL])
  );
}
