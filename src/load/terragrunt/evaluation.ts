import { relative, sep } from "node:path";
import { writtenIn } from "../../config/scope/discretion.js";
import { Chain } from "../../config/scope/named-values.js";
import { type Diagnostic, diagnostic, type Report } from "../../diagnostics/diagnostic.js";
import type { Range, Source } from "../../diagnostics/source.js";
import type { FileAccess, Refusal } from "../../hcl/functions/files.js";
import { createBudget } from "../../hcl/values/budget.js";
import { UNKNOWN, type Value } from "../../hcl/values/value.js";
import { memoize } from "../../util/memoize.js";
import { childPath, displayPath, upwards } from "../../util/paths.js";
import type { QuoteFilter } from "../../util/wording.js";
import { FileProblem } from "../files/files.js";
import { STACK_FOLDER } from "../files/folder-kinds.js";
import { type FilePurpose, repositoryOfUnit } from "../repository/index.js";
import type { CommandLine } from "../working-folder.js";
import type { Configuration } from "./configuration.js";
import type { FileScope } from "./file-scope.js";
import type { TerragruntReader } from "./reader.js";
import { type Setting, withoutTypes } from "./settings.js";
import type { Component } from "./stack-file.js";

/** For a second evaluation of a unit or stack, which asks what would happen under other conditions. */
export interface UnitAssumptions {
  /** Makes features and unset environment variables unknown. What is still known then holds in every run. */
  readonly ignoresDefaults?: boolean;
  /** The outputs of a `dependency` block. */
  outputsOf?(block: Setting): Value | undefined;
}

/** The evaluation of one unit or stack, with all files that it includes and reads. */
export class Evaluation {
  readonly diagnostics: Diagnostic[] = [];
  /** The real paths that the result depends on, also those where nothing was found. */
  readonly reads = new Set<string>();
  /** What `read_terragrunt_config` has read, by path. */
  readonly configurations = new Map<string, Configuration>();
  readonly commands: CommandLine[] = [];
  /** The real paths of the files that it includes. */
  readonly included: string[] = [];
  readonly budget = createBudget();
  readonly chain = new Chain();
  /** The Terragrunt files that were opened, but for those whose result many units share. */
  readonly files: FileScope[] = [];
  /** The unit's or stack's own file, with what is merged into it. */
  configuration: Configuration | undefined;
  /** In a stack, what `unit.NAME` and `stack.NAME` give. */
  components: Readonly<Record<"unit" | "stack", ReadonlyMap<string, Value>>> | undefined;
  /** Set if it has asked for the folder or the features of the unit, so that no other unit can share the result. */
  usesUnit = false;
  /** Set if another run may give some expression another value, and so may read other files. */
  hasOpenValues = false;
  /** Set if it uses `values` and has none, as a unit in a catalog does. */
  lacksValues = false;
  /** Whether `try` or `can` is waiting to catch an error. */
  isTrying = false;
  /** Whether a local is waiting for the value that is being worked out. */
  isBelowLocal = false;
  /** The Terragrunt files whose text it has used. */
  readonly sources = new Set<Source>();
  /** Set if it has read a variable file or an environment variable, whose text no message may quote. */
  readsSecrets = false;
  readonly access: Omit<FileAccess, "absolute">;
  /** False while the tracer evaluates an expression again. What functions would note then is dropped. */
  private isEvaluating = false;
  private readonly isInStack: boolean;

  constructor(
    readonly reader: TerragruntReader,
    /** The folder of the unit or stack. A stack's unit is not on the disk there. */
    readonly directory: string,
    readonly assumptions: UnitAssumptions = {},
    readonly repository = repositoryOfUnit(reader.files, directory),
  ) {
    this.access = reader.accessTo(repository);
    this.isInStack = reader.stacks.mayHold(directory);
  }

  /** Takes on what another evaluation has read and found, whose result this one uses. */
  absorb(other: Evaluation): void {
    for (const path of other.reads) this.reads.add(path);
    this.note(other.diagnostics, other.commands);
    this.hasOpenValues ||= other.hasOpenValues;
    this.absorbSecrets(other);
  }

  absorbSecrets(other: Evaluation): void {
    this.readsSecrets ||= other.readsSecrets;
    for (const source of other.sources) this.sources.add(source);
  }

  /** Whether its values may hold secrets. It may run Git, so ask only when there is something to report. */
  readonly isPrivate = (): boolean => this.readsSecrets || [...this.sources].some(({ confidential }) => confidential);

  /** Where values may hold secrets, a message shows only text that stands in a tracked file anyway. */
  readonly mayQuote: QuoteFilter = (text) => !this.isPrivate() || writtenIn([...this.sources])(text);

