import { isUtf8 } from "node:buffer";
import { basename, dirname, join, relative, sep } from "node:path";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { rangeOfFile, Source } from "../../diagnostics/source.js";
import type { Refusal } from "../../hcl/functions/files.js";
import { compareText } from "../../util/collections.js";
import { displayPath, isWithin } from "../../util/paths.js";
import { isQuotable, withholdsLink } from "../repository/repository.js";
import { type DirectoryEntry, diskFileSystem, type EntryKind, type FileSystem, fileError } from "./file-system.js";
import { Memo } from "./memo.js";
import { MemoryFileSystem } from "./memory-file-system.js";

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
  EROFS: "cannot be written: its file system is read-only",
  ENOSPC: "cannot be written: the disk is full",
  EFBIG: "is larger than tftree's limit",
  EOUTSIDE: "leads out of the repository",
  EUNTRACKED: "leads to a file that Git does not track",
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

  /** Whether tftree chose not to read it. What it holds is then unknown, and nothing need be wrong. */
  get isWithheld(): boolean {
    return this.code === "EOUTSIDE" || this.code === "EUNTRACKED";
  }

  get reason(): string {
    return `${displayPath(this.path)} ${REASONS[this.code] ?? `cannot be read (${this.code})`}`;
  }

  get message(): string {
    return `${this.reason}.`;
  }

  /** For a file that had to be read. */
  toDiagnostic(): Diagnostic {
    const range = rangeOfFile(this.path);
    if (this.isWithheld) {
      const advice =
        "A pull request could point there to get at secrets, so what it holds is missing from this answer.";
      return diagnostic("withheld-file", range, `${this.message} ${advice}`);
    }
    if (this.code !== "EFBIG") return diagnostic("unreadable-file", range, this.message);
    return diagnostic(
      "file-too-large",
      range,
      `tftree reads files of up to ${MAX_FILE_BYTES / 2 ** 20} MiB. Split this one.`,
    );
  }
}

// It keeps a byte order mark, so that offsets and bytes agree with the file.
const lenientDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

function attempt<T>(path: string, read: () => T): T | FileProblem {
  try {
    return read();
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    if (code === undefined) throw thrown;
    return new FileProblem(path, code);
  }
}

/** Reads and writes a file system without throwing, and remembers each result until what it was made from changes. */
export class Files {
  readonly #memo = new Memo();
  readonly #saved: FileSystem;
  readonly #withUnsaved: MemoryFileSystem;
  /** The folders that a listing has shown to be real paths, which spares a look-up of each. */
  readonly #realFolders = new Set<string>();
  /** @internal Once a root lies in a Git repository, the files outside any repository are not quoted. */
  hasRootInGit = false;
  #parsed = new Map<string, { readonly source: Source; readonly result: unknown }>();

  /** `isDownloaded` tells the files of modules in the cache, and in `TF_DATA_DIR`. */
  constructor(
    fileSystem: FileSystem,
    readonly isDownloaded: (path: string) => boolean = () => false,
  ) {
    this.#saved = fileSystem;
    this.#withUnsaved = new MemoryFileSystem({}, fileSystem);
  }

  /** The file system as it is read: with unsaved text. To write, use `write`. */
  get fileSystem(): FileSystem {
    return this.#withUnsaved;
  }

  /** Whether these are the real files, which other programs see too. */
  get isOnDisk(): boolean {
    return this.#saved === diskFileSystem;
  }

  /**
   * Works a result out once, and again after a change to anything that `compute` read through this object.
   * `isOutdatedBy` is for a result that also read something in another way.
   */
  remember<T>(key: string, compute: () => T, isOutdatedBy?: (changedPath: string, value: T) => boolean): T {
    return this.#memo.get(key, compute, isOutdatedBy && { path: undefined, isOutdatedBy });
  }

  /** Drops a remembered result, and all that were made from it. */
  forget(key: string): void {
    this.#memo.forget(key);
  }

