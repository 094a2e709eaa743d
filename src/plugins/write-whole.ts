import { renameSync, rmSync, statSync, writeFileSync } from "node:fs";

/** A reader sees the old file or the new one. As with the engines, a link is replaced and its target left alone. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  const temporary = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  try {
    writeFileSync(temporary, content, { flag: "wx", mode, flush: true });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
