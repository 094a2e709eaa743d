import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { type FileStatus, fileStatus, writeWhole } from "../../util/write-whole.js";

/** What is at a path. Pipes, sockets and devices are "other". */
export type EntryKind = "file" | "directory" | "other";

/** One name in a folder. */
export interface DirectoryEntry {
  readonly name: string;
  readonly kind: EntryKind | "link";
}

/** All that tftree needs of files. Paths are absolute. A method throws an Error with a `code`, as `node:fs` does. */
export interface FileSystem {
  readDirectory(path: string): readonly DirectoryEntry[];
  /** Throws EFBIG for a file of more than `maxBytes`. */
  readFile(path: string, maxBytes: number): Uint8Array;
  /** The path with all links resolved. */
  realPath(path: string): string;
  /** Follows links. */
  kind(path: string): EntryKind;
  /** The target of a link, as it is written. A file system without links need not have it. */
  readLink?(path: string): string;
  /** True only if nothing is at the path, not even a link. It spares the cost of an Error, and may be left out. */
  isSurelyMissing?(path: string): boolean;
  /** Replaces or makes a file, whole or not at all. Undefined removes it. A file system without it is read-only. */
  writeFile?(path: string, text: string | undefined): void;
  /** What matters before a file is changed. */
  fileStatus?(path: string): FileStatus;
}

export function fileError(code: string, path: string): Error {
  return Object.assign(new Error(`${code}: ${path}`), { code });
}

function kindOf(entry: { isFile(): boolean; isDirectory(): boolean }): EntryKind {
  return entry.isFile() ? "file" : entry.isDirectory() ? "directory" : "other";
}

let firstBytes: Uint8Array | undefined;

/** The real files. */
export const diskFileSystem: FileSystem = {
  readDirectory: (path) =>
    readdirSync(path, { withFileTypes: true }).map((entry) => ({
      name: entry.name,
      kind: entry.isSymbolicLink() ? "link" : kindOf(entry),
    })),

  readFile(path, maxBytes) {
    // Opening a pipe would otherwise wait for a writer.
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      // Most files fit the first read, and then need no stat.
      firstBytes ??= new Uint8Array(256 * 1024);
      const count = readSync(descriptor, firstBytes, 0, firstBytes.length, 0);
      if (count > 0 && count < Math.min(firstBytes.length, maxBytes)) return Buffer.from(firstBytes.subarray(0, count));
      const stats = fstatSync(descriptor);
      if (!stats.isFile()) throw fileError("EFTYPE", path);
      if (stats.size > maxBytes) throw fileError("EFBIG", path);
      return readFileSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  },

  realPath: (path) => realpathSync.native(path),
  kind: (path) => kindOf(statSync(path)),
  readLink: (path) => readlinkSync(path),
  isSurelyMissing(path) {
    try {
      return lstatSync(path, { throwIfNoEntry: false }) === undefined;
    } catch {
      return false;
    }
  },
  writeFile: (path, text) => (text === undefined ? rmSync(path, { force: true }) : writeWhole(path, text)),
  fileStatus: (path) => fileStatus(path),
};

/** A file system in which some paths are read from the disk. */
export function partlyOnDisk(base: FileSystem, isOnDisk: (path: string) => boolean): FileSystem {
  const at = (path: string): FileSystem => (isOnDisk(path) ? diskFileSystem : base);
  return {
    readDirectory: (path) => at(path).readDirectory(path),
    readFile: (path, maxBytes) => at(path).readFile(path, maxBytes),
    realPath: (path) => at(path).realPath(path),
    kind: (path) => at(path).kind(path),
    readLink: (path) => at(path).readLink?.(path) ?? at(path).realPath(path),
    writeFile: base.writeFile?.bind(base),
    fileStatus: base.fileStatus?.bind(base),
  };
}
