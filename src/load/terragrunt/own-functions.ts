import { fail, giveUp } from "../../hcl/evaluation/call.js";
import type { FunctionDefinition } from "../../hcl/evaluation/scope.js";
import { define, onText, STRINGS, stringList } from "../../hcl/functions/define.js";
import { ANY, BOOL, STRING } from "../../hcl/values/type.js";
import { objectValue, stringValue, tupleValue, type Value } from "../../hcl/values/value.js";
import { Problem } from "../../util/problem.js";
import { Constraints } from "../../versions/constraints.js";
import { meetsTerm } from "../../versions/term.js";
import { parseVersion } from "../../versions/version.js";
import type { FileScope } from "./file-scope.js";
import type { Definitions } from "./functions.js";
import { deepMerge } from "./settings.js";

const RETRYABLE_ERRORS = [
  "Failed to load state.*tcp.*timeout",
  "Failed to load backend.*TLS handshake timeout",
  "Creating metric alarm failed.*request to update this alarm is in progress",
  "Error installing provider.*TLS handshake timeout",
  "Error configuring the backend.*TLS handshake timeout",
  "Error installing provider.*tcp.*timeout",
  "Error installing provider.*tcp.*connection reset by peer",
  "NoSuchBucket: The specified bucket does not exist",
  "Error creating SSM parameter: TooManyUpdates:",
  "app.terraform.io.*: 429 Too Many Requests",
  "ssh_exchange_identification.*Connection closed by remote host",
  "Client\\.Timeout exceeded while awaiting headers",
  "Could not download module.*The requested URL returned error: 429",
  "net/http: TLS.*handshake timeout",
  "could not query provider registry.*context deadline exceeded",
  "provider.*TLS handshake timeout",
  "provider.*tcp.*timeout",
  "provider.*tcp.*connection reset by peer",
  "provider.*context deadline exceeded",
  "registry.*context deadline exceeded",
  "Failed to resolve provider.*timeout",
  "Failed to resolve provider.*connection reset by peer",
  "Failed to resolve provider.*context deadline exceeded",
  "could not connect to registry.*timeout",
  "could not connect to registry.*connection reset by peer",
  "could not connect to registry.*context deadline exceeded",
  "failed to request discovery document.*context deadline exceeded",
  "Failed to query available provider packages.*timeout",
  "Failed to query available provider packages.*connection reset by peer",
  "Failed to query available provider packages.*context deadline exceeded",
];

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
  const text = Object.hasOwn(env, name.value) ? env[name.value] : undefined;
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
export const OWN_FUNCTIONS: Definitions = {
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
  get_default_retryable_errors: constant(
    ...RETRYABLE_ERRORS.map((text) => (text.startsWith("NoSuchBucket") ? text : `(?s).*${text}.*`)),
  ),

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
