import { resolve } from "node:path";
import { type Diagnostic, diagnostic, type Report } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import type { Problem } from "../../hcl/evaluation/context.js";
import type { CallSite, Scope } from "../../hcl/evaluation/scope.js";
import type { Refusal } from "../../hcl/functions/files.js";
import type { Expression } from "../../hcl/syntax.js";
import { createBudget } from "../../hcl/values/budget.js";
import type { Value } from "../../hcl/values/value.js";
import { childPath } from "../../util/paths.js";
import { Confinement } from "./confinement.js";
import type { FileScope } from "./file-scope.js";
import type { Reader } from "./reader.js";
import { STACK_FOLDER, UNIT_FILES } from "./unit-folder.js";

/** Why a function gave no value. */
export const FILE_IS_MISSING = "the file is missing";

/** The expression that gave a value, and what its names meant. */
export interface Origin {
  readonly expression: Expression;
  readonly file: FileScope;
  /** The file's scope, or one inside it that binds further names. */
  readonly scope: Scope;
}

/** Values keep their identity as they pass through names, so this leads from a setting back to where it is written. */
export const origins = new WeakMap<Value, Origin>();

/** Why a value is unknown, for those that no expression explains. */
export const reasons = new WeakMap<Value, string>();

/** The values that stand for a whole file that was not read, with the place that names it. */
export const unreadFiles = new WeakMap<Value, Range>();

/** The evaluation of one unit or stack, with all files that it includes and reads. */
export class Evaluation {
  readonly diagnostics: Diagnostic[] = [];
  /** The real paths that the result depends on, also those where nothing was found. */
  readonly reads = new Set<string>();
  /** What `read_terragrunt_config` has given, by path. */
  readonly configurations = new Map<string, Value>();
  /** The real paths of the files that it includes. */
  readonly included: string[] = [];
  readonly budget = createBudget();
  /** The file of the unit, after those that it includes. Their features hold in every file that is read for it. */
  ownFiles: readonly FileScope[] | undefined;
  /** Set if it has asked for the folder or the features of the unit, so that no other unit can share the result. */
  usesUnit = false;
  /** Set if a file was read whose path is not known. */
  readsUnknown = false;
  /** Set if it uses `values` and has none, as a unit in a catalog does. */
  lacksValues = false;
  /** Whether `try` or `can` is waiting to catch an error. */
  isTrying = false;
  /** Set while expressions are evaluated a second time, to trace or explain them. */
  private isQuiet = false;
  private readonly isInStack: boolean;

  constructor(
    readonly reader: Reader,
    /** The folder of the unit or stack. A stack's unit is not on the disk there. */
    readonly directory: string,
    readonly confinement = Confinement.of(reader.files, directory),
  ) {
    this.isInStack = reader.stacks.mayHold(directory);
  }

  /** Takes on what another evaluation has read and found, whose result this one uses. */
  absorb(other: Evaluation): void {
    for (const path of other.reads) this.reads.add(path);
    const known = new Set(this.diagnostics);
    for (const found of other.diagnostics) if (!known.has(found)) this.diagnostics.push(found);
    this.readsUnknown ||= other.readsUnknown;
  }

  readonly report: Report = (code, range, detail) => {
    if (!this.isQuiet) this.diagnostics.push(diagnostic(code, range, detail));
  };

  get lacksInput(): boolean {
    return this.diagnostics.some(({ code }) => code === "terragrunt-missing-input");
  }

  quietly<T>(work: () => T): T {
    const before = this.isQuiet;
    this.isQuiet = true;
    try {
      return work();
    } finally {
      this.isQuiet = before;
    }
  }

  /** Does work inside or outside of a `try`. */
  trying<T>(isTrying: boolean, work: () => T): T {
    const before = this.isTrying;
    this.isTrying = isTrying;
    try {
      return work();
    } finally {
      this.isTrying = before;
    }
  }

  /** Where a path's content is stored: itself, unless a stack would copy something there. */
  locate(path: string): string {
    return this.mayBeGenerated(path) ? this.reader.stacks.locate(path) : path;
  }

  private mayBeGenerated(path: string): boolean {
    return this.isInStack || path.includes(STACK_FOLDER);
  }

  /** What is at a path. Whether a file is there counts as read. */
  kind(path: string): "file" | "other" | undefined | Refusal {
    const stored = this.locate(path);
    const kind = this.confinement.kind(stored);
    if (kind === "file") this.markRead(stored);
    if (kind) return kind;
    this.reads.add(stored);
    return this.mayBeGenerated(path) && this.reader.stacks.leadsToComponent(path) ? "other" : undefined;
  }

  /** The unit's file, if its folder has one. The folder's listing is at hand, and spares most look-ups. */
  ownFile(): string | undefined {
    const stored = this.locate(this.directory);
    const entries = this.reader.files.listOrEmpty(stored);
    for (const name of UNIT_FILES) {
      const kind = entries.find((entry) => entry.name === name)?.kind;
      const path = childPath(this.directory, name);
      this.reads.add(childPath(stored, name));
      if (kind === "file" || (kind === "link" && this.kind(path) === "file")) return path;
    }
    return undefined;
  }

  markRead(stored: string): void {
    this.reads.add(stored);
    const real = this.reader.files.realPath(stored);
    if (typeof real === "string") this.reads.add(real);
  }

  /** For a function whose path is unknown. One that failed names no file, and where it looked is among the reads. */
  markUnknownRead({ node, context }: CallSite): void {
    const [path] = node?.arguments ?? [];
    const isFailure = ([code, range, detail]: Problem): boolean =>
      Boolean(path && range && range.start >= path.start && range.end <= path.end) &&
      (code !== "unevaluated-function" || detail.includes(FILE_IS_MISSING));
    this.readsUnknown ||= !context?.problems.some(isFailure);
  }

  /** A program is never started, but a change to a file that its command line names may change what it does. */
  markFilesIn(words: readonly Value[], folder: string): void {
    for (const word of words) {
      if (word.kind !== "string") continue;
      for (const part of word.value.split(/[\s=;"']+/)) {
        const stored = this.locate(resolve(folder, part));
        if (this.confinement.kind(stored) === "file") this.markRead(stored);
      }
    }
  }

  /** Terragrunt would stop here. But a pipeline often supplies such a file, so it is no error of the configuration. */
  reportMissing(range: Range | undefined, detail: string): void {
    this.report("terragrunt-missing-input", range, `${detail} Terragrunt cannot run without it.`);
  }
}
