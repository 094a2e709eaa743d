import { basename, join, resolve } from "node:path";
import { splitQuery, splitSubdirectory } from "../../addresses/source-text.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { type Range, Source } from "../../diagnostics/source.js";
import { ENGINE_NAMES, ENGINES, type EngineName } from "../../engines/engines.js";
import { memoize } from "../../util/memoize.js";
import { UNIT_FILES } from "../files/folder-kinds.js";
import type { Configuration } from "./configuration.js";
import { Dependencies } from "./dependencies.js";
import { Evaluation, type UnitAssumptions } from "./evaluation.js";
import { readConfiguration } from "./read-configuration.js";
import type { TerragruntReader } from "./reader.js";
import { type Setting, textIn } from "./settings.js";
import { isLocalPath, isLocalRepository } from "./source.js";
import type { Stack } from "./stack-file.js";

const READS_FILE = /read_terragrunt_config/;

/** Thousands of units may share one file. */
const matcherOf = /* @__PURE__ */ memoize(({ text }: Source) => memoize((pattern: RegExp) => pattern.test(text)));

/**
 * A Terragrunt unit. At first only its outline is evaluated, which is what a list of roots needs: its source, engine and
 * dependencies, and whether it is excluded. `whole` evaluates the rest.
 */
export class Unit {
  /** The real folder of its files. For a stack's unit, that is the one in the catalog. */
  readonly stored: string;
  /** The real path of its `terragrunt.hcl`. */
  readonly file: string;
  readonly configuration: Configuration;
  /** The start of its file, for problems that have no better place. */
  readonly place: Range;
  readonly source: Setting | undefined;
  /** The folder of its module, if that is in the repository. */
  readonly localSource: string | undefined;
  readonly dependencies: Dependencies;
  /** The engine that `terraform_binary` names, and the file that says so. */
  readonly engine: { readonly engine: EngineName; readonly file: string } | undefined;
  /** Whether no run plans it, whatever features and environment variables are set. */
  readonly isExcluded: boolean;
  /** The stacks that generate it, the innermost first. */
  readonly stacks: Stack[] = [];
  /** What is wrong with its outline. */
  readonly diagnostics: readonly Diagnostic[];
  private isWhole = false;

  private constructor(
    readonly evaluation: Evaluation,
    readonly path: string,
  ) {
    const { reader, directory } = evaluation;
    const configuration = readConfiguration(evaluation, path);
    this.stored = evaluation.locate(directory);
    this.file = evaluation.locate(path);
    this.configuration = configuration;
    this.place = configuration.own?.config.top.header ?? { source: new Source(this.file, ""), start: 0, end: 0 };
    this.source = configuration.setting("terraform", "source");
    const text = this.source?.text();
    this.localSource = text && isLocalPath(text) ? this.localFolders(text).directory : undefined;
    this.engine = engineNamedBy(configuration.setting("terraform_binary"));
    openFilesRead(evaluation);
    this.dependencies = new Dependencies(evaluation, configuration);
    this.isExcluded = isExcluded(configuration) && isExcluded(this.assuming({ ignoresDefaults: true }));
    for (let part = reader.stacks.componentAround(directory); part; part = part.stack.parent) {
      this.stacks.push(part.stack);
      evaluation.diagnostics.push(...part.unsupported);
    }
    if (this.hasOpenValues && this.dependencies.gaps.length === 0) {
      const anyRun = new Evaluation(reader, directory, { ignoresDefaults: true });
      const open = readConfiguration(anyRun, path);
      openFilesRead(anyRun);
      this.dependencies.addAlternatives(anyRun, open);
    }
    this.diagnostics = [...evaluation.diagnostics];
  }

  /** The unit in a folder, if there is one. */
  static at(reader: TerragruntReader, directory: string): Unit | undefined {
    return reader.files.remember(`terragrunt-unit:${directory}`, () => {
      const evaluation = new Evaluation(reader, directory);
      const path = evaluation.fileIn(directory, UNIT_FILES);
      return path === undefined ? undefined : new Unit(evaluation, path);
    });
  }