  /** Lets `parsed` use the results of another file system's reader, and the other way round. */
  shareParsed(other: Files): void {
    this.#parsed = other.#parsed;
  }

  /** What `parse` makes of a file. If the file had the same text when it was last parsed, it is not parsed again. */
  parsed<T>(key: string, source: Source, parse: () => T): T {
    const earlier = this.#parsed.get(key);
    if (earlier?.source.text === source.text && source.wellEncoded) return earlier.result as T;
    const result = parse();
    if (source.wellEncoded) this.#parsed.set(key, { source, result });
    return result;
  }

  /** Says that a file or folder was changed, added or removed. */
  invalidate(path: string): void {
    this.#realFolders.clear();
    const entry = join(this.physicalPath(dirname(path)), basename(path));
    this.#memo.invalidate(entry);
    const target = this.physicalPath(entry);
    if (target !== entry) this.#memo.invalidate(target);
  }

  /** Uses `text` in place of a file's content. Undefined goes back to the file. */
  setText(path: string, text: string | undefined): void {
    const physical = this.physicalPath(path);
    this.#realFolders.clear();
    this.#withUnsaved.write(physical, text);
    this.#memo.invalidate(physical);
  }

  /**
   * Replaces or makes a file in the file system itself, whole or not at all. Undefined removes it. A link is replaced.
   */
  write(path: string, text: string | undefined): FileProblem | undefined {
    const saved = this.#saved;
    const problem = attempt(path, () => {
      if (!saved.writeFile) throw fileError("EROFS", path);
      saved.writeFile(join(this.physicalPath(dirname(path)), basename(path)), text);
    });
    this.invalidate(path);
    return problem ?? undefined;
  }

  /** The path with its links resolved, as far as it exists. */
  physicalPath(path: string): string {
    const real = this.realPath(path);
    if (typeof real === "string") return real;
    return dirname(path) === path ? path : join(this.physicalPath(dirname(path)), basename(path));
  }

  /** The names of the files in a folder, given by its real path. */
  namesIn(folder: string): string[] {
    return this.listOrEmpty(folder)
      .filter(({ kind }) => kind !== "directory")
      .map(({ name }) => name);
  }

  /** The entries of a folder, given by its real path, in name order. */
  list(folder: string): readonly DirectoryEntry[] | FileProblem {
    const read = (): readonly DirectoryEntry[] =>
      this.fileSystem.readDirectory(folder).toSorted((a, b) => compareText(a.name, b.name));
    // Reading a large folder again for each change far below it would make many changes take quadratic time.
    const isUntouchedBy = (changed: string, entries: readonly DirectoryEntry[]): boolean => {
      const [child = "", ...deeper] = isWithin(changed, folder) ? relative(folder, changed).split(sep) : [];
      const wasFolder = deeper.length > 0 && entries.some(({ name, kind }) => name === child && kind === "directory");
      return wasFolder && attempt(folder, () => this.fileSystem.kind(join(folder, child))) === "directory";
    };
    return this.watched("list", folder, read, isUntouchedBy);
  }

  /** @internal Says that a listing of a real folder has this plain folder in it. */
  noteRealFolder(path: string): void {
    this.#realFolders.add(path);
  }

  /** Like `list`, where a folder that cannot be listed may count as empty. */
  listOrEmpty(folder: string): readonly DirectoryEntry[] {
    const entries = this.list(folder);
    return entries instanceof FileProblem ? [] : entries;
  }

