import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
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

const firstBytes = Buffer.allocUnsafeSlow(256 * 1024);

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
};
