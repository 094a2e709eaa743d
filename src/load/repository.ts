import { dirname, sep } from "node:path";
import { isWithin } from "../util/paths.js";
import type { Files } from "./files.js";
import type { Loader } from "./loader.js";

/**
 * What `look` finds in the nearest folder from `start`, a real path, up to the top of its repository. Each folder is
 * looked at once for each `subject`, however many lie below it.
 */
export function lookUpwards<T>(
  files: Files,
  subject: string,
  start: string,
  look: (folder: string, names: readonly string[]) => T | undefined,
): T | undefined {
  return files.remember(`${subject}-above:${start}`, () => {
    const names = files.listOrEmpty(start).map(({ name }) => name);
    const isTop = names.includes(".git") || dirname(start) === start;
    return look(start, names) ?? (isTop ? undefined : lookUpwards(files, subject, dirname(start), look));
  });
}

/** The nearest folder at or above `folder` that is the top of a Git working tree. */
export function enclosingRepository(files: Files, folder: string): string | undefined {
  return lookUpwards(files, "repository", folder, (candidate, names) =>
    names.includes(".git") ? candidate : undefined,
  );
}

/** The top of a folder's repository. With no repository, that of its project, or else the folder itself. */
export function topAround(loader: Loader, folder: string): string {
  return enclosingRepository(loader.files, folder) ?? (loader.project(folder).directory || folder);
}

/** Whether a path lies below `top` and outside `.git`, which holds credentials in CI. */
export function isRepositoryFile(path: string, top: string): boolean {
  return isWithin(path, top) && !path.slice(top.length).toLowerCase().split(sep).includes(".git");
}
