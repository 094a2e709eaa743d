import { randomUUID } from "node:crypto";
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  ftruncateSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";

/** What matters about a file before it is changed. */
export interface FileStatus {
  /** Whether its permissions, or those of its folder, forbid a change. */
  readonly readOnly: boolean;
  /** Only for a file that has several names: the same text for each of them. */
  readonly hardLinkId: string | undefined;
}

const WRITE_BITS = 0o222;
const TEMPORARY_NAME = /^\.tftree-[0-9a-f-]{36}$/;

function mayWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    // The superuser has access to everything, but a file with no write permission is meant to stay as it is.
    return (statSync(path).mode & WRITE_BITS) !== 0;
  } catch {
    return false;
  }
}

/** The status of a file on disk, which need not exist yet. */
export function fileStatus(path: string): FileStatus {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return {
    readOnly: !mayWrite(dirname(path)) || (stats !== undefined && !mayWrite(path)),
    hardLinkId: stats?.isFile() && stats.nlink > 1 ? `${stats.dev}:${stats.ino}` : undefined,
  };
}

/**
 * Makes or replaces a file. If that fails, as on a full disk, the old one is as it was. It keeps the file's mode, owner
 * and hard links. As with the engines, a symbolic link is replaced and its target left alone. `mode` is for a
 * new file.
 */
export function writeWhole(path: string, content: string, mode = 0o666): void {
  const old = lstatSync(path, { throwIfNoEntry: false });
  const oldFile = old?.isFile() ? old : undefined;
  if (oldFile && oldFile.nlink > 1) overwrite(path, Buffer.from(content));
  else replace(path, content, oldFile, mode);
}

function replace(path: string, content: string, old: Stats | undefined, mode: number): void {
  // The engines pass over hidden files, so one that runs meanwhile does not read this.
  const temporary = join(dirname(path), `.tftree-${randomUUID()}`);
  try {
    withFile(openSync(temporary, "wx", mode), (descriptor) => {
      if (old) copyPermissions(old, descriptor);
      writeFileSync(descriptor, content);
    });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function copyPermissions({ mode, uid, gid }: Stats, descriptor: number): void {
  try {
    fchownSync(descriptor, uid, gid);
  } catch {
    // Only the superuser may give a file away.
  }
  fchmodSync(descriptor, mode);
}

/**
 * A rename would break the file's hard links. One system call writes all, with spaces over the rest of a longer
 * old text, so a kill leaves a file that says either what it said or what it should.
 */
function overwrite(path: string, bytes: Buffer): void {
  const old = readFileSync(path);
  withFile(openSync(path, "r+"), (descriptor) => {
    const write = (content: Buffer): void => {
      const padded = paddedTo(old.length, content);
      for (let at = 0; at < padded.length; ) at += writeSync(descriptor, padded, at, padded.length - at, at);
      ftruncateSync(descriptor, content.length);
    };
    try {
      write(bytes);
    } catch (thrown) {
      write(old);
      throw thrown;
    }
  });
}

function paddedTo(length: number, bytes: Buffer): Buffer {
  return Buffer.concat([bytes, Buffer.alloc(Math.max(0, length - bytes.length), " ")]);
}

/** Whether `writeWhole` was killed in the middle of a hard-linked file, which then has the new start and the old end. */
export function isPartlyWritten(path: string, before: string, after: string): boolean {
  if (fileStatus(path).hardLinkId === undefined) return false;
  const [now, old] = [readFileSync(path), Buffer.from(before)];
  const padded = paddedTo(old.length, Buffer.from(after));
  let written = 0;
  while (written < now.length && now[written] === padded[written]) written++;
  return !now.equals(old) && !now.equals(Buffer.from(after)) && now.subarray(written).equals(old.subarray(written));
}

/** Removes the temporary files that a killed `writeWhole` has left in a folder. */
export function removeTemporaryFiles(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (TEMPORARY_NAME.test(name)) rmSync(join(folder, name), { force: true });
  }
}

function withFile(descriptor: number, write: (descriptor: number) => void): void {
  try {
    write(descriptor);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
