import { dirname, join, resolve } from "node:path";
import type { Files } from "../../load/files.js";
import { gitFolder } from "../../load/git-checkout.js";
import { enclosingRepository } from "../../load/repository.js";
import { git, records } from "../../util/git.js";
import { Problem } from "../../util/problem.js";
import { isIgnoredByGit } from "../git-ignore.js";

function listIgnored(files: Files, repository: string): ReadonlySet<string> {
  // A tree in memory has no index.
  if (files.kind(join(gitFolder(files, repository), "index")) !== "file") return new Set();
  const output = git(repository, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory");
  return new Set(output instanceof Problem ? [] : records(output).map((name) => resolve(repository, name)));
}

/**
 * Whether Git ignores a file for this user. A search goes by the repository's rules alone, so that everyone finds the
 * same roots. A personal file is often ignored by the user's global rules, which only Git knows.
 */
export function isIgnoredForUser(files: Files, path: string): boolean {
  if (isIgnoredByGit(files, path)) return true;
  const repository = enclosingRepository(files, dirname(path));
  if (repository === undefined) return false;
  const isOutdatedByAnyChange = (): boolean => true;
  return files.remember(`ignored:${repository}`, () => listIgnored(files, repository), isOutdatedByAnyChange).has(path);
}
