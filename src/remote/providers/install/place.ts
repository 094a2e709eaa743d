import {
  constants,
  copyFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { makeScratch, removeTree } from "../../cache.js";

/** Makes something beside `target`, and only then puts it in its place. */
function replace(target: string, make: (path: string) => void): void {
  mkdirSync(dirname(target), { recursive: true });
  const scratch = makeScratch(dirname(target));
  try {
    make(join(scratch, "new"));
    // Two renames leave the place empty only for an instant, which matters in a cache that others use.
    if (lstatSync(target, { throwIfNoEntry: false })) renameSync(target, join(scratch, "old"));
    renameSync(join(scratch, "new"), target);
  } finally {
    removeTree(scratch);
  }
}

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
  replace(target, (path) => copyTree(folder, path));
}

/** As the engines install from their cache and from unpacked mirrors. */
export function placeLink(folder: string, target: string): void {
  const real = realpathSync.native(folder);
  mkdirSync(dirname(target), { recursive: true });
  // A mirror or the cache may be the very folder that is installed to.
  if (realpathSync.native(dirname(target)) === dirname(real)) return;
  replace(target, (path) => symlinkSync(real, path, "junction"));
}
