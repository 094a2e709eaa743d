import { constants, copyFileSync, linkSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { putInPlace } from "../../cache.js";

function copyTree(from: string, to: string): void {
  mkdirSync(to);
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, copy] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) {
      copyTree(source, copy);
      continue;
    }
    try {
      linkSync(source, copy);
    } catch {
      copyFileSync(source, copy, constants.COPYFILE_FICLONE);
    }
  }
}

/** On one disk the files are hard links, so that twenty roots take the room of one. */
export function placeCopy(folder: string, target: string): void {
  putInPlace(target, (path) => copyTree(folder, path));
}

/** As the engines install from their cache and from unpacked mirrors. */
export function placeLink(folder: string, target: string): void {
  const real = realpathSync.native(folder);
  mkdirSync(dirname(target), { recursive: true });
  // A mirror or the cache may be the very folder that is installed to.
  if (realpathSync.native(dirname(target)) === dirname(real)) return;
  putInPlace(target, (path) => symlinkSync(real, path, "junction"));
}
