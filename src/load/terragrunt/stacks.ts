import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { maskSource } from "../../addresses/module-source.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { objectValue, type Value } from "../../hcl/values/value.js";
import { displayPath, isWithin } from "../../util/paths.js";
import { quote } from "../../util/wording.js";
import { Evaluation } from "./evaluation.js";
import { unknownWarning } from "./explain.js";
import { rangeOf, readConfiguration } from "./read-configuration.js";
import type { Reader } from "./reader.js";
import { at, flagIn, textIn } from "./settings.js";
import { isLocalPath } from "./source.js";
import { STACK_FILE, STACK_FOLDER, UNIT_FILES } from "./unit-folder.js";

const MAX_COMPONENTS = 20_000;

/** A unit or a further stack that a stack generates. */
export interface Component {
  readonly isStack: boolean;
  /** Where Terragrunt would generate it. */
  readonly directory: string;
  /** The real folder that would be copied there. For a remote source that has been generated, `directory` itself. */
  readonly stored: string;
  readonly values: Value | undefined;
  /** What its block has that tftree does not know, which may add anything to it. */
  readonly unsupported: readonly Diagnostic[];
  readonly stack: Stack;
}

/** What a `terragrunt.stack.hcl` would generate. */
export interface Stack {
  readonly directory: string;
  readonly parent: Component | undefined;
  /** By their directories. */
  readonly components: ReadonlyMap<string, Component>;
  /** The folders between the stack's and its components'. */
  readonly folders: ReadonlySet<string>;
  readonly reads: ReadonlySet<string>;
  readonly readsUnknown: boolean;
  readonly lacksValues: boolean;
  /** Any of them means that components may be missing. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Expands stacks in memory, so that their units can be read where Terragrunt would put them. */
export class Stacks {
  /** A stack's own expressions see the files as they are before it is generated. */
  private readonly underWay = new Set<string>();

  constructor(private readonly reader: Reader) {}

  /** Whether a stack file lies in or above a folder. */
  mayHold(folder: string): boolean {
    return this.stackFoldersAt(folder).length > 0;
  }

  /** Where the content of a path is stored. */
  locate(path: string): string {
    const component = this.componentAround(path);
    return component ? join(component.stored, relative(component.directory, path)) : path;
  }

  /** The innermost component at or above a path. */
  componentAround(path: string): Component | undefined {
    return this.search(path).component;
  }

  /** Whether generating the stacks would make this folder on the way to a component. */
  leadsToComponent(path: string): boolean {
    return this.search(path).stacks.some(({ folders }) => folders.has(path));
  }

  valuesOf(folder: string): Value | undefined {
    const component = this.componentAround(folder);
    return component?.directory === folder ? component.values : undefined;
  }

  /** Whether a stack above the path could not be expanded in full, and so may yet put something there. */
  mayGenerate(path: string): boolean {
    return this.search(path).stacks.some(({ diagnostics }) => diagnostics.length > 0);
  }

  /** The stack in a folder, then all that it nests. */
  treeOf(directory: string): Stack[] {
    const own = this.componentAround(directory);
    const tree = [this.expand(directory, own?.directory === directory ? own : undefined)];
    let count = 0;
    for (const stack of tree) {
      count += stack.components.size;
      if (count > MAX_COMPONENTS) {
        const detail = `tftree expands up to ${MAX_COMPONENTS} units and stacks of ${displayPath(directory)}.`;
        return [{ ...stack, components: new Map(), diagnostics: [diagnostic("evaluation-limit", undefined, detail)] }];
      }
      for (const part of stack.components.values()) if (part.isStack) tree.push(this.expand(part.directory, part));
    }
    return tree;
  }

  unitsOf(directory: string): string[] {
    const components = this.treeOf(directory).flatMap((stack) => [...stack.components.values()]);
    return components.filter(({ isStack }) => !isStack).map((unit) => unit.directory);
  }

  /** The stack in a folder. `parent` is the component that generates that folder, if one does. */
  private expand(directory: string, parent?: Component): Stack {
    return this.reader.files.remember(`terragrunt-stack:${parent !== undefined}:${directory}`, () => {
      this.underWay.add(directory);
      try {
        return readStack(new Evaluation(this.reader, directory), parent);
      } finally {
        this.underWay.delete(directory);
      }
    });
  }

  private search(path: string): { component: Component | undefined; stacks: Stack[] } {
    const stacks: Stack[] = [];
    let component: Component | undefined;
    for (const top of this.stackFoldersAt(dirname(path))) {
      for (let next: string | undefined = top; next !== undefined && !this.underWay.has(next); ) {
        const stack = this.expand(next, component);
        stacks.push(stack);
        const inner = componentIn(stack, path);
        component = inner ?? component;
        next = inner?.isStack ? inner.directory : undefined;
      }
      // Any stack file below is a copy from an earlier generation.
      if (component) break;
    }
    return { component, stacks };
  }

