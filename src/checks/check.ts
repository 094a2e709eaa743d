import { diagnostic, hasErrors, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import { Loader, type RootOptions, type RootsOrPaths, rootsOf } from "../load/loader.js";
import { changeSince } from "../load/repository/change.js";
import { Problem } from "../util/wording.js";
import { reachedRoots, rootPair } from "../workspace/since.js";
import type { Workspace } from "../workspace/workspace.js";
import { Checker, type CheckOptions, type CheckResult } from "./checker.js";
import { checkPairs, checkReached } from "./since.js";

/** What `check` takes besides the roots. */
export interface CheckRunOptions extends CheckOptions, RootOptions {
  /** A Git branch or commit. Findings that the merge base with it had too are left out. */
  readonly since?: string | undefined;
}

/**
 * Loads one or more roots, or a workspace's entry points, and runs every rule on them. With `since`, it loads only as
 * much of a workspace as the change reaches. Problems are diagnostics: it does not throw.
 *
 * @example
 * const result = check("infra/prod", { disable: ["unpinned-module"] });
 * process.stdout.write(formatCheck(result));
 */
export function check(inputs: RootsOrPaths | Workspace, options: CheckRunOptions = {}): CheckResult {
  const workspace = typeof inputs === "object" && "entryPoints" in inputs ? inputs : undefined;
  const loader = workspace?.loader ?? options.loader ?? new Loader(options);
  const roots = [...rootsOf(workspace?.entryPoints() ?? (inputs as RootsOrPaths), { loader })];
  const run = (some: RootsOrPaths, settings: CheckOptions): CheckResult => {
    const checker = new Checker(loader, settings);
    checker.add(some);
    return checker.result();
  };
  const withGaps = (
    result: CheckResult,
    { diagnostics, complete }: Pick<CheckResult, "diagnostics" | "complete">,
  ): CheckResult => {
    const all = tidyDiagnostics([...diagnostics, ...result.diagnostics]);
    return { ...result, diagnostics: all, valid: !hasErrors(all), complete: result.complete && complete };
  };
  const withSearch = (result: CheckResult): CheckResult =>
    workspace?.complete === false ? withGaps(result, workspace) : result;
  if (options.since === undefined || roots.length === 0) return withSearch(run(roots, options));

  const folders = roots.map(({ directory }) => directory);
  const change = changeSince(options.since, workspace?.directories ?? folders);
  if (change instanceof Problem) {
    const diagnostics = [diagnostic("no-baseline", undefined, change.message)];
    return withGaps(withSearch(run(roots, options)), { diagnostics, complete: false });
  }
  const steps = workspace
    ? checkReached(workspace, folders, reachedRoots(workspace, change, folders).pairs, change, options)
    : checkPairs(
        roots.map((root) => rootPair(root, change)),
        change,
        options,
      );
  let step = steps.next();
  while (!step.done) step = steps.next(run(step.value.roots, step.value.options));
  return withSearch(step.value);
}
