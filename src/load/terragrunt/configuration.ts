import { markIf, NULL, objectValue, tupleValue, type Value } from "../../hcl/values/value.js";
import { at, deepMerge, itemsIn } from "./settings.js";

/** What one file sets, and how the files above it are merged into it. */
export interface Layer {
  /** Unknown for an included file that could not be read. */
  readonly value: Value;
  readonly isDeep: boolean;
}

/** Inputs, or blocks of one type, by name. */
export interface Named {
  readonly entries: ReadonlyMap<string, Value>;
  /** Set if there may be more: the value that was not known. */
  readonly unknown: Value | undefined;
}

const NAMED_IN_TERRAFORM = ["extra_arguments", "before_hook", "after_hook", "error_hook"];

/** A file together with the files that it includes. The layers stay apart, so an unknown one hides only what it must. */
export class Configuration {
  constructor(
    /** The file itself first, then its includes from the last to the first. */
    readonly layers: readonly Layer[],
  ) {}

  /** An argument, from the first layer that sets it. */
  setting(...path: string[]): Value | undefined {
    for (const layer of this.layers) {
      const found = at(layer.value, ...path);
      if (found) return found;
    }
    return undefined;
  }

  get inputs(): Named {
    const entries = new Map<string, Value>();
    let unknown: Value | undefined;
    for (const { value, isDeep } of this.layers) {
      const inputs = at(value, "inputs");
      if (!inputs) continue;
      if (!("entries" in inputs)) {
        unknown ??= inputs;
        if (isDeep) for (const [name, upper] of entries) entries.set(name, deepMerge(inputs, upper));
        continue;
      }
      for (const [name, lower] of inputs.entries) {
        const upper = entries.get(name);
        // An unknown layer above may have replaced this input.
        if (!upper) entries.set(name, unknown ?? markIf(inputs.sensitive, lower));
        else if (isDeep) entries.set(name, deepMerge(lower, upper));
      }
    }
    return { entries, unknown };
  }

  /** The blocks of a labelled type, in the order of the files. One of the same name replaces an included one. */
  blocks(...path: string[]): Named {
    const entries = new Map<string, Value>();
    let unknown: Value | undefined;
    const mergesDeeply = new Set<string>();
    for (const { value, isDeep } of this.layers.toReversed()) {
      const blocks = at(value, ...path);
      if (blocks && !("entries" in blocks)) unknown = blocks;
      if (!blocks || !("entries" in blocks)) continue;
      for (const [name, block] of blocks.entries) {
        entries.set(name, mergesDeeply.has(name) ? deepMerge(entries.get(name), withoutNulls(block)) : block);
        if (isDeep && path[0] === "dependency") mergesDeeply.add(name);
      }
    }
    return { entries, unknown };
  }

  /** The items of a list that all layers add to. */
  joined(...path: string[]): Value[] {
    return this.layers.toReversed().flatMap(({ value }) => itemsIn(at(value, ...path)));
  }

  /** `include_in_copy` or `exclude_from_copy`. A shallow include's `terraform` block keeps its own list. */
  copyPatterns(name: string): readonly Value[] {
    let patterns: readonly Value[] = [];
    for (const { value, isDeep } of this.layers) {
      const terraform = at(value, "terraform");
      if (terraform) patterns = [...(isDeep ? patterns : []), ...itemsIn(at(terraform, name))];
    }
    return patterns;
  }

  /** As `read_terragrunt_config` gives it. */
  toValue(): Value {
    const [own, ...included] = this.layers;
    if (!own || included.length === 0 || !("entries" in own.value)) return own?.value ?? NULL;
    const named = ({ entries, unknown }: Named): Value => unknown ?? objectValue(entries);
    const merged = this.settingsBelow();
    merged.set("locals", at(own.value, "locals") ?? NULL);
    merged.set("inputs", named(this.inputs));
    for (const type of ["dependency", "generate", "feature"]) merged.set(type, named(this.blocks(type)));
    merged.set("dependencies", objectValue([["paths", tupleValue(this.joined("dependencies", "paths"))]]));
    if (this.setting("terraform")) {
      const terraform = this.settingsBelow("terraform");
      for (const type of NAMED_IN_TERRAFORM) terraform.set(type, named(this.blocks("terraform", type)));
      merged.set("terraform", objectValue(terraform));
    }
    return objectValue(merged);
  }

  private settingsBelow(...path: string[]): Map<string, Value> {
    const names = this.layers.flatMap(({ value }) => {
      const block = at(value, ...path);
      return block && "entries" in block ? [...block.entries.keys()] : [];
    });
    return new Map(names.map((name) => [name, this.setting(...path, name) ?? NULL]));
  }
}

function withoutNulls(block: Value): Value {
  return "entries" in block ? objectValue([...block.entries].filter(([, item]) => item.kind !== "null")) : block;
}
