import { basename, dirname, join, resolve } from "node:path";
import type { FileStatus } from "../../util/write-whole.js";
import { type DirectoryEntry, type EntryKind, type FileSystem, fileError } from "./file-system.js";

/** Files held in memory: a whole tree or, over a `base`, the unsaved buffers of an editor. */
export class MemoryFileSystem implements FileSystem {
  private readonly files = new Map<string, Uint8Array>();
  private readonly folders = new Map<string, Set<string>>();

  /** Relative paths are resolved against the working directory. */
  constructor(
    files: Readonly<Record<string, string | Uint8Array>> = {},
    private readonly base?: FileSystem,
  ) {
    for (const [path, content] of Object.entries(files)) this.write(path, content);
  }

  /** Sets a file's content or, given undefined, forgets the file. */
  write(path: string, content: string | Uint8Array | undefined): void {
    const file = resolve(path);
    if (content === undefined) this.files.delete(file);
    else this.files.set(file, typeof content === "string" ? new TextEncoder().encode(content) : content);
    for (let child = file; dirname(child) !== child; child = dirname(child)) {
      const names = this.folders.get(dirname(child)) ?? new Set();
      if (this.holds(child)) names.add(basename(child));
      else names.delete(basename(child));
      if (names.size > 0) this.folders.set(dirname(child), names);
      else this.folders.delete(dirname(child));
    }
  }

  /** As `write`: it changes what is in memory, and never the `base`. */
  writeFile(path: string, text: string | undefined): void {
    this.write(path, text);
  }

  isSurelyMissing(path: string): boolean {
    // A link on disk may lead to a file that exists only in memory.
    return this.files.size === 0 && (this.base?.isSurelyMissing?.(path) ?? false);
  }

  fileStatus(path: string): FileStatus {
    const status = this.holds(path) ? undefined : this.base?.fileStatus?.(path);
    return status ?? { readOnly: false, hardLinkId: undefined };
  }

  readDirectory(path: string): readonly DirectoryEntry[] {
    const names = this.folders.get(path);
    if (!names) return this.below(path).readDirectory(path);
    const entries = new Map<string, DirectoryEntry>();
    try {
      for (const entry of this.base?.readDirectory(path) ?? []) entries.set(entry.name, entry);
    } catch {
      // The folder exists only in memory.
    }
    for (const name of names) entries.set(name, { name, kind: this.kind(join(path, name)) });
    return [...entries.values()];
  }

  readFile(path: string, maxBytes: number): Uint8Array {
    const bytes = this.files.get(path);
    if (bytes && bytes.length > maxBytes) throw fileError("EFBIG", path);
    return bytes ?? this.below(path).readFile(path, maxBytes);
  }

  realPath(path: string): string {
    if (this.holds(path)) return path;
    try {
      return this.below(path).realPath(path);
    } catch (thrown) {
      // A link on disk may lead to a file that exists only in memory.
      const { code } = thrown as NodeJS.ErrnoException;
      if (code !== "ENOENT" || !this.base?.readLink || this.files.size === 0) throw thrown;
      const folder = this.realPath(dirname(path));
      const physical = join(folder, basename(path));
      return this.holds(physical) ? physical : this.realPath(resolve(folder, this.base.readLink(physical)));
    }
  }

  readLink(path: string): string {
    if (this.holds(path)) throw fileError("EINVAL", path);
    const base = this.below(path);
    return base.readLink?.(path) ?? base.realPath(path);
  }

  kind(path: string): EntryKind {
    return this.files.has(path) ? "file" : this.folders.has(path) ? "directory" : this.below(path).kind(path);
  }

  private holds(path: string): boolean {
    return this.files.has(path) || this.folders.has(path);
  }

  private below(path: string): FileSystem {
    if (this.holds(path)) throw fileError(this.files.has(path) ? "ENOTDIR" : "EISDIR", path);
    if (!this.base) throw fileError("ENOENT", path);
    return this.base;
  }
}
