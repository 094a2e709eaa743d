// `check --since`: what to check on each side of a change, so that the new findings are those of two whole checks.

import { dirname } from "node:path";
import { hasErrors } from "../diagnostics/diagnostic.js";
import { textOf } from "../diagnostics/source.js";
import { toJsonText } from "../hcl/values/plain.js";
import { mayBeBackendFile } from "../load/deployments/backend-files.js";
import { namesOf } from "../load/deployments/index.js";
import { FileProblem } from "../load/files/files.js";
import type { Loader } from "../load/loader.js";
import { assemble } from "../load/modules/remote-modules.js";
import { loadRoot } from "../load/read-root.js";
import type { GitChange } from "../load/repository/change.js";
import type { LoadedRoot, Root } from "../load/root.js";
import { addToGroup, sortedBy } from "../util/collections.js";
import { memoize } from "../util/memoize.js";
import { displayPath } from "../util/paths.js";
import { type RootPair, rootPair } from "../workspace/since.js";
import type { Workspace } from "../workspace/workspace.js";
import type { CheckOptions, CheckResult } from "./checker.js";
import { CODES_OF_MISSING_SOURCES, onlyNewFindings } from "./new-findings.js";

/** One run of the checker. The command's runs are asynchronous and the library's are not, so each does them itself. */
export interface CheckTask {
  /** Each is loaded when its turn comes. */
  readonly roots: Iterable<LoadedRoot>;
  /** The same before that, so that their remote modules can be fetched. */
  readonly opened?: readonly (Root | undefined)[];
  readonly options: CheckOptions;
}

type CheckSteps = Generator<CheckTask, CheckResult, CheckResult>;

export function byDirectory(pairs: readonly RootPair[]): Map<string, RootPair> {
  return new Map(pairs.map((pair) => [pair.directory, pair]));
}

/** Checks the roots on both sides, and gives the findings that only the present side has. */
export function* checkPairs(pairs: readonly RootPair[], change: GitChange, options: CheckOptions): CheckSteps {
  const present = yield taskFor(
    pairs.map((pair) => [pair.after, pair]),
    { ...options, pairs: byDirectory(pairs) },
  );
  const older = yield taskFor(formerRoots(pairs, present, change), formerOptions(options, present));
  const sides = new Map(pairs.map(({ directory, before }) => [directory, before]));
  const existed = (root: string, name: string): boolean => {
    const before = sides.get(root);
    return before !== undefined && deploymentNames(before).has(name);
  };
  return onlyNewFindings(present, older, change, existed);
}

/** The same for those of a workspace's `folders` that a change has `reached`, and the readers of their outputs. */
export function* checkReached(
  workspace: Workspace,
  folders: readonly string[],
  reached: readonly RootPair[],
  change: GitChange,
  options: CheckOptions,
): CheckSteps {
  const pairs = byDirectory(reached);
  const add = (directories: readonly string[]): void => {
    for (const directory of directories) pairs.set(directory, rootPair(workspace.loader.root(directory), change));
  };
  const sorted = (): RootPair[] => sortedBy(pairs.values(), ({ directory }) => directory);
  add(readersOf(workspace, folders, reached, change));
  let result = yield* checkPairs(sorted(), change, options);

  // A finding may be old news to another caller of its module, and one about a shared state holds for the other root too.
  const changed = new Set(change.paths);
  const shared = result.diagnostics
    .flatMap(({ range, related }) => [range, ...related.map((other) => other.range)])
    .flatMap((range) => range?.source.filename ?? [])
    .filter((file) => !changed.has(file) && !pairs.has(dirname(file)));
  const among = folders.filter((folder) => !pairs.has(folder));
  const others = workspace.affected(shared, { among }).roots.map(({ directory }) => directory);
  add(others);
  if (others.length > 0) result = yield* checkPairs(sorted(), change, options);
  return { ...result, reach: { checked: sorted().filter(({ after }) => after).length, all: folders.length } };
}

