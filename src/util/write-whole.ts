import { randomUUID } from "node:crypto";
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsyncSync,
  ftruncateSync,
  lstatSync,
  openSync,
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
    hardLinkId: stats && stats.nlink > 1 ? `${stats.dev}:${stats.ino}` : undefined,
  };
}

/**
 * Makes or replaces a file. If that fails, as on a full disk, the old one is as it was. It keeps the file's mode, owner
 * and hard links. As with the engines, a symbolic link is replaced and its target left alone.
 */
export function writeWhole(path: string, content: string): void {
  const old = lstatSync(path, { throwIfNoEntry: false });
  const oldFile = old?.isFile() ? old : undefined;
  if (oldFile && oldFile.nlink > 1) overwrite(path, Buffer.from(content), oldFile.size);
  else replace(path, content, oldFile);
}

function replace(path: string, content: string, old: Stats | undefined): void {
  // The engines pass over hidden files, so one that runs meanwhile does not read this.
  const temporary = join(dirname(path), `.tftree-${randomUUID()}`);
  try {
    withFile(temporary, "wx", (descriptor) => {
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

/** A rename would part the file from its other names. The new end is written first, since only that needs more room. */
function overwrite(path: string, bytes: Buffer, oldSize: number): void {
  withFile(path, "r+", (descriptor) => {
    try {
      writeStretch(descriptor, bytes, oldSize, bytes.length);
    } catch (thrown) {
      ftruncateSync(descriptor, oldSize);
      throw thrown;
    }
    writeStretch(descriptor, bytes, 0, Math.min(oldSize, bytes.length));
    ftruncateSync(descriptor, bytes.length);
  });
}

function writeStretch(descriptor: number, bytes: Buffer, start: number, end: number): void {
  for (let at = start; at < end; ) at += writeSync(descriptor, bytes, at, end - at, at);
}

function withFile(path: string, flags: string, write: (descriptor: number) => void): void {
  const descriptor = openSync(path, flags);
  try {
    write(descriptor);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
