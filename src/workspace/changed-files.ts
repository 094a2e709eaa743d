import { changeSince } from "../load/git-change.js";
import { Problem } from "../util/problem.js";

/**
 * The absolute paths that differ between the working tree and its merge base with `ref`, in the whole repository that
 * holds `directory`. Untracked files count, and a changed submodule counts as its folder. It runs Git.
 */
export function changedFiles(ref: string, directory = "."): string[] | Problem {
  const change = changeSince(ref, directory);
  return change instanceof Problem ? change : [...change.paths];
}