  realPath(path: string): string | FileProblem {
    const read = (): string | FileProblem => attempt(path, () => this.fileSystem.realPath(path));
    const watch = {
      path: path as string | undefined,
      isOutdatedBy(changed: string, real: string | FileProblem): boolean {
        const isNear = isWithin(changed, path) || isWithin(path, changed);
        // What is missing may have become a link that leads nowhere yet.
        return (isNear && real instanceof FileProblem) || !isSame(read(), real);
      },
    };
    const resolveLinks = (): string | FileProblem => {
      if (this.#realFolders.has(path)) return path;
      const isMissing = this.#withUnsaved.isSurelyMissing(path);
      const real = isMissing ? new FileProblem(path, "ENOENT") : read();
      // A link can lead anywhere, so its answer is checked again after every change.
      if (real instanceof FileProblem ? this.endsAtLink(path, isMissing) : real !== path) watch.path = undefined;
      return real;
    };
    return this.#memo.get(`real:${path}`, resolveLinks, watch);
  }

  /**
   * For a path that cannot be resolved. If its folder cannot be either, the folder's own answer is what changes first.
   */
  private endsAtLink(path: string, isMissing: boolean): boolean {
    const folder = dirname(path);
    const real = folder === path ? folder : this.realPath(folder);
    if (real instanceof FileProblem) return false;
    if (real !== folder) return true;
    return !isMissing && typeof attempt(path, () => this.#withUnsaved.readLink(path)) === "string";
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
    const withheld = realPath === path ? undefined : withholdsLink(this, path, realPath);
    if (withheld) return withheld;
    this.#memo.get(`bytes:${realPath}`, nothing, {
      path: realPath,
      isOutdatedBy: (changed) => isWithin(realPath, changed),
    });
    return attempt(path, () => this.fileSystem.readFile(realPath, maxBytes));
  }

  /** A text file. The lines of a `confidential` one are never printed, nor those of one that Git does not track. */
  source(path: string, confidential = false, realPath = this.realPath(path)): Source | FileProblem {
    if (realPath instanceof FileProblem) return realPath;
    const bytes = this.bytes(path, realPath);
    if (bytes instanceof FileProblem) return bytes;
    const text = lenientDecoder.decode(bytes);
    return new Source(path, text, {
      // Only a text with the replacement character can have come from bytes that are not UTF-8.
      wellEncoded: !text.includes("\ufffd") || isUtf8(bytes),
      confidential: confidential || this.#untrackedTest(path, realPath),
    });
  }

  /** For a file of settings that need not exist. */
  textOrEmpty(path: string): string {
    const real = this.realPath(path);
    const bytes = real instanceof FileProblem ? real : this.bytes(real, real);
    return bytes instanceof FileProblem ? "" : new TextDecoder().decode(bytes);
  }

  /** Git is asked only when a file is about to be quoted. A method of its own keeps the file's bytes out of the closure. */
  #untrackedTest(path: string, realPath: string): () => boolean {
    return () => !isQuotable(this, path, realPath);
  }

  /** Remembers an answer until a change at, above or below its path makes it come out differently. */
  private watched<T>(
    operation: string,
    path: string,
    read: () => T,
    isUntouchedBy?: (changedPath: string, value: T) => boolean,
  ): T | FileProblem {
    const isOutdatedBy = (changed: string, value: T | FileProblem): boolean => {
      if (!(value instanceof FileProblem) && isUntouchedBy?.(changed, value)) return false;
      return !isSame(attempt(path, read), value);
    };
    return this.#memo.get(`${operation}:${path}`, () => attempt(path, read), { path, isOutdatedBy });
  }
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function nothing(): void {}

/** How a file starts in a checkout that git-crypt has not unlocked. */
const HEADER = "\0GITCRYPT\0";

/** Why a function cannot read such a file. */
export const ENCRYPTED: Refusal = { refused: "git-crypt has encrypted the file" };

export function isEncrypted(content: Source | Uint8Array): boolean {
  const text = "text" in content ? content.text : String.fromCharCode(...content.subarray(0, HEADER.length));
  return text.startsWith(HEADER);
}

/** Such a file is normal where the keys are not needed, so this is only a warning. */
export function encryptedFile(filename: string): Diagnostic {
  const detail = "git-crypt has encrypted it, so what it holds is unknown. If that matters, unlock the repository.";
  return diagnostic("encrypted-file", rangeOfFile(filename), detail);
}
