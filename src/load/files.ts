import { isUtf8 } from "node:buffer";
import { dirname } from "node:path";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { Source } from "../diagnostics/source.js";
import { compareText } from "../util/order.js";
import { displayPath, isWithin } from "../util/paths.js";
import type { DirectoryEntry, EntryKind, FileSystem } from "./file-system.js";
import type { Memo } from "./memo.js";

const MAX_FILE_BYTES = 64 * 1024 * 1024;

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "does not exist",
  ENOTDIR: "is a file, not a folder",
  EISDIR: "is a folder, not a file",
  EACCES: "may not be read: permission denied",
  EPERM: "may not be read: permission denied",
  ELOOP: "is a symbolic link that leads back to itself",
  EFTYPE: "is a pipe or a device, not a regular file",
  ESPIPE: "is a pipe or a device, not a regular file",
  ENXIO: "is a socket or a device, not a regular file",
  EFBIG: "is larger than tftree's limit",
};

/** Why a path could not be read. */
export class FileProblem {
  constructor(
    readonly path: string,
    readonly code: string,
  ) {}

  get isMissing(): boolean {
    return this.code === "ENOENT";
  }

  get message(): string {
    return `${displayPath(this.path)} ${REASONS[this.code] ?? `cannot be read (${this.code})`}.`;
  }

  /** For a file that had to be read. */
  toDiagnostic(): Diagnostic {
    const range = { source: new Source(this.path, "", { confidential: true }), start: 0, end: 0 };
    if (this.code !== "EFBIG") return diagnostic("unreadable-file", range, this.message);
    return diagnostic(
      "file-too-large",
      range,
      `tftree reads files of up to ${MAX_FILE_BYTES / 2 ** 20} MiB. Split this one.`,
    );
  }
}

function attempt<T>(path: string, read: () => T): T | FileProblem {
  try {
    return read();
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    if (code === undefined) throw thrown;
    return new FileProblem(path, code);
  }
}

/** Reads a file system without throwing, and lets a memo know what each result depends on. */
export class Files {
  constructor(
    readonly fileSystem: FileSystem,
    private readonly memo: Memo,
  ) {}

  /** The entries of a folder, given by its real path, in name order. */
  list(folder: string): readonly DirectoryEntry[] | FileProblem {
    return this.watched("list", folder, () =>
      this.fileSystem.readDirectory(folder).toSorted((a, b) => compareText(a.name, b.name)),
    );
  }

  /** Like `list`, where a folder that cannot be listed may count as empty. */
  listOrEmpty(folder: string): readonly DirectoryEntry[] {
    const entries = this.list(folder);
    return entries instanceof FileProblem ? [] : entries;
  }

  realPath(path: string): string | FileProblem {
    const read = (): string | FileProblem => attempt(path, () => this.fileSystem.realPath(path));
    let hasLink = false;
    return this.memo.get(
      `real:${path}`,
      () => {
        const real = read();
        hasLink = real instanceof FileProblem ? this.endsAtLink(path) : real !== path;
        return real;
      },
      (changed, real) => {
        const isNear = isWithin(changed, path) || isWithin(path, changed);
        // What is missing may have become a link that leads nowhere yet.
        if (isNear && real instanceof FileProblem) return true;
        // A link can lead anywhere, so its answer is checked again after every change.
        return (isNear || hasLink) && !isSame(read(), real);
      },
    );
  }

  /** For a path that cannot be resolved. If its folder cannot be either, the folder's own answer is what changes first. */
  private endsAtLink(path: string): boolean {
    const folder = dirname(path);
    const real = folder === path ? folder : this.realPath(folder);
    if (real instanceof FileProblem) return false;
    const { fileSystem } = this;
    return real !== folder || typeof attempt(path, () => fileSystem.readLink?.(path) ?? "") === "string";
  }

  /** The target of a link, as it is written. */
  linkTarget(path: string): string | FileProblem {
    return this.watched("link", path, () => this.fileSystem.readLink?.(path) ?? this.fileSystem.realPath(path));
  }

  /** What is at a path, following links. */
  kind(path: string): EntryKind | FileProblem {
    const real = this.realPath(path);
    return real instanceof FileProblem ? real : this.watched("kind", real, () => this.fileSystem.kind(real));
  }

  /** Pass `realPath` only if it is known. Content is not kept: remember what is made from it. */
  bytes(path: string, realPath = this.realPath(path), maxBytes = MAX_FILE_BYTES): Uint8Array | FileProblem {
    if (realPath instanceof FileProblem) return realPath;
    this.memo.get(`bytes:${realPath}`, nothing, (changed) => isWithin(realPath, changed));
    return attempt(path, () => this.fileSystem.readFile(realPath, maxBytes));
  }

  /** A text file. The lines of a `confidential` one are never printed. */
  source(path: string, confidential = false, realPath = this.realPath(path)): Source | FileProblem {
    const bytes = this.bytes(path, realPath);
    if (bytes instanceof FileProblem) return bytes;
    // This keeps a byte order mark, so that offsets and bytes agree with the file.
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
    return new Source(path, text, { wellEncoded: isUtf8(bytes), confidential });
  }

  /** Remembers an answer until a change at, above or below its path makes it come out differently. */
  private watched<T>(operation: string, path: string, read: () => T): T | FileProblem {
    return this.memo.get(
      `${operation}:${path}`,
      () => attempt(path, read),
      (changed, value) => (isWithin(changed, path) || isWithin(path, changed)) && !isSame(attempt(path, read), value),
    );
  }
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function nothing(): void {}
