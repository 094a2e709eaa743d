import { basename, resolve } from "node:path";
import fastGlob from "fast-glob";

/** A name that a glob is to see in a folder. Links are already resolved. */
export interface VisibleEntry {
  readonly name: string;
  readonly isFolder: boolean;
}

/** A tree of folders as a glob is to see it. */
export interface VisibleTree {
  list(folder: string): readonly VisibleEntry[];
  isFolder(path: string): boolean;
}

// A glob's `*` stops at line breaks and reads a backslash as a separator, so names are shown to it with those coded.
const encode = (name: string): string => name.replace(/[\n\r\u2028\u2029\\]/g, (odd) => `\0${odd.charCodeAt(0)}\0`);
const decode = (path: string): string => path.replace(/\0(\d+)\0/g, (_, code) => String.fromCharCode(Number(code)));

const yes = (): boolean => true;
const no = (): boolean => false;
const PLAIN = { isSymbolicLink: no, isBlockDevice: no, isCharacterDevice: no, isFIFO: no, isSocket: no };

/** As much of `fs.Dirent` and `fs.Stats` as fast-glob uses. */
function toDirent({ name, isFolder }: VisibleEntry): object {
  return { name: encode(name), isDirectory: isFolder ? yes : no, isFile: isFolder ? no : yes, ...PLAIN };
}

/** The absolute paths that a glob fits in a tree, which need not be on disk. */
export function walkGlob(tree: VisibleTree, pattern: string, options: fastGlob.Options & { cwd: string }): string[] {
  const stat = (path: string): object => toDirent({ name: basename(path), isFolder: tree.isFolder(decode(path)) });
  const fs = { readdirSync: (path: string) => tree.list(decode(path)).map(toDirent), statSync: stat, lstatSync: stat };
  return fastGlob
    .sync(pattern, { ...options, fs: fs as unknown as fastGlob.FileSystemAdapter })
    .map((path) => resolve(options.cwd, decode(path)));
}
