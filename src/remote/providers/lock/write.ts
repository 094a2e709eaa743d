import type { Root } from "../../../load/root.js";
import { planAndApply } from "../../../workspace/edits/apply.js";
import { InstallError } from "../../failure.js";

/** A change to a lock file. */
export interface LockChange {
  /** The file's text when the change was worked out. Undefined if there was no file. */
  readonly before: string | undefined;
  /** Its new text. Undefined if it stays as it is. */
  readonly text: string | undefined;
}

/** Works out a change and writes it. If another run has written the file meanwhile, neither loses its hashes. */
export async function updateLockFile<T extends LockChange>(root: Root, makeChange: () => T | Promise<T>): Promise<T> {
  const { loader, lockFilePath: path } = root;
  const { plan, problem } = await planAndApply(async () => {
    const change = await makeChange();
    const changes = change.text === undefined ? [] : [{ path, before: change.before, after: change.text }];
    return { change, changes, fileSystem: loader.options.fileSystem };
  });
  if (problem) throw new InstallError("install-failed", problem.message);
  if (plan.changes.length > 0) loader.invalidate(path);
  return plan.change;
}
