import { basename, dirname, join, resolve } from "node:path";
import { splitSubdirectory } from "../../addresses/subdirectory.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { type Range, Source } from "../../diagnostics/source.js";
import type { EngineName } from "../../engines/engines.js";
import { ENGINE_NAMES, ENGINES } from "../../engines/engines.js";
import type { Value } from "../../hcl/values/value.js";
import { displayPath, isWithin } from "../../util/paths.js";
import type { Dependency } from "../root.js";
import { knownAlternatives } from "./alternatives.js";
import type { Configuration } from "./configuration.js";
import { Evaluation } from "./evaluation.js";
import { unknownWarning } from "./explain.js";
import { rangeOf, readConfiguration } from "./read-configuration.js";
import type { Reader } from "./reader.js";
import { at, flagIn, itemsIn, textIn } from "./settings.js";
import { isLocalPath, isLocalRepository, localFolders } from "./source.js";
import { STACK_FILE, UNIT_FILES } from "./unit-folder.js";

const EDGE_IS_MISSING = "A unit that this one comes after is missing from this answer.";

/** A Terragrunt unit, evaluated. */
export class Unit {
  /** The real folder of its files. For a stack's unit, that is the one in the catalog. */
  readonly stored: string;
  /** The real path of its `terragrunt.hcl`. */
  readonly file: string;
  readonly configuration: Configuration;
  readonly after: Dependency[] = [];
  /** Why `after` may lack a unit. */
  readonly afterGaps: Diagnostic[] = [];
  readonly isEmpty: boolean;
  /** The start of its file, for problems that have no better place. */
  readonly place: Range;

  private constructor(
    readonly evaluation: Evaluation,
    path: string,
  ) {
    const { reader, directory } = evaluation;
    this.stored = evaluation.locate(directory);
    this.file = evaluation.locate(path);
    this.configuration = readConfiguration(evaluation, path);
    const config = reader.readableFile(this.file, false);
    this.place = config?.top.header ?? { source: new Source(this.file, ""), start: 0, end: 0 };
    this.isEmpty = config?.isEmpty ?? false;
    for (let part = reader.stacks.componentAround(directory); part; part = part.stack.parent) {
      for (const read of part.stack.reads) evaluation.reads.add(read);
      evaluation.readsUnknown ||= part.stack.readsUnknown;
      evaluation.diagnostics.push(...part.unsupported);
    }
    this.findDependencies();
    this.markHookFiles();
  }

  /** The unit in a folder, if there is one. */
  static at(reader: Reader, directory: string): Unit | undefined {
    return reader.files.remember(`terragrunt-unit:${directory}`, () => {
      const evaluation = new Evaluation(reader, directory);
      const path = evaluation.ownFile();
      return path === undefined ? undefined : new Unit(evaluation, path);
    });
  }

  get diagnostics(): readonly Diagnostic[] {
    return this.evaluation.diagnostics;
  }

  /** What a missing file would have given is unknown, and whatever needs that value says so itself. */
  get complete(): boolean {
    return this.diagnostics.every(({ code }) => code === "terragrunt-missing-input");
  }

  /** The engine that `terraform_binary` names, and the file that says so. */
  get engine(): { engine: EngineName; file: string } | undefined {
    const setting = this.configuration.setting("terraform_binary");
    const binary = basename(textIn(setting) ?? "");
    const engine = ENGINE_NAMES.find((name) => ENGINES[name].toolNames.some((tool) => binary.startsWith(tool)));
    return engine && { engine, file: rangeOf(setting)?.source.filename ?? this.file };
  }

  /** The folder of its module, if that is in the repository. */
  get localSource(): string | undefined {
    const text = textIn(this.configuration.setting("terraform", "source"));
    return text && isLocalPath(text) ? localFolders(this.evaluation, text).directory : undefined;
  }

  /** The folders of the repository that its source may be, or may be an earlier commit of. */
  get possibleSources(): string[] {
    const { evaluation, configuration } = this;
    return knownAlternatives(configuration.setting("terraform", "source")).flatMap((text) => {
      if (isLocalPath(text)) return localFolders(evaluation, text).directory;
      const [, subdirectory] = splitSubdirectory(text);
      // A module that relies on generated files is not valid alone, whichever commit of it the unit takes.
      const mayRely = subdirectory !== "" && configuration.blocks("generate").entries.size > 0;
      return mayRely || isLocalRepository(text) ? join(evaluation.confinement.top, subdirectory) : [];
    });
  }

  private findDependencies(): void {
    const { entries, unknown } = this.configuration.blocks("dependency");
    if (unknown) this.leaveOut(unknown);
    for (const block of entries.values()) {
      const [path, enabled] = [at(block, "config_path"), at(block, "enabled")];
      const isEnabled = flagIn(enabled, true);
      if (enabled && isEnabled === undefined) this.leaveOut(enabled);
      // To come after a unit that may not be needed does no harm.
      if (path && isEnabled !== false) this.addDependency(path, isEnabled === true ? "unit" : "nothing");
    }
    for (const path of this.configuration.joined("dependencies", "paths")) this.addDependency(path, "folder");
  }

  private addDependency(path: Value, mustFind: "unit" | "folder" | "nothing"): void {
    const { evaluation } = this;
    const { files, stacks } = evaluation.reader;
    const text = textIn(path);
    if (text === undefined) {
      this.leaveOut(path);
      return;
    }
    const range = rangeOf(path) ?? this.place;
    const named = resolve(evaluation.directory, text);
    const folder = files.kind(stacks.locate(named)) === "file" ? dirname(named) : named;
    const real = stacks.componentAround(folder) ? folder : files.realPath(folder);
    const directory = typeof real === "string" ? real : folder;
    const names = files.namesIn(stacks.locate(directory));
    if (names.includes(STACK_FILE)) {
      for (const unit of stacks.unitsOf(directory)) this.after.push({ directory: unit, range });
    } else if (folder !== named || names.some((name) => UNIT_FILES.includes(name))) {
      this.after.push({ directory, range });
    } else if (mustFind === "unit" || (mustFind === "folder" && !this.isFolder(directory))) {
      // A unit that lacks its other inputs is often a template, whose paths hold only where it is included.
      const isDoubtful =
        stacks.mayGenerate(directory) || evaluation.lacksInput || !isWithin(directory, evaluation.confinement.top);
      const detail = `There is no unit in ${displayPath(directory)}.`;
      const found = diagnostic(isDoubtful ? "terragrunt-missing-input" : "terragrunt-invalid", range, detail);
      evaluation.diagnostics.push(found);
      this.afterGaps.push(found);
    }
  }

  private isFolder(path: string): boolean {
    const { files, stacks } = this.evaluation.reader;
    return files.kind(stacks.locate(path)) === "directory" || stacks.leadsToComponent(path);
  }

  private leaveOut(value: Value): void {
    this.afterGaps.push(unknownWarning(EDGE_IS_MISSING, value, this.place));
  }

  private markHookFiles(): void {
    for (const type of ["before_hook", "after_hook", "error_hook"]) {
      for (const hook of this.configuration.blocks("terraform", type).entries.values())
        this.evaluation.markFilesIn(itemsIn(at(hook, "execute")), this.evaluation.directory);
    }
  }
}
