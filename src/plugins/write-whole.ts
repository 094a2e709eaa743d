import { lstatSync, unlinkSync } from "node:fs";
import { onDemand } from "../diagnostics/on-demand.js";

const writeFileAtomic = onDemand<typeof import("write-file-atomic")>("write-file-atomic");

/** A reader sees the old file or the new one. As with the engines, a link is replaced and its target left alone. */
export function writeWhole(path: string, content: string | Buffer): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) unlinkSync(path);
  writeFileAtomic().sync(path, content);
}
