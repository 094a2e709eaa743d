// What `--since` is in every command: a Git change, and each root that it reaches with its former self.

import { diagnostic } from "../../diagnostics/diagnostic.js";
import { changeSince, type GitChange, GitFailure } from "../../load/repository/change.js";
import type { Root } from "../../load/root.js";
import { groupBy } from "../../util/collections.js";
import { Problem } from "../../util/wording.js";
import { type RootPair, reachedRoots, rootPair } from "../../workspace/since.js";
import { clearProgress } from "../output.js";
import { type Run, UsageError } from "../run.js";
import { fetchModules, getModules } from "./downloads.js";
import { type Roots, requireDeployments } from "./roots.js";

/** The change that `--since` names. If Git fails there is none: the answer is incomplete, and `fallback` says how. */
export function changeToCompare(
  run: Run,
  ref: string,
  directories: readonly string[],
  fallback = "So nothing is compared.",
): GitChange | undefined {
  const change = changeSince(ref, directories);
  if (!(change instanceof Problem)) return change;
  if (!(change instanceof GitFailure)) throw new UsageError(change.message);
  run.noteSearch([diagnostic("unknown-changes", undefined, `${change.message} ${fallback}`)], false);
  return undefined;
}

/**
 * The roots to compare: with `-r` those that a change reaches, else all that are named. For `plans` an edit counts only
 * if it can change a plan; for `code`, those to test files and library modules count too.
 */
export function pairsToCompare(roots: Roots, change: GitChange, subject: "plans" | "code"): readonly RootPair[] {
  const { run, workspace, directories } = roots;
  const reached = run.has("recursive")
    ? reachedRoots(workspace, change, subject === "code" ? directories : undefined)
    : undefined;
  clearProgress();
  if (reached) run.noteSearch(reached.diagnostics, reached.complete);
  const pairs = reached?.pairs ?? roots.unloaded.map((root) => rootPair(root, change));
  if (run.has("deployment")) requireDeployments([...roots.unloaded, ...pairs.flatMap(({ before }) => before ?? [])]);
  return pairs;
}

/** `--get` and `--fetch` for just these roots, of either side. Nothing is installed for the merge base. */
export async function getModulesOf({ run, loader }: Roots, some: readonly (Root | undefined)[]): Promise<void> {
  const present = some.filter((root) => root !== undefined);
  for (const [side, group] of groupBy(present, (root) => root.loader)) {
    const directories = group.map(({ directory }) => directory);
    await (side === loader ? getModules : fetchModules)(run, side, directories);
  }
}
