import { lstatSync, mkdirSync, rmdirSync } from "node:fs";
import * as timers from "node:timers/promises";
import { displayPath } from "../util/paths.js";
import { InstallError, isSystemError } from "./failure.js";

/** A lock is held for a few renames, so an older one was left by a run that was killed. */
const MAX_HELD_MILLISECONDS = 5000;
const MAX_WAIT_MILLISECONDS = 30_000;
const POLL_MILLISECONDS = 20;

function release(path: string): void {
  try {
    rmdirSync(path);
  } catch {
    // Another run has cleared it. Anything but an empty folder is not a lock, and stays.
  }
}

/** Only one run can make a folder. */
function tryToTake(path: string): boolean {
  const held = lstatSync(path, { throwIfNoEntry: false });
  if (held && Date.now() - held.mtimeMs > MAX_HELD_MILLISECONDS) release(path);
  try {
    mkdirSync(path);
    return true;
  } catch (thrown) {
    if (isSystemError(thrown) && thrown.code === "EEXIST") return false;
    throw thrown;
  }
}

/** Does a short piece of work while no other run can. For that long there is an empty folder at `path`. */
export async function whileLocked<T>(path: string, work: () => T): Promise<T> {
  const deadline = Date.now() + MAX_WAIT_MILLISECONDS;
  while (!tryToTake(path)) {
    if (Date.now() > deadline)
      throw new InstallError("install-failed", `Another run holds ${displayPath(path)}. Try again when it has ended.`);
    await timers.setTimeout(POLL_MILLISECONDS);
  }
  try {
    return work();
  } finally {
    release(path);
  }
}
