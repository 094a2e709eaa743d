import { resolve } from "node:path";
import type { EngineName } from "../engines/engines.js";
import { Loader } from "../load/loader.js";
import { loadRoot, plansOf } from "../load/read-root.js";
import { forgivingVersionFile } from "../load/release-origin.js";
import type { LoadedRoot, Root } from "../load/root.js";
import type { VariableOption } from "../load/variable-inputs.js";
import { displayPath } from "../util/paths.js";
import { Problem } from "../util/problem.js";
import { parseVersion } from "../versions/version.js";
import { Workspace } from "../workspace/workspace.js";
import { type Invocation, type Options, UsageError } from "./command.js";
import { requireDeployments } from "./deployment-option.js";
import { fetchFirst, fetchStacks, installFirst, moduleCacheFor } from "./install-first.js";
import { clearProgress, showProgress } from "./progress.js";
import { isGlob, type Reach, selectFolders } from "./select-folders.js";
import { Verdict } from "./verdict.js";

/** The options of every command that reads configurations. */
export const LOAD_OPTIONS: Options = {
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

/** For the commands that list roots, and read no remote module. */
export const FETCH_STACKS_OPTIONS: Options = {
  fetch: { description: "Read the remote units of Terragrunt stacks through the cache" },
};

/** The options of every command that takes `[DIR...]`. */
export const ROOT_OPTIONS: Options = {
  recursive: { short: "r", description: "Take the roots and library modules below each DIR" },
  get: { description: "Install remote modules first" },
  fetch: { description: "Read remote modules through the cache, and write nothing into the repository" },
  ...LOAD_OPTIONS,
};

function variableOptions({ given }: Invocation): VariableOption[] {
  return given.flatMap(({ name, value }): VariableOption[] => {
    if (name === "var-file") return [{ file: value }];
    if (name !== "var") return [];
    const equals = value.indexOf("=");
    if (equals < 1) throw new UsageError("Write --var NAME=VALUE.");
    return [{ name: value.slice(0, equals), value: value.slice(equals + 1) }];
  });
}

export function createLoader(invocation: Invocation, sharedVariables = true): Loader {
  const engineVersion = invocation.value("engine-version");
  if (engineVersion !== undefined && parseVersion(engineVersion, "core") instanceof Problem) {
    throw new UsageError("Write --engine-version as a version, such as 1.15.5.");
  }
  return new Loader({
    engine: invocation.value("engine") as EngineName | undefined,
    engineVersion,
    variables: variableOptions(invocation),
    sharedVariables,
    exclude: invocation.values("exclude"),
    deployments: invocation.values("deployment"),
    tests: !invocation.has("no-tests"),
    testDirectory: invocation.value("test-directory"),
    allowedEnv: invocation.values("env"),
    remoteModules: invocation.has("fetch") ? moduleCacheFor(invocation) : undefined,
  });
}

/** The roots that a command line names. Iterating loads them one at a time, and notes each in `verdict`. */
export class Roots {
  constructor(
    readonly loader: Loader,
    /** Absolute, in argument order. */
    readonly directories: readonly string[],
    readonly verdict: Verdict,
    /**
     * Whether the command line could name several roots, so that the form of the output does not depend on the count.
     */
    readonly mayBeMany = directories.length > 1,
    private readonly searched?: Workspace,
  ) {}

  /** What `-r` has searched, or else the named folders. */
  get workspace(): Workspace {
    return this.searched ?? new Workspace(this.directories, { loader: this.loader });
  }

  /** The roots without their trees. */
  get unloaded(): Root[] {
    return this.directories.map((directory) => this.loader.root(directory));
  }

  /** With `--deployment`, each root as those deployments plan it. Otherwise each root with what is given. */
  *plans(): Generator<LoadedRoot> {
    if (!this.loader.options.deployments?.length) yield* this;
    else for (const root of this.unloaded) yield* plansOf(root);
  }

  *[Symbol.iterator](): Generator<LoadedRoot> {
    for (const loaded of this.strictly()) {
      const root = forgivingVersionFile(loaded);
      this.verdict.note(root);
      yield root;
    }
  }

  /** For `check`, which decides by itself what counts. */
  *strictly(): Generator<LoadedRoot> {
    for (const [index, directory] of this.directories.entries()) {
      showProgress(`Loading ${index + 1}/${this.directories.length} ${displayPath(directory)}`);
      const root = loadRoot(this.loader.root(directory));
      clearProgress();
      yield root;
    }
  }
}

/** Applies `ROOT_OPTIONS` to the DIR arguments: `selectRoots`, and then `getModules`. */
export async function openRoots(invocation: Invocation, patterns?: readonly string[], reach?: Reach): Promise<Roots> {
  const roots = await selectRoots(invocation, patterns, reach);
  await getModules(invocation, roots);
  return roots;
}

/** For `--get` and `--fetch`. */
export async function getModules(invocation: Invocation, roots: Roots, directories = roots.directories): Promise<void> {
  if (invocation.has("get")) roots.verdict.note(await installFirst(roots.loader, directories));
  if (invocation.has("fetch")) roots.verdict.note(await fetchFirst(roots.loader, directories));
}

/** Expands globs and `-r`. */
export async function selectRoots(
  invocation: Invocation,
  patterns = invocation.positionals,
  reach: Reach = "every-module",
): Promise<Roots> {
  const mayBeMany =
    patterns.length > 1 || invocation.has("recursive") || patterns.some((pattern) => isGlob(new Loader(), pattern));
  const loader = createLoader(invocation, mayBeMany);
  const verdict = new Verdict(invocation);
  await fetchStacks(invocation, loader, patterns, mayBeMany);
  const named = patterns.length > 0 ? patterns : ["."];
  const { folders, workspace } = selectFolders(loader, named, invocation, verdict, reach);
  const directories = folders.map((path) => resolve(path));
  // Under --since, the name may be one that only the merge base has.
  if (invocation.has("deployment") && !invocation.has("since"))
    requireDeployments(directories.map((directory) => loader.root(directory)));
  return new Roots(loader, directories, verdict, mayBeMany, workspace);
}