  /** A path that was computed, for a message. */
  show(path: string): string {
    const isThere = (folder: string): boolean => this.access.kind(this.locate(folder)) === "other";
    const names = relative([...upwards(path)].find(isThere) ?? "", path).split(sep);
    return names.every(this.mayQuote) ? displayPath(path) : "(hidden)";
  }

  readonly report: Report = (code, range, detail) => {
    this.diagnostics.push(diagnostic(code, range, detail));
  };

  /** Takes what a function has found, or would run. */
  note(diagnostics: readonly Diagnostic[], commands: readonly CommandLine[] = []): void {
    if (!this.isEvaluating) return;
    for (const found of diagnostics) if (!this.diagnostics.includes(found)) this.diagnostics.push(found);
    for (const command of commands) if (!this.commands.includes(command)) this.commands.push(command);
  }

  get lacksInput(): boolean {
    return this.diagnostics.some(({ code }) => code === "terragrunt-missing-input");
  }

  /** Evaluates a local or an argument, whose problems count whatever asks for it first. */
  afresh<T>(isLocal: boolean, work: () => T): T {
    const { isTrying, isEvaluating, isBelowLocal } = this;
    this.isTrying = false;
    this.isEvaluating = true;
    this.isBelowLocal ||= isLocal;
    try {
      return work();
    } finally {
      Object.assign(this, { isTrying, isEvaluating, isBelowLocal });
    }
  }

  /** Does the work of `try` or `can`. */
  trying<T>(work: () => T): T {
    const before = this.isTrying;
    this.isTrying = true;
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
    const kind = this.access.kind(stored);
    if (kind === "file") this.markRead(stored);
    if (kind) return kind;
    this.reads.add(stored);
    return this.mayBeGenerated(path) && this.reader.stacks.leadsToComponent(path) ? "other" : undefined;
  }

  /** The first of these files that a folder has. The folder's listing is at hand, and spares most look-ups. */
  fileIn(folder: string, names: readonly string[]): string | undefined {
    const entries = this.reader.files.listOrEmpty(this.locate(folder));
    const name = names.find((wanted) => entries.some((entry) => entry.name === wanted && entry.kind !== "directory"));
    if (name === undefined) return undefined;
    const path = childPath(folder, name);
    this.reads.add(this.locate(path));
    const isPlain = entries.some((entry) => entry.name === name && entry.kind === "file");
    return isPlain || this.kind(path) === "file" ? path : undefined;
  }

  /** The unit or stack that a stack generates in a folder. */
  componentAt(folder: string): Component | undefined {
    const component = this.mayBeGenerated(folder) ? this.reader.stacks.componentAround(folder) : undefined;
    return component?.directory === folder ? component : undefined;
  }

  /** The `values` that a stack gives a folder. */
  readonly valuesIn = memoize((folder: string): Value | undefined => {
    const component = this.componentAt(folder);
    const block = component && this.reader.stacks.blockOf(component, this.assumptions);
    const values = block?.get("values")?.value;
    if (component) this.absorbSecrets(component.stack.evaluation);
    return values && withoutTypes(values);
  });

  /** Why the repository's rule for reads keeps a file closed that an expression names. */
  withheld(path: string, purpose?: FilePurpose): FileProblem | undefined {
    return this.repository.withholds(this.locate(path), purpose);
  }

  /** The text of a file that `file` may read. */
  textAt(path: string): Source | undefined {
    const [stored, { files }] = [this.locate(path), this.reader];
    if (!(this.access.read(stored) instanceof Uint8Array)) return undefined;
    const source = files.remember(`terragrunt-text:${stored}`, () => files.source(stored, /\.tfvars\b/.test(stored)));
    return source instanceof FileProblem ? undefined : source;
  }

  /** A file of constants, such as a tfvars file, as an object. Nothing if there is no such file. */
  variableFile(path: string): Value | undefined {
    const kind = this.kind(path);
    if (kind !== "file") return typeof kind === "object" ? UNKNOWN : undefined;
    if (this.withheld(path, path.endsWith(".hcl") ? "hcl" : "variables")) return UNKNOWN;
    this.readsSecrets = true;
    const { value, diagnostics } = this.reader.variableFile(this.locate(path));
    this.note(diagnostics);
    return value;
  }

  /** Which files there are may change, so it is the pattern that counts as read, and not each file. */
  list(folder: string, depth: number): readonly string[] | Refusal {
    this.hasOpenValues = true;
    return this.access.list(this.locate(folder), depth);
  }

  markRead(stored: string): void {
    this.reads.add(stored);
    const real = this.reader.files.realPath(stored);
    if (typeof real === "string") this.reads.add(real);
  }

  /** Terragrunt would stop here. But a pipeline often supplies such a file, so it is no error of the configuration. */
  reportMissing(range: Range | undefined, detail: string): void {
    this.note([diagnostic("terragrunt-missing-input", range, `${detail} Terragrunt cannot run without it.`)]);
  }
}
