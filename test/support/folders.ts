import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** Writes files below a folder. `{ link: target }` makes a symbolic link. */
export function writeTree(folder, files) {
  for (const [name, content] of Object.entries<string | Uint8Array | { link: string }>(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (typeof content === "object" && "link" in content) symlinkSync(content.link, path);
    else writeFileSync(path, content);
  }
  return folder;
}

/** A folder with these files, removed when the test ends. */
export function tempTree(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tftree-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return writeTree(folder, files);
}