  /** The folders from the top down to this one that have a stack file on the disk. */
  private stackFoldersAt(folder: string): readonly string[] {
    const { files } = this.reader;
    return files.remember(`terragrunt-stacks-at:${folder}`, () => {
      const above = dirname(folder) === folder ? [] : this.stackFoldersAt(dirname(folder));
      return files.listOrEmpty(folder).some(({ name }) => name === STACK_FILE) ? [...above, folder] : above;
    });
  }
}

function componentIn({ directory, components }: Stack, path: string): Component | undefined {
  for (let folder = path; folder.length > directory.length; folder = dirname(folder)) {
    const component = components.get(folder);
    if (component) return component;
  }
  return undefined;
}

/** Whether a folder is that of a stack on the way down to this one. */
function isAbove(stored: string, { directory, parent }: Pick<Stack, "directory" | "parent">): boolean {
  return parent ? parent.stored === stored || isAbove(stored, parent.stack) : directory === stored;
}

function readStack(evaluation: Evaluation, parent: Component | undefined): Stack {
  const { directory, diagnostics, reads } = evaluation;
  const path = join(directory, STACK_FILE);
  const components = new Map<string, Component>();
  const folders = new Set<string>();
  const stack = { directory, parent, components, folders, reads, diagnostics, readsUnknown: false, lacksValues: false };
  if (evaluation.kind(path) !== "file") return stack;
  const configuration = readConfiguration(evaluation, path);
  const config = evaluation.reader.configFile(evaluation.locate(path), true);
  const sections = typeof config === "object" && "top" in config ? config.top.sections : [];
  const unsupported = new Map(sections.map((section) => [`${section.type}.${section.label}`, section.unsupported]));
  for (const type of ["unit", "stack"]) {
    for (const [name, block] of configuration.blocks(type).entries) {
      const place = placeComponent(evaluation, block, type === "stack");
      if (!place) continue;
      const range = rangeOf(at(block, "path"));
      if (components.has(place.directory)) {
        evaluation.report("terragrunt-invalid", range, "Another unit or stack has the same path.");
      } else if (place.isStack && isAbove(place.stored, stack)) {
        evaluation.report("terragrunt-invalid", range, "This stack would hold itself, without end.");
      } else {
        const values = at(block, "values");
        components.set(place.directory, {
          ...place,
          values: values && asObject(values),
          unsupported: unsupported.get(`${type}.${name}`) ?? [],
          stack,
        });
        for (let up = dirname(place.directory); up.length > directory.length; up = dirname(up)) folders.add(up);
      }
    }
  }
  stack.readsUnknown = evaluation.readsUnknown;
  stack.lacksValues = evaluation.lacksValues;
  return stack;
}

/** Values pass through a file, which keeps no types. */
function asObject(values: Value): Value {
  return values.kind === "map" ? objectValue(values.entries) : values;
}

function placeComponent(
  evaluation: Evaluation,
  block: Value,
  isStack: boolean,
): Pick<Component, "directory" | "stored" | "isStack"> | undefined {
  const [source, path, isBeside] = [at(block, "source"), at(block, "path"), at(block, "no_dot_terragrunt_stack")];
  const [sourceText, pathText, beside] = [textIn(source), textIn(path), flagIn(isBeside, false)];
  const range = rangeOf(source) ?? rangeOf(path);
  if (!source || !path) {
    evaluation.report("missing-argument", range, 'This block needs "source" and "path".');
    return undefined;
  }
  if (sourceText === undefined || pathText === undefined || beside === undefined) {
    const unknown = sourceText === undefined ? source : pathText === undefined ? path : (isBeside ?? path);
    evaluation.diagnostics.push(unknownWarning("What this block generates is missing from this answer.", unknown));
    return undefined;
  }
  const top = beside ? evaluation.directory : join(evaluation.directory, STACK_FOLDER);
  const directory = resolve(top, pathText);
  if (isAbsolute(pathText) || !isWithin(directory, evaluation.directory) || directory === evaluation.directory) {
    evaluation.report("terragrunt-unsupported", rangeOf(path), "This path leads to no folder below the stack.");
    return undefined;
  }
  const { files } = evaluation.reader;
  const local = evaluation.locate(resolve(evaluation.directory, sourceText.replace(/^file:\/\//, "")));
  const real = files.realPath(local);
  if (typeof real === "string" && files.kind(real) === "directory") {
    const needed = isStack ? [STACK_FILE] : UNIT_FILES;
    const isValidated = flagIn(at(block, "no_validation"), false) === false && !beside;
    if (isValidated && !files.namesIn(real).some((name) => needed.includes(name)))
      evaluation.report("terragrunt-invalid", range, `${displayPath(real)} has no ${needed.at(-1)}.`);
    return { directory, stored: real, isStack };
  }
  if (isLocalPath(sourceText)) {
    evaluation.report("terragrunt-invalid", range, `There is no folder ${displayPath(local)}.`);
  } else if (files.kind(directory) === "directory") {
    return { directory, stored: directory, isStack };
  } else {
    const detail = `${quote(maskSource(sourceText))} is remote, so what it holds is missing from this answer. Run "terragrunt stack generate" first.`;
    evaluation.report("terragrunt-stack-not-generated", range, detail);
  }
  return undefined;
}
