import { diagnostic } from "../diagnostics/diagnostic.js";
import type { Loader } from "../load/loader.js";
import { changeSince, type GitChange, GitFailure } from "../load/repository/change.js";
import type { Root } from "../load/root.js";
import { addToGroup } from "../util/groups.js";
import { Problem } from "../util/problem.js";
import { type RootPair, reachedRoots, rootPair } from "../workspace/since.js";
import { type Invocation, UsageError } from "./command.js";
import { requireDeployments } from "./deployment-option.js";
import { fetchFirst } from "./install-first.js";
import { clearProgress } from "./progress.js";
import { getModules, type Roots } from "./roots.js";
import type { Verdict } from "./verdict.js";

/** The change that `--since` names. If Git fails there is none: the answer is incomplete, and `fallback` says how. */
export function changeToCompare(
  ref: string,
  directories: readonly string[],
  verdict: Verdict,
  fallback: string,
): GitChange | undefined {
  const change = changeSince(ref, directories);
  if (!(change instanceof Problem)) return change;
  if (!(change instanceof GitFailure)) throw new UsageError(change.message);
  verdict.noteSearch([diagnostic("unknown-changes", undefined, `${change.message} ${fallback}`)], false);
  return undefined;
}

/** The roots to compare: with `-r` those that a change reaches, else all that are named. `code` counts every edit. */
export function pairsToCompare(
  invocation: Invocation,
  roots: Roots,
  change: GitChange,
  subject: "plans" | "code",
): readonly RootPair[] {
  const { workspace, directories, verdict } = roots;
  const {
    pairs,
    diagnostics = [],
    complete = true,
  } = invocation.has("recursive")
    ? reachedRoots(workspace, change, subject === "code" ? directories : undefined)
    : { pairs: roots.unloaded.map((root) => rootPair(root, change)) };
  clearProgress();
  verdict.noteSearch(diagnostics, complete);
  if (invocation.has("deployment"))
    requireDeployments([...roots.unloaded, ...pairs.flatMap(({ before }) => before ?? [])]);
  return pairs;
}

/** `--get` and `--fetch` for just these roots, of either side. Nothing is installed for the merge base. */
export async function getModulesOf(
  invocation: Invocation,
  roots: Roots,
  some: readonly (Root | undefined)[],
): Promise<void> {
  const byLoader = new Map<Loader, string[]>();
  for (const root of some) if (root) addToGroup(byLoader, root.loader, root.directory);
  for (const [loader, directories] of byLoader) {
    if (loader === roots.loader) await getModules(invocation, roots, directories);
    else roots.verdict.note(await fetchFirst(loader, directories));
  }
}
