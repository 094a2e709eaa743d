import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { git } from "../util/git.js";
import { addToGroup } from "../util/groups.js";
import { compareText } from "../util/order.js";
import { displayPath, upwards } from "../util/paths.js";
import { Problem } from "../util/problem.js";
import { quote } from "../util/wording.js";
import { diskFileSystem, type FileSystem } from "./file-system.js";
import { differences, enterSubmodules, type FormerEntry, trackedRenames } from "./git-diff.js";
import { GitFileSystem } from "./git-file-system.js";

const FETCH_ADVICE = 'Run "git fetch --unshallow", or set "fetch-depth: 0" where CI checks the repository out.';
const MAX_COMPARED_BYTES = 2 ** 20;

/** How a working tree differs from its merge base with another commit. */
export interface GitChange {
  /** The top of the working tree. */
  readonly top: string;
  /** The merge base. */
  readonly commit: string;
  /** Absolute and sorted. Untracked files count, a renamed file under both names, and a submodule as its folder. */
  readonly paths: readonly string[];
  /** The files as they were at the merge base, under the same paths. What Git ignores is there as it is now. */
  readonly before: FileSystem;
  /** The former path of each file that was renamed, by its present path. */
  renames(): ReadonlyMap<string, string>;
}

/** Git cannot be run, or fails, in a folder that is in a repository. The user has made no mistake. */
export class GitFailure extends Problem {}

/** Compares the whole repository that holds `directory` with its merge base with `ref`. It runs Git. */
export function changeSince(ref: string, directory = "."): GitChange | Problem {
  const found = git(directory, "rev-parse", "--show-toplevel");
  if (found instanceof Problem) {
    const isInRepository = [...upwards(resolve(directory))].some((folder) => existsSync(join(folder, ".git")));
    const message = `The changes in ${displayPath(directory)} cannot be listed: ${found.message}`;
    return isInRepository ? new GitFailure(message) : new Problem(message);
  }
  const top = resolve(found.slice(0, -1));
  const bases = mergeBases(top, ref);
  if (bases instanceof Problem) return bases;

  // Branches that were merged into each other have several merge bases. What differs from any of them has changed.
  const sides: Map<string, FormerEntry>[] = [];
  for (const base of bases) {
    const side = differences(top, base);
    if (side instanceof Problem) return new GitFailure(`Git cannot list the changes: ${side.message}`);
    sides.push(side);
  }
  const [commit = ""] = bases;
  const former = enterSubmodules(sides[0] ?? new Map());
  const before = new GitFileSystem(top, former);
  const paths = [...new Set(sides.flatMap((side) => [...side.keys()]))].sort(compareText);
  let renames: Map<string, string> | undefined;
  return {
    top,
    commit,
    paths,
    before,
    renames: () => (renames ??= withUntrackedRenames(trackedRenames(top, commit), former, before)),
  };
}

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

/** Git pairs only files that it tracks. A new file also continues a removed one that had its text, or else its name. */
function withUntrackedRenames(
  renames: Map<string, string>,
  former: ReadonlyMap<string, FormerEntry>,
  before: FileSystem,
): Map<string, string> {
  const untracked = [...former].flatMap(([path, { object }]) => (object === "" ? path : []));
  if (untracked.length === 0) return renames;
  const removed = [...former].flatMap(([path, { kind }]) =>
    kind === "file" && textAt(diskFileSystem, path) === undefined ? path : [],
  );
  const pairBy = (keyOf: (fileSystem: FileSystem, path: string) => string | undefined): void => {
    const taken = new Set(renames.values());
    const candidates = new Map<string | undefined, string[]>();
    for (const path of removed) if (!taken.has(path)) addToGroup(candidates, keyOf(before, path), path);
    candidates.delete(undefined);
    for (const path of untracked) {
      const from = candidates.size > 0 && !renames.has(path) && candidates.get(keyOf(diskFileSystem, path))?.shift();
      if (from) renames.set(path, from);
    }
  };
  pairBy(textAt);
  pairBy((_, path) => basename(path));
  return renames;
}

function textAt(fileSystem: FileSystem, path: string): string | undefined {
  try {
    return new TextDecoder().decode(fileSystem.readFile(path, MAX_COMPARED_BYTES));
  } catch {
    return undefined;
  }
}
