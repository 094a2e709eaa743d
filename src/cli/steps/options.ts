// The options that several commands have.

import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { parseProviderSource } from "../../addresses/provider.js";
import { DEFAULT_ENGINE, type EngineName } from "../../engines/engines.js";
import type { VariableOption } from "../../load/deployments/variable-inputs.js";
import { FileProblem } from "../../load/files/files.js";
import { Loader } from "../../load/loader.js";
import { isPlatform } from "../../load/project/read.js";
import { MAX_STATE_BYTES, parseState, type State } from "../../load/state/state.js";
import { Problem, quote } from "../../util/wording.js";
import { VersionTarget } from "../../versions/target.js";
import { type Dialect, parseVersion } from "../../versions/version.js";
import { type CommandOptions, type Run, UsageError } from "../run.js";
import { moduleCacheFor } from "./downloads.js";

/** The options of every command that reads configurations. */
const LOAD_OPTIONS: CommandOptions = {
  engine: {
    value: "NAME",
    choices: ["terraform", "opentofu"],
    description: "Whose rules to follow (default: judged from each root's files)",
  },
  "engine-version": {
    value: "X.Y.Z",
    description: "The release whose language and required_version apply (default: from version files, else the newest)",
  },
  var: { value: "NAME=VALUE", description: "Set a root variable; may be repeated" },
  "var-file": { value: "FILE", description: "Set root variables from a file; may be repeated" },
  env: { value: "NAME", description: "Let Terragrunt's get_env see this variable; may be repeated" },
  "no-tests": { description: "Leave out test files and the modules that they load" },
  "test-directory": { value: "DIR", description: "Where a root keeps test files (default: tests)" },
  exclude: { value: "GLOB", description: "Skip these folders when searching; may be repeated" },
  "allow-incomplete": { description: "Exit with 0, not 3, if the answer is incomplete" },
  json: { description: "Print JSON" },
};

export const DEPLOYMENT_OPTIONS: CommandOptions = {
  deployment: { value: "GLOB", description: "Only these deployments; may be repeated" },
};

/** For the commands that list roots, and read no remote module. */
export const LIST_OPTIONS: CommandOptions = {
  order: { description: "List each root after those that it depends on, not by path" },
  ...DEPLOYMENT_OPTIONS,
  fetch: { description: "Read the remote units of Terragrunt stacks through the cache" },
  ...LOAD_OPTIONS,
};

/** The options of every command that takes `[DIR...]`. */
export const ROOT_OPTIONS: CommandOptions = {
  recursive: { short: "r", description: "Take the roots and library modules below each DIR" },
  get: { description: "Install remote modules first" },
  fetch: { description: "Read remote modules through the cache, and write nothing into the repository" },
  ...LOAD_OPTIONS,
};

/** For the commands whose `-r` takes no library modules. */
export const ONLY_ROOTS_OPTIONS: CommandOptions = {
  ...ROOT_OPTIONS,
  recursive: { short: "r", description: "Take every root below each DIR" },
};

export const TREE_OPTIONS: CommandOptions = {
  tree: { description: "Draw each root's tree, however many roots there are" },
};

export const SINCE_OPTIONS: CommandOptions = {
  since: { value: "REF", description: "Say what the change since the merge base with this Git branch or commit does" },
  format: { value: "NAME", choices: ["text", "json", "markdown"], description: "How to print what --since finds" },
};

/** The value of `--since`, among `SINCE_OPTIONS`. */
export function sinceOf(run: Run): string | undefined {
  if (!run.has("since") && run.has("format")) throw new UsageError("--format goes with --since. Use --json.");
  return run.value("since");
}

export function checkVersion(version: string, dialect: Dialect): void {
  const target = VersionTarget.parse(version, dialect);
  if (target instanceof Problem) throw new UsageError(target.message);
}

/** Reads `PROVIDER[@VERSION]`. */
export function parseProviderAt(word: string): { provider: string; version: string | undefined } {
  const at = word.lastIndexOf("@");
  const provider = at < 0 ? word : word.slice(0, at);
  const version = at < 0 ? undefined : word.slice(at + 1);
  const address = parseProviderSource(provider, DEFAULT_ENGINE);
  if (address instanceof Problem) throw new UsageError(address.message);
  if (version !== undefined) checkVersion(version, "provider");
  return { provider, version };
}

/** For the commands that write lock files. */
export const PLATFORM_OPTION: CommandOptions = {
  platform: {
    value: "OS_ARCH",
    description: "Lock for this platform; may be repeated (default: those of .tftree.hcl, or this machine's)",
  },
};

export function platformsOf(run: Run): string[] {
  const platforms = run.values("platform");
  const malformed = platforms.find((platform) => !isPlatform(platform));
  if (malformed !== undefined) throw new UsageError(`--platform is like linux_amd64, not ${quote(malformed)}.`);
  return platforms;
}

function variableOptions({ given }: Run): VariableOption[] {
  return given.flatMap(({ name, value }): VariableOption[] => {
    if (name === "var-file") return [{ file: value }];
    if (name !== "var") return [];
    const equals = value.indexOf("=");
    if (equals < 1) throw new UsageError("Write --var NAME=VALUE.");
    return [{ name: value.slice(0, equals), value: value.slice(equals + 1) }];
  });
}

export function createLoader(run: Run, sharedVariables = true): Loader {
  const engineVersion = run.value("engine-version");
  if (engineVersion !== undefined && parseVersion(engineVersion, "core") instanceof Problem) {
    throw new UsageError("Write --engine-version as a version, such as 1.15.5.");
  }
  return new Loader({
    engine: run.value("engine") as EngineName | undefined,
    engineVersion,
    variables: variableOptions(run),
    sharedVariables,
    exclude: run.values("exclude"),
    deployments: run.values("deployment"),
    tests: !run.has("no-tests"),
    testDirectory: run.value("test-directory"),
    allowedEnv: run.values("env"),
    remoteModules: run.has("fetch") ? moduleCacheFor(run) : undefined,
  });
}

export const STATE_OPTIONS: CommandOptions = {
  state: { value: "FILE", description: "A state, or a plan as JSON, in place of the local state; - for stdin" },
};

function checkSize(size: number): void {
  if (size > MAX_STATE_BYTES) throw new UsageError("tftree reads states of up to 1 GiB.");
}

async function readInput(): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    checkSize(size);
  }
  return Buffer.concat(chunks);
}

/** Unlike a configuration file, this may be a pipe. */
function readFile(path: string): Uint8Array {
  try {
    checkSize(statSync(path).size);
    return readFileSync(path);
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    throw code ? new UsageError(new FileProblem(path, code).message) : thrown;
  }
}

/** The state that `--state` names, if it is given. */
export async function givenState(run: Run, loader: Loader, directories: readonly string[]): Promise<State | undefined> {
  const name = run.value("state");
  if (name === undefined) return undefined;
  const [directory] = directories;
  if (!directory || directories.length > 1) throw new UsageError("A state belongs to one root: name just that folder.");
  const path = resolve(name === "-" ? "<stdin>" : name);
  return parseState(name === "-" ? await readInput() : readFile(path), path, loader.root(directory).engine);
}
