import { diagnostic } from "../diagnostics/diagnostic.js";
import { changeSince, type GitChange, GitFailure } from "../load/repository/change.js";
import { Problem } from "../util/problem.js";
import { UsageError } from "./command.js";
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
