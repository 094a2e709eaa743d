import { resolve } from "node:path";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { FEATURES } from "../../engines/features.js";
import { fail, giveUp } from "../../hcl/evaluation/call.js";
import type { FunctionDefinition, FunctionTable } from "../../hcl/evaluation/scope.js";
import { define, onText, STRINGS, stringList } from "../../hcl/functions/define.js";
import type { FileAccess, Refusal } from "../../hcl/functions/files.js";
import { functionLibrary } from "../../hcl/functions/index.js";
import { traitsOf } from "../../hcl/functions/traits.js";
import type { CallExpression } from "../../hcl/syntax.js";
import { derived } from "../../hcl/values/derivation.js";
import { ANY, BOOL, STRING } from "../../hcl/values/type.js";
import { objectValue, stringValue, tupleValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { ownEntry } from "../../util/collections.js";
import { withSlashes } from "../../util/paths.js";
import { Problem, quote } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import { meetsTerm } from "../../versions/term.js";
import { parseVersion } from "../../versions/version.js";
import type { FileScope } from "./file-scope.js";
import { FILE_IS_MISSING, PATH_FUNCTIONS } from "./path-functions.js";
import { deepMerge } from "./settings.js";

/** Terragrunt has the standard functions of Terraform 0.15.3. Of the later ones, it has only these. */
const BACKPORTED = ["endswith", "startswith", "strcontains", "timecmp"];
const tooNew = (): string[] =>
  Object.values(FEATURES).flatMap(({ functions = [] }) => functions.filter((name) => !BACKPORTED.includes(name)));

/** The engine's functions. All files of a loader share them, since building them takes longer than reading a unit. */
export class StandardFunctions implements FileAccess {
  private readonly library: FunctionTable = functionLibrary({ lacks: tooNew(), strictTemplates: true, files: this });
  /** The call of a file function that is under way. */
  private call: { readonly file: FileScope; readonly node: CallExpression | undefined } | undefined;

  keys(): Iterable<string> {
    return this.library.keys();
  }

  /** The function as one file sees it. */
  get(name: string, file: FileScope): FunctionDefinition | undefined {
    const definition = name.includes("::") ? undefined : this.library.get(name);
    if (!definition) return undefined;
    const { reads, catches } = traitsOf({ name });
    if (catches)
      return { ...definition, call: (args, site) => file.evaluation.trying(() => definition.call(args, site)) };
    if (!reads && name !== "abspath") return definition;
    return {
      ...definition,
      ...(name === "templatefile" && { unknowns: "anywhere" }),
      call: (args, site) => {
        // Finding a path may expand a stack, which makes calls of its own.
        const outer = this.call;
        this.call = { file, node: site.node };
        try {
          return definition.call(name === "templatefile" ? this.withNames(args) : args, site);
        } finally {
          this.call = outer;
        }
      },
    };
  }

  /** With unknown variables, the text of a template is still known in part: each word in it is taken for an unknown name. */
  private withNames([path = UNKNOWN, variables = UNKNOWN]: readonly Value[]): Value[] {
    if (path.kind !== "string") giveUp("its path is unknown");
    if (variables.kind !== "unknown") return [path, variables];
    const words =
      this.file.evaluation.textAt(resolve(this.file.folder, path.value))?.text.match(/[a-z_][\w-]*/gi) ?? [];
    return [path, objectValue(words.map((word) => [word, derived(UNKNOWN, word, [variables])]))];
  }

  private get file(): FileScope {
    return this.call?.file ?? giveUp("files are not read here");
  }

  absolute(path: string): string {
    return withSlashes(resolve(this.file.folder, path));
  }

  kind(path: string): ReturnType<FileAccess["kind"]> {
    return this.file.evaluation.kind(resolve(this.file.folder, path));
  }

  read(path: string): Uint8Array | undefined | Refusal {
    const { evaluation, folder } = this.file;
    const stored = evaluation.locate(resolve(folder, path));
    if (this.kind(path) !== undefined || evaluation.isTrying) return evaluation.access.read(stored);
    evaluation.reportMissing(this.call?.node, `There is no file ${evaluation.show(stored)}.`);
    return { refused: FILE_IS_MISSING };
  }

  list(path: string, depth: number): readonly string[] | Refusal {
    return this.file.evaluation.list(resolve(this.file.folder, path), depth);
  }
}

/** Makes a function for the file that calls it. */
export type FileFunctions = Readonly<Record<string, (file: FileScope) => FunctionDefinition>>;

function constant(...texts: string[]): () => FunctionDefinition {
  return () => define([], STRINGS, () => stringList(texts));
}

function unknowable(reason: string, returns = STRING): () => FunctionDefinition {
  return () => define([], returns, () => giveUp(reason));
}

/** The environment may hold secrets, and the configuration may be a stranger's pull request. */
function getEnv({ evaluation }: FileScope, name: Value, fallback: Value | undefined): Value {
  if (name.kind !== "string") giveUp("the variable's name is unknown");
  evaluation.hasOpenValues = true;
  const { env, options } = evaluation.reader.loader;
  const shown = (): string => (evaluation.mayQuote(name.value) ? name.value : "NAME");
  const text = ownEntry(env, name.value);
  if (text !== undefined) {
    if (!options.allowedEnv?.includes(name.value))
      giveUp(`${shown()} is set, but tftree reads it only if you pass --env ${shown()}`);
    evaluation.readsSecrets = true;
    return stringValue(text);
  }
  if (evaluation.assumptions.ignoresDefaults) giveUp("the variable may be set");
  if (fallback) return fallback;
  return evaluation.isTrying
    ? fail("the variable is not set")
    : giveUp(`${shown()} is not set. Set it, and pass --env ${shown()}`);
}

/** Unlike `required_version`, it does not take a prerelease for the release that it leads to. */
function constraintCheck(versionText: string, constraintText: string): boolean {
  const version = parseVersion(versionText, "module");
  const constraints = Constraints.parse(constraintText, "module");
  if (version instanceof Problem || /^v?[\d.]+[a-z]/i.test(versionText)) fail("this is not a version", 0);
  if (constraints instanceof Problem) fail("this is not a version constraint", 1);
  return constraints.terms.every((term) => meetsTerm(version, term));
}

const ASKS_AWS = unknowable("tftree never calls a cloud");
const OF_THE_RUN = "it depends on how Terragrunt is started";

/** Terragrunt's functions that are not about paths. */
const OWN_FUNCTIONS: FileFunctions = {
  get_env: (file) =>
    define([STRING], STRING, ([name, fallback]: [Value, Value]) => getEnv(file, name, fallback), {
      rest: STRING,
      unknowns: "anywhere",
    }),

  run_cmd: (file) =>
    define(
      [STRING],
      STRING,
      (words, { node }) => {
        file.evaluation.note([], [{ words: tupleValue(words), directory: file.base, range: node }]);
        return giveUp("tftree never starts a program");
      },
      { rest: STRING, unknowns: "anywhere" },
    ),

  get_aws_account_alias: ASKS_AWS,
  get_aws_account_id: ASKS_AWS,
  get_aws_caller_identity_arn: ASKS_AWS,
  get_aws_caller_identity_user_id: ASKS_AWS,

  get_platform: unknowable(OF_THE_RUN),
  get_terraform_command: unknowable(OF_THE_RUN),
  get_terraform_cli_args: unknowable(OF_THE_RUN, STRINGS),
  get_terragrunt_source_cli_flag: unknowable(OF_THE_RUN),
  get_working_dir: unknowable(OF_THE_RUN),

  get_terraform_commands_that_need_vars: constant("apply", "console", "destroy", "import", "plan", "push", "refresh"),
  get_terraform_commands_that_need_locking: constant(
    "apply",
    "destroy",
    "import",
    "plan",
    "refresh",
    "taint",
    "untaint",
  ),
  get_terraform_commands_that_need_input: constant("apply", "import", "init", "plan", "refresh"),
  get_terraform_commands_that_need_parallelism: constant("apply", "plan", "destroy"),
  get_default_retryable_errors: unknowable("it differs from release to release", STRINGS),

  constraint_check: () => onText(constraintCheck, BOOL),

  deep_merge: () =>
    define(
      [],
      ANY,
      (maps) =>
        maps.reduce((merged, map, index) => {
          if (map.kind === "null") return merged;
          return "entries" in map ? deepMerge(merged, map) : fail("it merges only maps and objects", index);
        }, objectValue([])),
      { rest: ANY, nullableFrom: 0, unknowns: "inside" },
    ),
};

export function isOwnFunction(name: string): boolean {
  return Object.hasOwn(PATH_FUNCTIONS, name) || Object.hasOwn(OWN_FUNCTIONS, name);
}

/** All functions that a Terragrunt file may call. Each is made when it is asked for. */
export class Functions implements FunctionTable {
  constructor(readonly file: FileScope) {}

  get(name: string): FunctionDefinition {
    const { file } = this;
    const own = isOwnFunction(name) ? (PATH_FUNCTIONS[name] ?? OWN_FUNCTIONS[name])?.(file) : undefined;
    return own ?? file.evaluation.reader.standardFunctions.get(name, file) ?? unsupported(file, name);
  }

  keys(): Iterable<string> {
    const standard = this.file.evaluation.reader.standardFunctions.keys();
    return [...Object.keys(PATH_FUNCTIONS), ...Object.keys(OWN_FUNCTIONS), ...standard];
  }
}

/** A later Terragrunt may have it, so the call is no error, and `try` must not pass over it. */
function unsupported({ evaluation }: FileScope, name: string): FunctionDefinition {
  return define(
    [],
    ANY,
    (_, { node }) => {
      const detail = `The result of the function ${quote(name)} is missing from this answer.`;
      evaluation.note([diagnostic("terragrunt-unsupported", node, detail)]);
      return giveUp("tftree does not know this function");
    },
    { rest: ANY, unknowns: "anywhere", nullableFrom: 0 },
  );
}
