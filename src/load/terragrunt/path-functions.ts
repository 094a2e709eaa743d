import { dirname, join, relative } from "node:path";
import picomatch from "picomatch";
import type { Range } from "../../diagnostics/source.js";
import { fail, giveUp } from "../../hcl/evaluation/call.js";
import type { FunctionDefinition } from "../../hcl/evaluation/scope.js";
import { define, stringList } from "../../hcl/functions/define.js";
import { toJsonText } from "../../hcl/values/plain.js";
import { ANY, STRING, type Type } from "../../hcl/values/type.js";
import { type StringValue, stringValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { childPath, isWithin, withSlashes } from "../../util/paths.js";
import { quote, quotingOnly } from "../../util/wording.js";
import type { Configuration } from "./configuration.js";
import { Evaluation } from "./evaluation.js";
import type { FileScope } from "./file-scope.js";
import { VALUES_FILE } from "./file-scope.js";
import type { FileFunctions } from "./functions.js";
import { readConfiguration, unitFileIn } from "./read-configuration.js";

export const FILE_IS_MISSING = "the file is missing";
/** How many files may be reading one another at once. */
const MAX_NESTED_READS = 100;

const way = (from: string, to: string): string => relative(from, to) || ".";

/** A function of any number of strings that gives a path. */
function givesPath(work: (file: FileScope, args: string[]) => string): (file: FileScope) => FunctionDefinition {
  return (file) =>
    define(
      [],
      STRING,
      (args: StringValue[]) => {
        const texts = args.map(({ value }) => value);
        return stringValue(withSlashes(work(file, texts)));
      },
      { rest: STRING },
    );
}

/** A function whose first argument is the path of something that it reads. */
function readsPath(
  returns: Type,
  work: (file: FileScope, path: string, node: Range | undefined, further: Value | undefined) => Value,
): (file: FileScope) => FunctionDefinition {
  return (file) =>
    define(
      [STRING],
      returns,
      ([path, further]: [Value, Value], { node }) =>
        path.kind === "string" ? work(file, path.value, node, further) : giveUp("its path is unknown"),
      { rest: ANY, unknowns: "anywhere", nullableFrom: 1, cheap: true, marks: "outer" },
    );
}

/** Inside `try` this is an error to catch. Outside it, the value is unknown and the unit gets a warning. */
function missing({ evaluation }: FileScope, node: Range | undefined, detail: () => string): never {
  if (evaluation.isTrying) fail(FILE_IS_MISSING);
  evaluation.reportMissing(node, detail());
  return giveUp(FILE_IS_MISSING);
}

function missingFile(file: FileScope, node: Range | undefined, path: string): never {
  return missing(
    file,
    node,
    () => `There is no file ${file.evaluation.show(file.evaluation.locate(file.resolve(path)))}.`,
  );
}

function repositoryTop({ evaluation }: FileScope): string {
  const { top, isGit } = evaluation.repository;
  return isGit ? top : giveUp("this folder is in no Git repository");
}

/** The folder of the included file that a function means. With several includes, it must name one. */
function includedFolder(file: FileScope, [label]: string[]): string {
  if (file.place.includedFrom !== undefined || file.includes.length === 0) return file.folder;
  const include = file.includes.length === 1 ? file.includes[0] : file.includes.find((item) => item.label === label);
  if (!include) fail("with several includes, it needs the name of one");
  return dirname(include.path ?? giveUp("the path of the include is unknown"));
}

function findInParentFolders(
  file: FileScope,
  name: string,
  fallback: Value | undefined,
  node: Range | undefined,
): Value {
  const { evaluation } = file;
  const { top } = evaluation.repository;
  const isPlain = /^[\w-][\w.-]*$/.test(name);
  for (let folder = file.base; folder !== top && isWithin(folder, top); ) {
    folder = dirname(folder);
    const path = name ? (isPlain ? childPath : join)(folder, name) : unitFileIn(evaluation, folder);
    const kind = path && isWithin(path, top) ? evaluation.kind(path) : undefined;
    if (typeof kind === "object") giveUp(kind.refused);
    if (path && kind) return stringValue(withSlashes(path));
  }
  const detail = (): string => `No folder above the unit has ${quote(name || "terragrunt.hcl")}.`;
  return fallback ?? missing(file, node, () => quotingOnly(evaluation.mayQuote, detail));
}

function readTerragruntConfig(
  file: FileScope,
  written: string,
  node: Range | undefined,
  fallback: Value | undefined,
): Value {
  const { evaluation } = file;
  const named = file.resolve(written);
  const kind = evaluation.kind(named);
  if (typeof kind === "object") giveUp(kind.refused);
  const path = kind === "other" ? unitFileIn(evaluation, named) : kind && named;
  if (!path) return fallback ?? missingFile(file, node, written);
  if (path.endsWith(VALUES_FILE)) return evaluation.variableFile(path) ?? UNKNOWN;
  const withheld = evaluation.configurations.has(path) ? undefined : evaluation.withheld(path, "hcl");
  if (withheld) giveUp(withheld.message.slice(0, -1));
  const configuration = evaluation.configurations.get(path) ?? evaluateOnce(evaluation, path);
  evaluation.configurations.set(path, configuration);
  return configuration.toValue();
}

/** Most such files give the same to every unit, and are evaluated for the first alone. */
function evaluateOnce(evaluation: Evaluation, path: string): Configuration {
  const { reader, repository } = evaluation;
  const { readsUnderWay } = reader;
  if (readsUnderWay.has(path)) fail("the file reads itself");
  if (readsUnderWay.size >= MAX_NESTED_READS) giveUp(`more than ${MAX_NESTED_READS} files read one another`);
  readsUnderWay.add(path);
  try {
    if (evaluation.assumptions.ignoresDefaults) return evaluateWhole(evaluation, path);
    const shared = reader.files.remember(`terragrunt-read:${repository.top}:${path}`, () => {
      const own = new Evaluation(reader, dirname(path), {}, repository);
      return { own, configuration: evaluateWhole(own, path) };
    });
    if (shared.own.usesUnit) return evaluateWhole(evaluation, path);
    evaluation.absorb(shared.own);
    return shared.configuration;
  } finally {
    readsUnderWay.delete(path);
  }
}

function evaluateWhole(evaluation: Evaluation, path: string): Configuration {
  const opened = evaluation.files.length;
  const configuration = readConfiguration(evaluation, path);
  for (const file of evaluation.files.slice(opened)) file.evaluateEach();
  // The unit comes after the dependencies of a file that it reads.
  if (configuration.blocks("dependency").entries.size > 0) evaluation.usesUnit = true;
  return configuration;
}

function markGlobAsRead(file: FileScope, glob: string): Value {
  const { evaluation } = file;
  const pattern = picomatch.scan(withSlashes(file.resolve(glob)));
  if (!pattern.isGlob) return stringList(evaluation.kind(pattern.base) === "file" ? [pattern.base] : []);
  const names = evaluation.list(pattern.base, Infinity);
  if ("refused" in names) giveUp(names.refused);
  const matches = picomatch(pattern.glob, { dot: true });
  return stringList(names.filter((name) => matches(name)).map((name) => `${pattern.base}/${name}`));
}

/** Terragrunt's functions whose first argument is a path that they read. */
export const READING_FUNCTIONS: FileFunctions = {
  read_terragrunt_config: readsPath(ANY, readTerragruntConfig),

  read_tfvars_file: readsPath(STRING, (file, path, node) => {
    const value = file.evaluation.variableFile(file.resolve(path));
    if (!value) return missingFile(file, node, path);
    return value.kind === "unknown" ? giveUp("the file cannot be read") : stringValue(toJsonText(value));
  }),

  sops_decrypt_file: readsPath(STRING, (file, path, node) => {
    if (!file.evaluation.kind(file.resolve(path))) missingFile(file, node, path);
    return giveUp("tftree does not decrypt files");
  }),

  mark_as_read: readsPath(STRING, (file, path) => {
    const absolute = file.resolve(path);
    if (file.evaluation.kind(absolute) === "other") file.evaluation.markRead(file.evaluation.locate(absolute));
    return stringValue(path);
  }),

  mark_glob_as_read: readsPath(ANY, markGlobAsRead),
};

/** Terragrunt's functions that give a path or read one. */
export const PATH_FUNCTIONS: FileFunctions = {
  ...READING_FUNCTIONS,
  get_terragrunt_dir: givesPath(({ base }) => base),
  get_original_terragrunt_dir: givesPath(({ evaluation }) => {
    evaluation.usesUnit = true;
    return evaluation.directory;
  }),
  get_parent_terragrunt_dir: givesPath(includedFolder),
  path_relative_to_include: givesPath((file, args) => way(includedFolder(file, args), file.base)),
  path_relative_from_include: givesPath((file, args) => way(file.base, includedFolder(file, args))),
  get_repo_root: givesPath(repositoryTop),
  get_path_from_repo_root: givesPath((file) => way(repositoryTop(file), file.base)),
  get_path_to_repo_root: givesPath((file) => way(file.base, repositoryTop(file))),

  find_in_parent_folders: (file) =>
    define(
      [],
      STRING,
      ([name, fallback]: (StringValue | undefined)[] & Value[], { node }) =>
        findInParentFolders(file, name?.value ?? "", fallback, node),
      { rest: STRING },
    ),
};
