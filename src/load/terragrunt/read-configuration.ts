import { basename, dirname } from "node:path";
import { type Range, Source } from "../../diagnostics/source.js";
import { objectValue, type Value } from "../../hcl/values/value.js";
import { childPath, displayPath } from "../../util/paths.js";
import { listOf, quote } from "../../util/wording.js";
import { FileProblem } from "../files.js";
import type { ConfigFile, Section } from "./config-file.js";
import { Configuration, type Layer } from "./configuration.js";
import { type Evaluation, origins, unreadFiles } from "./evaluation.js";
import { FileScope, type Include, unknownBecause } from "./file-scope.js";
import { at, flagIn, textIn } from "./settings.js";
import { STACK_FILE, UNIT_FILES } from "./unit-folder.js";

const MERGE_STRATEGIES = ["shallow", "deep", "no_merge"];

/** The unit's file in a folder, if it has one. */
export function unitFileIn(evaluation: Evaluation, folder: string): string | undefined {
  return UNIT_FILES.map((name) => childPath(folder, name)).find((path) => evaluation.kind(path) === "file");
}

/** Evaluates a file that exists, and those that it includes. */
export function readConfiguration(evaluation: Evaluation, path: string, isVisible = false): Configuration {
  const config = parsed(evaluation, path);
  if ("kind" in config) {
    unreadFiles.set(config, { source: new Source(evaluation.locate(path), ""), start: 0, end: 0 });
    return new Configuration([{ value: config, isDeep: false }]);
  }
  const scope = new FileScope(evaluation, config, dirname(path));
  scope.isVisible = isVisible;
  const opened = config.includes.map((section) => openInclude(scope, section));
  const merged = opened.filter(({ strategy }) => strategy !== "no_merge");
  const family = [...merged.flatMap(({ file }) => (file instanceof FileScope ? file : [])), scope];
  for (const file of family) file.family = family;
  evaluation.ownFiles ??= family;
  const includes = opened.map((include) => {
    const { file } = include;
    return { ...include, value: file instanceof FileScope ? file.toValue() : file };
  });
  scope.includes = includes;
  const layers = includes
    .filter(({ strategy }) => strategy !== "no_merge")
    .map(({ value, strategy }): Layer => ({ value, isDeep: strategy === "deep" }))
    .concat({ value: scope.toValue(), isDeep: false })
    .reverse();
  checkGeneratedNames(evaluation, layers);
  return new Configuration(layers);
}

/** The file, or the unknown value that stands for it. */
function parsed(evaluation: Evaluation, path: string): ConfigFile | Value {
  const stored = evaluation.locate(path);
  const config = evaluation.reader.configFile(stored, basename(path) === STACK_FILE);
  if (config === "encrypted") return unknownBecause(`git-crypt has encrypted ${displayPath(stored)}.`);
  const diagnostics = config instanceof FileProblem ? [config.toDiagnostic()] : config.diagnostics;
  for (const found of diagnostics) evaluation.diagnostics.push(found);
  // What is left of a file with a syntax error would only give further errors.
  const isBroken = config instanceof FileProblem || diagnostics.some(({ code }) => code === "syntax-error");
  return isBroken ? unknownBecause(`${displayPath(stored)} could not be read.`) : config;
}

/** An included file that is not evaluated yet, since it sees the features of the files after it. */
interface OpenedInclude extends Omit<Include, "value"> {
  readonly strategy: string;
  /** An unknown value if it could not be read. */
  readonly file: FileScope | Value;
}

function openInclude(unit: FileScope, section: Section): OpenedInclude {
  const { evaluation } = unit;
  const { label, header } = section;
  const settings = objectValue(unit.entriesOf(section));
  const isExposed = flagIn(at(settings, "expose"), false) !== false;
  const strategy = textIn(at(settings, "merge_strategy")) ?? "shallow";
  if (!MERGE_STRATEGIES.includes(strategy))
    evaluation.report("terragrunt-invalid", header, `The merge_strategy must be ${listOf(MERGE_STRATEGIES)}.`);
  const written = at(settings, "path");
  if (!written) evaluation.report("missing-argument", header, 'This block needs "path".');
  const range = rangeOf(written) ?? header;
  const text = textIn(written);
  const path = text === undefined ? undefined : unit.resolve(text);
  if (path === undefined) evaluation.readsUnknown ||= !evaluation.lacksInput;
  const unknown = written?.kind === "unknown" ? written : undefined;
  const file = path ? includedFile(unit, path, range) : (unknown ?? unknownBecause("Its path is not known."));
  if (file instanceof FileScope) file.isVisible = isExposed || unit.isVisible;
  else unreadFiles.set(file, range);
  return { label, isExposed, strategy, path, file };
}

function includedFile(unit: FileScope, path: string, range: Range): FileScope | Value {
  const { evaluation } = unit;
  evaluation.included.push(evaluation.locate(path));
  const kind = evaluation.kind(path);
  if (typeof kind === "object") return unknownBecause(`It was not read: ${kind.refused}.`);
  if (kind !== "file") {
    evaluation.report("terragrunt-invalid", range, `There is no file ${displayPath(path)}.`);
    return unknownBecause("It does not exist.");
  }
  const config = parsed(evaluation, path);
  if ("kind" in config) return config;
  const advice = "An included file cannot include another. Include both in the unit.";
  for (const { header } of config.includes) evaluation.report("terragrunt-invalid", header, advice);
  return new FileScope(evaluation, config, dirname(path), unit.folder);
}

function checkGeneratedNames(evaluation: Evaluation, layers: readonly Layer[]): void {
  const above = new Map<string, Value>();
  for (const { value, isDeep } of layers) {
    const blocks = at(value, "generate");
    for (const [name, block] of blocks && "entries" in blocks ? blocks.entries : []) {
      if (above.has(name) && !isDeep) {
        const detail = `An included file also generates ${quote(name)}. Rename one, or set merge_strategy = "deep".`;
        evaluation.report("terragrunt-invalid", rangeOf(at(above.get(name), "path")), detail);
      }
      above.set(name, block);
    }
  }
}

/** Where a value is written. */
export function rangeOf(value: Value | undefined): Range | undefined {
  return value && origins.get(value)?.expression;
}
