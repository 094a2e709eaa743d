import lockfile from "proper-lockfile";
import { displayPath } from "../util/paths.js";
import { InstallError, isSystemError } from "./failure.js";

/** A lock is held for a few renames. One that a killed run left is taken over after `stale` milliseconds. */
const TIMING = { stale: 5000, retries: { retries: 150, minTimeout: 10, maxTimeout: 200 } };

/** Does a short piece of work while no other run can. For that long there is an empty folder at `path`. */
export async function whileLocked<T>(path: string, work: () => T): Promise<T> {
  const release = await lockfile
    .lock(path, { ...TIMING, lockfilePath: path, realpath: false, onCompromised() {} })
    .catch((thrown) => {
      if (isSystemError(thrown)) throw thrown;
      throw new InstallError("install-failed", `Another run holds ${displayPath(path)}. Try again when it has ended.`);
    });
  try {
    return work();
  } finally {
    await release().catch(() => {});
  }
}
