import { diagnostic } from "../diagnostics/diagnostic.js";
import { Loader } from "../load/loader.js";
import { changeSince } from "../load/repository/change.js";
import { type RootOptions, type RootsOrPaths, rootsOf } from "../load/root-inputs.js";
import { Problem } from "../util/problem.js";
import { Checker, type CheckOptions, type CheckResult } from "./checker.js";
import { formerOptions, formerRoots } from "./former-roots.js";
import { onlyNewFindings } from "./new-findings.js";

/** What `check` takes besides the roots. */
export interface CheckRunOptions extends CheckOptions, RootOptions {
  /** A Git branch or commit. Findings that the merge base with it had too are left out. */
  readonly since?: string | undefined;
}

/** Loads one or more roots and runs every rule on them. Problems are diagnostics: it does not throw. */
export function check(inputs: RootsOrPaths, options: CheckRunOptions = {}): CheckResult {
  const loader = options.loader ?? new Loader(options);
  const roots = [...rootsOf(inputs, { loader })];
  const checkAll = (some: RootsOrPaths, settings: CheckOptions): CheckResult => {
    const checker = new Checker(loader, settings);
    checker.add(some);
    return checker.result();
  };
  const result = checkAll(roots, options);
  if (options.since === undefined || !roots[0]) return result;

  const change = changeSince(
    options.since,
    roots.map(({ directory }) => directory),
  );
  if (change instanceof Problem) {
    const diagnostics = [diagnostic("no-baseline", undefined, change.message), ...result.diagnostics];
    return { diagnostics, valid: false, complete: false };
  }
  const former = checkAll(formerRoots(roots, result, change), formerOptions(options, result));
  return onlyNewFindings(result, former, change);
}