  /** The unit with every local and argument evaluated. Its evaluation then has all its diagnostics and reads. */
  whole(): Unit {
    const { reader, directory } = this.evaluation;
    return reader.files.remember(`terragrunt-whole-unit:${directory}`, () => {
      let unit = Unit.at(reader, directory) ?? this;
      // A file has changed that only the rest reads, and the values of the first evaluation are outdated.
      if (unit.isWhole) unit = new Unit(new Evaluation(reader, directory), unit.path);
      unit.isWhole = true;
      for (const file of unit.evaluation.files) file.evaluateEach();
      return unit;
    });
  }

  /** Whether another run may give one of its expressions, or of its stacks', another value. */
  get hasOpenValues(): boolean {
    return [this, ...this.stacks].some(({ evaluation }) => evaluation.hasOpenValues);
  }

  /** Its configuration, opened anew. */
  assuming(assumptions: UnitAssumptions): Configuration {
    const { reader, directory } = this.evaluation;
    return readConfiguration(new Evaluation(reader, directory, assumptions), this.path);
  }

  /** Whether the text of one of its files matches. This is a prefilter that spares evaluating them. */
  mentions(pattern: RegExp): boolean {
    return this.evaluation.files.some(({ config }) => matcherOf(config.top.header.source)(pattern));
  }

  /** The folder that is copied for a local source, and the folder in it where the engine runs. */
  localFolders(text: string): { top: string; directory: string } {
    const { evaluation, configuration } = this;
    const [copied, inner] = splitSubdirectory(splitQuery(text.replace(/^file:(?:\/\/|:)/, ""))[0]);
    // Terragrunt rewrites such a source, so that it leads where it did before a stack copied the unit.
    const isRewritten = configuration.setting("terraform")?.flag("update_source_with_cas", false);
    const top = evaluation.locate(resolve(isRewritten ? this.stored : evaluation.directory, copied));
    return { top, directory: resolve(top, `./${inner}`) };
  }

  /** The folders of the repository that its source may be, or may be an earlier commit of. */
  get possibleSources(): string[] {
    const { evaluation, localSource } = this;
    if (localSource) return [localSource];
    return (this.source?.alternatives() ?? []).map(textIn).flatMap((text) => {
      if (!text) return [];
      if (isLocalPath(text)) return this.localFolders(text).directory;
      const [, subdirectory] = splitSubdirectory(text);
      // A module that relies on generated files is not valid alone, whichever commit of it the unit takes.
      const mayRely = subdirectory !== "" && evaluation.files.some(({ config }) => config.top.members.has("generate"));
      return mayRely || isLocalRepository(text) ? join(evaluation.repository.top, subdirectory) : [];
    });
  }
}

/** A file that is read may have `dependency` blocks. */
function openFilesRead({ files }: Evaluation): void {
  for (const file of files)
    if (matcherOf(file.config.top.header.source)(READS_FILE)) file.evaluateEach(READS_FILE.source);
}

function engineNamedBy(setting: Setting | undefined): Unit["engine"] {
  if (!setting) return undefined;
  const binary = basename(setting.text() ?? "");
  const engine = ENGINE_NAMES.find((name) => ENGINES[name].toolNames.some((tool) => binary.startsWith(tool)));
  return engine && { engine, file: setting.range.source.filename };
}

/** `skip` is how older releases say it, and only the unit's own counts. */
function isExcluded(configuration: Configuration): boolean {
  const exclude = configuration.setting("exclude");
  const coversPlan = (action: Setting): boolean => ["plan", "all", "all_except_output"].includes(action.text() ?? "");
  if (exclude?.flag("if", false) && exclude.items("actions").some(coversPlan)) return true;
  return configuration.own?.top.flag("skip", false) === true;
}
