import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";

/** What is at a path. Pipes, sockets and devices are "other". */
export type EntryKind = "file" | "directory" | "other";

/** One name in a folder. */
export interface DirectoryEntry {
  readonly name: string;
  readonly kind: EntryKind | "link";
}

/** All that tftree needs to read. Paths are absolute. A method throws an Error with a `code`, as `node:fs` does. */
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
}

export function fileError(code: string, path: string): Error {
  return Object.assign(new Error(`${code}: ${path}`), { code });
}

function kindOf(entry: { isFile(): boolean; isDirectory(): boolean }): EntryKind {
  return entry.isFile() ? "file" : entry.isDirectory() ? "directory" : "other";
}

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
      const stats = fstatSync(descriptor);
      if (!stats.isFile()) throw fileError(stats.isDirectory() ? "EISDIR" : "EFTYPE", path);
      if (stats.size > maxBytes) throw fileError("EFBIG", path);
      const bytes = Buffer.allocUnsafe(stats.size);
      let length = 0;
      for (let count = 1; count > 0 && length < bytes.length; length += count) {
        count = readSync(descriptor, bytes, length, bytes.length - length, length);
      }
      return length === bytes.length ? bytes : bytes.subarray(0, length);
    } finally {
      closeSync(descriptor);
    }
  },

  realPath: (path) => realpathSync.native(path),
  kind: (path) => kindOf(statSync(path)),
  readLink: (path) => readlinkSync(path),
};
