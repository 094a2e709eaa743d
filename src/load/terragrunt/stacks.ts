import { dirname, join, relative } from "node:path";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { displayPath } from "../../util/paths.js";
import { quotingOnly } from "../../util/wording.js";
import { STACK_FILE } from "../files/folder-kinds.js";
import { Evaluation, type UnitAssumptions } from "./evaluation.js";
import type { TerragruntReader } from "./reader.js";
import type { Setting } from "./settings.js";
import { type Component, openStack, Stack } from "./stack-file.js";

const MAX_COMPONENTS = 20_000;

/** Expands stacks in memory, so that their units can be read where Terragrunt would put them. */
export class Stacks {
  /** A stack's own expressions see the files as they are before it is generated. */
  private readonly underWay = new Set<string>();

  constructor(private readonly reader: TerragruntReader) {}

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

  /** A component's block, for an evaluation with these assumptions. */
  blockOf({ stack: { directory }, block }: Component, { ignoresDefaults }: UnitAssumptions): Setting | undefined {
    if (!ignoresDefaults) return block;
    const open = this.reader.files.remember(`terragrunt-open-stack:${directory}`, () => {
      const evaluation = new Evaluation(this.reader, directory, { ignoresDefaults });
      const configuration = openStack(evaluation);
      for (const file of evaluation.files) file.evaluateEach();
      return configuration;
    });
    return open.setting(...block.path.map(String));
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
        const refused = new Stack(new Evaluation(this.reader, directory));
        refused.diagnostics.push(diagnostic("evaluation-limit", undefined, detail));
        return [refused];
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
        const stack = new Stack(new Evaluation(this.reader, directory), parent);
        return quotingOnly(stack.evaluation.mayQuote, () => stack.read());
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
