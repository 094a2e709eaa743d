import { diskFileSystem, fileError } from "../../load/file-system.js";
import { formatChange } from "../../workspace/edits/diff.js";
import { isAsPlanned } from "../../workspace/edits/file-change.js";
import type { Fix } from "./plan.js";

/**
 * Writes a fix, whole or not at all, to the file system that it was planned on. It gives false, and writes nothing, if
 * the file has changed since then. It throws if the file cannot be written.
 */
export function applyFix(fix: Fix): boolean {
  const fileSystem = fix.fileSystem ?? diskFileSystem;
  if (!isAsPlanned(fileSystem, fix)) return false;
  if (!fileSystem.writeFile) throw fileError("EROFS", fix.path);
  fileSystem.writeFile(fix.path, fix.after);
  return true;
}

/** A fix, or a change of an upgrade, as a unified diff for `patch -p1` in the working directory. It shows no password. */
export function formatFix(fix: Fix): string {
  return formatChange(fix);
}
