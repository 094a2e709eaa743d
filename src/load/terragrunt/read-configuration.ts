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
  const includes: Include[] = [];
  const layers: Layer[] = [];
  for (const section of config.includes) {
    const settings = objectValue(scope.entriesOf(section));
    const strategy = textIn(at(settings, "merge_strategy")) ?? "shallow";
    const include = readInclude(scope, section, settings);
    includes.push(include);
    if (include.value.kind === "unknown")
      unreadFiles.set(include.value, rangeOf(at(settings, "path")) ?? section.header);
    if (!MERGE_STRATEGIES.includes(strategy)) {
      const detail = `The merge_strategy must be ${listOf(MERGE_STRATEGIES)}.`;
      evaluation.report("terragrunt-invalid", section.header, detail);
    }
    if (strategy !== "no_merge") layers.unshift({ value: include.value, isDeep: strategy === "deep" });
  }
  scope.includes = includes;
  layers.unshift({ value: scope.toValue(), isDeep: false });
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

function readInclude(unit: FileScope, { label, header }: Section, settings: Value): Include {
  const { evaluation } = unit;
  const isExposed = flagIn(at(settings, "expose"), false) !== false;
  const written = at(settings, "path");
  const text = textIn(written);
  if (text === undefined) {
    if (!written) evaluation.report("missing-argument", header, 'This block needs "path".');
    evaluation.readsUnknown ||= !evaluation.lacksInput;
    const value = written?.kind === "unknown" ? written : unknownBecause("The path of an include is not known.");
    return { label, isExposed, path: undefined, value };
  }
  const path = unit.resolve(text);
  evaluation.included.push(evaluation.locate(path));
  return { label, isExposed, path, value: includedValue(unit, path, rangeOf(written) ?? header, isExposed) };
}

function includedValue(unit: FileScope, path: string, range: Range, isExposed: boolean): Value {
  const { evaluation } = unit;
  const kind = evaluation.kind(path);
  if (typeof kind === "object") return unknownBecause(`An included file was not read: ${kind.refused}.`);
  if (kind !== "file") {
    evaluation.report("terragrunt-invalid", range, `There is no file ${displayPath(path)}.`);
    return unknownBecause("It does not exist.");
  }
  const config = parsed(evaluation, path);
  if ("kind" in config) return config;
  for (const { header } of config.includes)
    evaluation.report(
      "terragrunt-invalid",
      header,
      "An included file cannot include another. Include both in the unit.",
    );
  const scope = new FileScope(evaluation, config, dirname(path), unit.folder);
  scope.isVisible = isExposed || unit.isVisible;
  return scope.toValue();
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
