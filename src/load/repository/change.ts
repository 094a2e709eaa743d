import { basename, dirname, resolve } from "node:path";
import { compareText, groupBy } from "../../util/collections.js";
import { displayPath, isWithin } from "../../util/paths.js";
import { Problem, quote } from "../../util/wording.js";
import { diskFileSystem, type FileSystem } from "../files/file-system.js";
import { Files } from "../files/files.js";
import { submodulesOf } from "./checkout.js";
import { differences, enterSubmodules, type FormerEntry, trackedRenames } from "./diff.js";
import { GitFileSystem } from "./former-files.js";
import { git } from "./git.js";
import { repositoryOf } from "./repository.js";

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

/**
 * The top of the one repository that holds some folders. A submodule belongs to the repository around it, unless the
 * working directory is inside the submodule.
 */
function topOf(directories: readonly string[]): string | Problem {
  const files = new Files(diskFileSystem);
  const here = files.physicalPath(resolve());
  const [first = here, ...others] = directories.map((directory) => files.physicalPath(resolve(directory)));
  let repository = repositoryOf(files, first);
  if (!repository.isGit)
    return new Problem(`The changes in ${displayPath(first)} cannot be listed: it is not in a Git repository.`);
  for (;;) {
    const { top } = repository;
    const outer = repositoryOf(files, dirname(top));
    const stray = others.find((folder) => !isWithin(folder, top));
    const isPart = !isWithin(here, top) && isWithin(here, outer.top) && submodulesOf(files, outer.top).includes(top);
    if (outer.isGit && outer.top !== top && (stray || isPart)) repository = outer;
    else if (stray)
      return new Problem(
        `${displayPath(stray)} is in another repository than ${displayPath(first)}. Compare each by itself.`,
      );
    else return top;
  }
}

/** Git's complaint, and the likely reason if Git is too old. */
function failure(top: string, { message }: Problem): GitFailure {
  const version = git(top, "--version");
  const [release = "", major, minor] = (typeof version === "string" && /(\d+)\.(\d+)/.exec(version)) || [];
  const isOld = Number(major) < 2 || (Number(major) === 2 && Number(minor) < 28);
  const reason = isOld ? `--since needs Git 2.28 or later, and this is ${release}.` : message;
  return new GitFailure(`The changes in ${displayPath(top)} cannot be listed: ${reason}`);
}

/** Compares the whole repository that holds some folders with its merge base with `ref`. It runs Git, 2.28 or later. */
export function changeSince(ref: string, directories: string | readonly string[] = "."): GitChange | Problem {
  const top = topOf([directories].flat());
  if (top instanceof Problem) return top;
  const bases = mergeBases(top, ref);
  if (bases instanceof Problem) return bases;

  // Branches that were merged into each other have several merge bases. What differs from any of them has changed.
  const sides: Map<string, FormerEntry>[] = [];
  for (const base of bases) {
    const side = differences(top, base);
    if (side instanceof Problem) return failure(top, side);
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

/** The `paths` of `changeSince`. */
export function changedFiles(ref: string, directory = "."): string[] | Problem {
  const change = changeSince(ref, directory);
  return change instanceof Problem ? change : [...change.paths];
}

function mergeBases(top: string, ref: string): string[] | Problem {
  // A ref that starts with "-" would be read as an option, and one with "^" as a commit to leave out.
  const isName = !/^[-^]/.test(ref);
  const bases = isName ? git(top, "merge-base", "--all", `${ref}^{commit}`, "HEAD") : undefined;
  if (typeof bases === "string") return bases.trim().split("\n");

  const shallow = git(top, "rev-parse", "--is-shallow-repository");
  if (shallow instanceof Problem) return failure(top, shallow);
  const isShallow = shallow === "true\n";
  if (!isName || git(top, "rev-parse", "--verify", "--quiet", `${ref}^{commit}`) instanceof Problem) {
    const advice = isShallow
      ? `This is a shallow clone: fetch that branch and its history. ${FETCH_ADVICE}`
      : "Check its spelling, or fetch it.";
    return new Problem(`Git has no commit ${quote(ref)}. ${advice}`);
  }
  return new Problem(
    isShallow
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
    const candidates = groupBy(
      removed.filter((path) => !taken.has(path)),
      (path) => keyOf(before, path),
    );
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
