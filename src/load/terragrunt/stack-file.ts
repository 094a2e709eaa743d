import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { maskSource } from "../../addresses/module-source.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { DEFAULT_ENGINE } from "../../engines/engines.js";
import { LazyMap } from "../../hcl/values/lazy-map.js";
import { objectValue, partialObject, stringValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { isWithin, withSlashes } from "../../util/paths.js";
import { Problem, quote } from "../../util/wording.js";
import { STACK_FILE, STACK_FOLDER, UNIT_FILES } from "../files/folder-kinds.js";
import type { RemoteRequest } from "../modules/remote-modules.js";
import { remoteFinder } from "../modules/remote-modules.js";
import type { Configuration } from "./configuration.js";
import type { Evaluation } from "./evaluation.js";
import { FileScope } from "./file-scope.js";
import { readConfiguration } from "./read-configuration.js";
import type { Setting } from "./settings.js";
import { isLocalPath, remoteRequest } from "./source.js";

/** A unit or a further stack that a stack generates. */
export interface Component {
  readonly isStack: boolean;
  /** Where Terragrunt would generate it. */
  readonly directory: string;
  /** The real folder that would be copied there. If only an earlier copy is at hand, `directory` itself. */
  readonly stored: string;
  /** Its `unit` or `stack` block. */
  readonly block: Setting;
  /** What makes it incomplete, such as a part of its block that tftree does not know. */
  readonly unsupported: readonly Diagnostic[];
  readonly stack: Stack;
}

/** What a `terragrunt.stack.hcl` would generate. Any of its diagnostics means that components may be missing. */
export class Stack {
  /** By their directories. */
  readonly components = new Map<string, Component>();
  /** The folders between the stack's and its components'. */
  readonly folders = new Set<string>();
  /** The packages that its remote components come from. */
  readonly requests: RemoteRequest[] = [];
  readonly directory: string;
  readonly diagnostics: Diagnostic[];

  constructor(
    readonly evaluation: Evaluation,
    /** The component that generates this stack's folder. */
    readonly parent?: Component,
  ) {
    this.directory = evaluation.directory;
    this.diagnostics = evaluation.diagnostics;
  }

  read(): this {
    const { evaluation } = this;
    if (evaluation.kind(join(this.directory, STACK_FILE)) !== "file") return this;
    const configuration = openStack(evaluation);
    for (const file of evaluation.files) file.evaluateEach();
    for (const type of ["unit", "stack"]) {
      const { entries, unknown } = configuration.blocks(type);
      if (unknown) this.leaveOut(unknown);
      for (const block of entries.values()) this.add(block, type === "stack");
    }
    return this;
  }

  private add(block: Setting, isStack: boolean): void {
    const { evaluation } = this;
    const [source, path] = [block.get("source"), block.get("path")];
    if (!source || !path) {
      evaluation.report("missing-argument", block.range, 'This block needs "source" and "path".');
      return;
    }
    const [sourceText, directory] = [source.text(), directoryOf(block, this.directory)];
    if (sourceText === undefined || directory === undefined) {
      this.leaveOut([source, path].find((part) => part.text() === undefined) ?? block.get(IS_BESIDE) ?? path);
    } else if (isAbsolute(path.text() ?? "") || !isWithin(directory, this.directory) || directory === this.directory) {
      evaluation.report("terragrunt-unsupported", path.range, "This path leads to no folder below the stack.");
    } else if (this.components.has(directory)) {
      evaluation.report("terragrunt-invalid", path.range, "Another unit or stack has the same path.");
    } else {
      const before = this.diagnostics.length;
      const stored = this.find(block, source, directory);
      if (stored === undefined) return;
      const own = block.file instanceof FileScope ? block.file.placeOf(block.path).section.unsupported : [];
      const unsupported = [...own, ...this.diagnostics.slice(before)];
      this.keep({ isStack, directory, stored, block, unsupported, stack: this }, source);
    }
  }

  private keep(component: Component, source: Setting): void {
    const { isStack, directory, stored, block } = component;
    const { report, reader } = this.evaluation;
    if (isStack && this.liesIn(stored)) {
      report("terragrunt-invalid", source.range, "This stack would hold itself, without end.");
      return;
    }
    const needed = isStack ? [STACK_FILE] : UNIT_FILES;
    const isValidated = block.flag("no_validation", false) === false && !block.flag(IS_BESIDE, false);
    if (isValidated && stored !== directory && !reader.files.namesIn(stored).some((name) => needed.includes(name)))
      report("terragrunt-invalid", source.range, `This source has no ${needed.at(-1)}.`);
    this.components.set(directory, component);
    for (let up = dirname(directory); up.length > this.directory.length; up = dirname(up)) this.folders.add(up);
  }

  /** The real folder of a component's source. */
  private find(block: Setting, source: Setting, directory: string): string | undefined {
    const { evaluation } = this;
    const text = source.text() ?? "";
    // Terragrunt rewrites such a source, so that it leads where it did before the stack was copied.
    const start = block.flag("update_source_with_cas", false) ? evaluation.locate(this.directory) : this.directory;
    const local = evaluation.locate(resolve(start, text.replace(/^file:\/\//, "")));
    const stored = this.realFolder(local);
    if (stored !== undefined) return stored;
    if (!isLocalPath(text)) return this.findRemote(source, directory);
    evaluation.report("terragrunt-invalid", source.range, `There is no folder ${evaluation.show(local)}.`);
    return undefined;
  }

  private findRemote(source: Setting, directory: string): string | undefined {
    const { report, reader } = this.evaluation;
    const top = this.top.directory;
    const key = `@${relative(top, directory).replace(/[^\w-]+/g, "_")}`;
    const remote = remoteRequest(source, { root: top, key, engine: DEFAULT_ENGINE }, this.directory);
    if (remote instanceof Problem) {
      report("terragrunt-unsupported", source.range, remote.message);
    } else {
      this.requests.push(remote.request);
      const found = remoteFinder(reader.loader)(remote.request);
      if ("directory" in found) {
        const stored = this.realFolder(join(found.directory, remote.subdirectory));
        if (!stored)
          report("terragrunt-invalid", source.range, `The source has no folder ${quote(remote.subdirectory)}.`);
        return stored;
      }
      this.diagnostics.push(...found.diagnostics.filter(({ code }) => code !== "module-not-installed"));
    }
    // Nothing in a generated folder tells which source or ref it was copied from.
    const copy = this.realFolder(directory) && directory;
    const consequence = copy
      ? "The copy on the disk is read, but may be outdated"
      : "What it holds is missing from this answer";
    const detail = `${quote(maskSource(source.text() ?? ""))} is remote. ${consequence}. Pass --fetch.`;
    report("terragrunt-stack-not-generated", source.range, detail);
    return copy;
  }

  private realFolder(path: string): string | undefined {
    const { files } = this.evaluation.reader;
    const real = files.realPath(path);
    return typeof real === "string" && files.kind(real) === "directory" ? real : undefined;
  }

  private get top(): Stack {
    return this.parent?.stack.top ?? this;
  }

  /** Whether this stack, or one that generates it, is stored in a folder. */
  private liesIn(stored: string): boolean {
    const { parent } = this;
    return parent ? parent.stored === stored || parent.stack.liesIn(stored) : this.directory === stored;
  }

  private leaveOut(unknown: Setting): void {
    this.diagnostics.push(unknown.unknownWarning("What this block generates is missing from this answer."));
  }
}

const IS_BESIDE = "no_dot_terragrunt_stack";

/** Opens a stack's file, and gives its expressions `unit.NAME.path` and `stack.NAME.path`. */
export function openStack(evaluation: Evaluation): Configuration {
  const configuration = readConfiguration(evaluation, join(evaluation.directory, STACK_FILE));
  const pathsOf = (type: string): ReadonlyMap<string, Value> => {
    const { entries } = configuration.blocks(type);
    return new LazyMap(entries, (name) => {
      const directory = directoryOf(entries.get(name) as Setting, evaluation.directory);
      return directory === undefined ? UNKNOWN : pathValue(evaluation, directory, type === "stack");
    });
  };
  evaluation.components = { unit: pathsOf("unit"), stack: pathsOf("stack") };
  return configuration;
}

/** Before 1.1, `stack.NAME.INNER.path` led on into a nested stack, which is expanded only after this one. */
function pathValue(evaluation: Evaluation, directory: string, isStack: boolean): Value {
  const path = stringValue(withSlashes(directory));
  if (!isStack) return objectValue([["path", path]]);
  const { stacks } = evaluation.reader;
  const inner = (name: string): Value | undefined => {
    const [nested] = stacks.componentAround(directory) ? stacks.treeOf(directory) : [];
    const found = [...(nested?.components.values() ?? [])].find(({ block }) => block.path[1] === name);
    return found && pathValue(evaluation, found.directory, found.isStack);
  };
  return partialObject({ get: (name) => (name === "path" ? path : inner(name)), keys: () => ["path"] });
}

/** Where a block's component is generated. Nothing if that is unknown. */
function directoryOf(block: Setting, stack: string): string | undefined {
  const [path, isBeside] = [block.text("path"), block.flag(IS_BESIDE, false)];
  return path === undefined || isBeside === undefined ? undefined : resolve(stack, isBeside ? "" : STACK_FOLDER, path);
}
