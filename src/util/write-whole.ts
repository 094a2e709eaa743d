import { lstatSync, unlinkSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";

/** A reader sees the old file or the new one. As with the engines, a link is replaced and its target left alone. */
export function writeWhole(path: string, content: string | Buffer): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) unlinkSync(path);
  writeFileAtomic.sync(path, content);
}
