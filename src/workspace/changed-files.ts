import { join } from "node:path";
import { git, records } from "../util/git.js";
import { compareText } from "../util/order.js";
import { displayPath } from "../util/paths.js";
import { Problem } from "../util/problem.js";
import { quote } from "../util/wording.js";

const FETCH_ADVICE = 'Run "git fetch --unshallow", or set "fetch-depth: 0" where CI checks the repository out.';
/** A renamed file counts under both names, and no setting of the repository may hide or reshape a path. */
const DIFF = ["diff", "--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules=none"];

function mergeBases(top: string, ref: string): string[] | Problem {
  const isShallow = (): boolean => git(top, "rev-parse", "--is-shallow-repository") === "true\n";
  const commit = ref.startsWith("-") ? undefined : git(top, "rev-parse", "--verify", "--quiet", `${ref}^{commit}`);
  if (typeof commit !== "string" || !/^[\da-f]+\n$/.test(commit)) {
    const advice = isShallow()
      ? `This is a shallow clone: fetch that branch and its history. ${FETCH_ADVICE}`
      : "Check its spelling, or fetch it.";
    return new Problem(`Git has no commit ${quote(ref)}. ${advice}`);
  }
  const bases = git(top, "merge-base", "--all", commit.trim(), "HEAD");
  if (typeof bases === "string") return bases.trim().split("\n");
  return new Problem(
    isShallow()
      ? `This shallow clone lacks the merge base of ${quote(ref)} and HEAD. ${FETCH_ADVICE}`
      : `${quote(ref)} and HEAD have no commit in common.`,
  );
}

/**
 * The absolute paths that differ between the working tree and its merge base with `ref`, in the whole repository that
 * holds `directory`. Untracked files count, and a changed submodule counts as its folder. It runs Git.
 */
export function changedFiles(ref: string, directory = "."): string[] | Problem {
  const found = git(directory, "rev-parse", "--show-toplevel");
  if (found instanceof Problem) {
    return new Problem(`The changes in ${displayPath(directory)} cannot be listed: ${found.message}`);
  }
  const top = found.slice(0, -1);
  const bases = mergeBases(top, ref);
  if (bases instanceof Problem) return bases;
  const paths = new Set<string>();
  const commands = bases.map((base) => ["-c", "diff.autoRefreshIndex=true", ...DIFF, base, "--"]);
  for (const command of [...commands, ["ls-files", "-z", "--others", "--exclude-standard"]]) {
    const output = git(top, ...command);
    if (output instanceof Problem) return new Problem(`Git cannot list the changes: ${output.message}`);
    for (const name of records(output)) paths.add(join(top, name.replace(/\/$/, "")));
  }
  return [...paths].sort(compareText);
}
