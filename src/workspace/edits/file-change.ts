import { diskFileSystem, type FileSystem } from "../../load/file-system.js";
import { FileProblem, Files } from "../../load/files.js";
import { displayPath } from "../../util/paths.js";
import { Problem } from "../../util/problem.js";

/** A change to one file. */
export interface FileChange {
  /** Absolute, with links resolved. */
  readonly path: string;
  /** Undefined for a new file. */
  readonly before: string | undefined;
  readonly after: string;
}

/** Whether a file still is as it was when a change was planned. */
export function isAsPlanned(fileSystem: FileSystem, { path, before }: FileChange): boolean {
  const source = new Files(fileSystem).source(path);
  return source instanceof FileProblem ? source.isMissing && before === undefined : source.text === before;
}

/** Writes all the changes or, if one cannot be made, none. */
export function writeChanges(changes: readonly FileChange[], fileSystem = diskFileSystem): Problem | undefined {
  const stale = changes.find((change) => !isAsPlanned(fileSystem, change));
  if (stale) return new Problem(`${displayPath(stale.path)} has just changed, so nothing was written. Run this again.`);
  const write = (path: string, text: string | undefined): FileProblem | undefined =>
    new Files(fileSystem).write(path, text);
  for (const [index, { path, after }] of changes.entries()) {
    const problem = write(path, after);
    if (!problem) continue;
    const stuck = changes.slice(0, index).filter((change) => write(change.path, change.before));
    const outcome =
      stuck.length === 0
        ? "Nothing was changed."
        : `These files could not be put back: ${stuck.map((change) => displayPath(change.path)).join(", ")}.`;
    return new Problem(`${displayPath(path)} could not be written (${problem.code}). ${outcome}`);
  }
  return undefined;
}
