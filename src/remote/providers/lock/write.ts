import { currentLockFile } from "../../../load/lock-file.js";
import type { Root } from "../../../load/root.js";
import { displayPath } from "../../../util/paths.js";
import { InstallError } from "../../failure.js";
import { whileLocked } from "../../mutex.js";

const MAX_TRIES = 20;

/** A change to a lock file. */
export interface LockChange {
  /** The file's text when the change was worked out. Undefined if there was no file. */
  readonly before: string | undefined;
  /** Its new text. Undefined if it stays as it is. */
  readonly text: string | undefined;
}

/**
 * Works out a change and writes it, through the root's own file system. If another run has written the file meanwhile,
 * the change is worked out again, so that neither loses its hashes.
 */
export async function updateLockFile<T extends LockChange>(root: Root, plan: () => T | Promise<T>): Promise<T> {
  const { files, lockFilePath } = root;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const change = await plan();
    if (change.text === undefined) return change;
    const write = (): boolean => {
      if (currentLockFile(root)?.source.text !== change.before) return false;
      const problem = files.write(lockFilePath, change.text);
      if (!problem) return true;
      throw new InstallError("install-failed", `${displayPath(lockFilePath)} cannot be written (${problem.code}).`);
    };
    if (files.isOnDisk ? await whileLocked(`${lockFilePath}.tftree-lock`, write) : write()) return change;
  }
  throw new InstallError("install-failed", `Other runs keep changing ${displayPath(lockFilePath)}.`);
}