/** What other roots can see of one. Undefined if it is no root, or cannot be read in full. */
function interfaceOf(root: Root | undefined): { outputs: string | undefined; state: string } | undefined {
  const module = root?.loader.loadModule(root.directory);
  if (!root || !module || hasErrors(module.diagnostics)) return undefined;
  const [block, passed] = [(module.backend ?? module.cloud)?.block, assemble(root).backend];
  const state = [block && textOf(block), passed && toJsonText(passed.config)];
  return {
    outputs: module.complete ? [...module.outputs.keys()].sort().join() : undefined,
    state: JSON.stringify(state),
  };
}

/** The order of roots takes a look at all of them, so it is asked for only if a reader could notice the change. */
function readersOf(
  workspace: Workspace,
  folders: readonly string[],
  pairs: readonly RootPair[],
  change: GitChange,
): string[] {
  const altered = new Set<string>();
  let hasMoved = change.paths.some((path) => mayBeBackendFile(path) && /backend/i.test(displayPath(path, change.top)));
  for (const { directory, before, after } of pairs) {
    const [then, now] = [interfaceOf(before), interfaceOf(after)];
    const keepsState = then !== undefined && then.state === now?.state;
    hasMoved ||= before !== undefined && !keepsState;
    if (!keepsState || then.outputs !== (now?.outputs ?? null) || hasMoved) altered.add(directory);
  }
  if (altered.size === 0) return [];
  // Only the old side knows who read a state that has gone.
  const orders = [workspace, ...(hasMoved ? [workspace.formerly(change.before)] : [])].map((side) => side.order());
  return folders.filter((folder) =>
    orders.some((order) => order.after(folder).some(({ directory }) => altered.has(directory))),
  );
}

const deploymentNames = /* @__PURE__ */ memoize((root: Root) => new Set(namesOf(root.deployments())));

type RootToCheck = readonly [root: Root | undefined, pair?: RootPair];

function taskFor(sides: readonly RootToCheck[], options: CheckOptions): CheckTask {
  return { roots: loaded(sides), opened: sides.map(([root]) => root), options };
}

function* loaded(sides: Iterable<RootToCheck>): Generator<LoadedRoot> {
  for (const [root, pair] of sides) {
    if (!root) continue;
    const names = pair?.deployments ?? [];
    // Where deployments have come or gone, the two sides have no part in common to narrow the check to.
    const hasAll = (side: Root | undefined): boolean => names.every((name) => side && deploymentNames(side).has(name));
    const isNarrow = names.length > 0 && hasAll(pair?.before) && hasAll(pair?.after);
    yield isNarrow ? { ...loadRoot(root), reached: new Set(names) } : loadRoot(root);
  }
}

/** The folder of each finding is among them, since a module that is called now may have stood alone then. */
function formerRoots(pairs: readonly RootPair[], present: CheckResult, change: GitChange): RootToCheck[] {
  const roots = pairs.flatMap(({ after }) => after ?? []);
  const [first] = roots;
  if (!first || present.diagnostics.length === 0) return [];
  const formerFolders = new Map<string, string[]>();
  for (const [path, formerPath] of change.renames()) addToGroup(formerFolders, dirname(path), dirname(formerPath));

  const former = new Map<string, RootToCheck>();
  for (const pair of pairs) if (pair.before) former.set(pair.directory, [pair.before, pair]);
  const add = (folder: string, loader: Loader): void => {
    const before = loader.formerly(change.before);
    for (const path of [folder, ...(formerFolders.get(folder) ?? [])]) {
      if (!former.has(path) && !(before.files.list(path) instanceof FileProblem)) former.set(path, [before.root(path)]);
    }
  };
  for (const { directory, loader } of roots) add(directory, loader);
  for (const { range } of present.diagnostics) if (range) add(dirname(range.source.filename), first.loader);
  return [...former.values()];
}

/** A rule that finds nothing now need not run at the merge base, unless its findings can excuse another's. */
function formerOptions(options: CheckOptions, present: CheckResult): CheckOptions {
  const found = new Set(present.diagnostics.map(({ code }) => code));
  if (found.has("unconstrained-provider")) for (const code of CODES_OF_MISSING_SOURCES) found.add(code);
  return { ...options, only: [...found] };
}
