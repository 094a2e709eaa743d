import { basename, dirname, extname } from "node:path";
import { addToSet } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import { childPath, isWithin } from "../../util/paths.js";
import {
  type DirectoryEntry,
  diskFileSystem,
  type EntryKind,
  type FileSystem,
  fileError,
} from "../files/file-system.js";
import { type FormerEntry, readObjects } from "./diff.js";
import { followLinks, MAX_LINKS_IN_PATH } from "./routes.js";

type KindsByName = ReadonlyMap<string, DirectoryEntry["kind"]>;

/**
 * A working tree as it was at a commit. Only what differs comes from Git. All else comes from the disk, which is faster,
 * and shows both sides of a change the same installed modules, ignored files and decrypted secrets.
 */
export class GitFileSystem implements FileSystem {
  /** By folder: the names in it that differ, or have a difference below them. */
  private readonly touched = new Map<string, Set<string>>();
  private readonly listing = memoize((folder: string) => this.list(folder));
  private readonly realOutside = memoize((path: string) => diskFileSystem.realPath(path));
  readonly realPath = memoize((path: string) => this.follow(path));
  private readonly contents = new Map<string, Uint8Array>();
  private readonly batches = new Set<string>();

  constructor(
    private readonly top: string,
    private readonly former: ReadonlyMap<string, FormerEntry>,
  ) {
    for (const changed of former.keys()) {
      for (let path = changed; path !== top; path = dirname(path)) {
        addToSet(this.touched, dirname(path), basename(path));
      }
    }
  }

  readDirectory(path: string): readonly DirectoryEntry[] {
    const real = this.realPath(path);
    if (!this.isInside(real) && real !== this.top) return diskFileSystem.readDirectory(real);
    if (this.kind(real) !== "directory") throw fileError("ENOTDIR", path);
    return Array.from(this.listing(real), ([name, kind]) => ({ name, kind }));
  }

  readFile(path: string, maxBytes: number): Uint8Array {
    const real = this.realPath(path);
    if (this.kind(real) === "directory") throw fileError("EISDIR", path);
    const entry = this.former.get(real);
    if (!entry) return diskFileSystem.readFile(real, maxBytes);
    const bytes = this.contentOf(real, entry);
    if (bytes.length > maxBytes) throw fileError("EFBIG", path);
    return bytes;
  }

  kind(path: string): EntryKind {
    const real = this.realPath(path);
    const kind = this.isInside(real) ? this.ownKind(real) : diskFileSystem.kind(real);
    return kind === "link" ? "other" : kind;
  }

  readLink(path: string): string {
    const link = childPath(this.realPath(dirname(path)), basename(path));
    if (this.isInside(link) && this.ownKind(link) !== "link") throw fileError("EINVAL", path);
    const entry = this.former.get(link);
    if (entry) return new TextDecoder().decode(this.contentOf(link, entry));
    return diskFileSystem.readLink?.(link) ?? link;
  }

  private isInside(path: string): boolean {
    return path !== this.top && isWithin(path, this.top);
  }

  /** Resolves symlinks as they were at the commit. */
  private follow(path: string): string {
    return followLinks(path, (entry, linkCount, isLast) => {
      if (!this.isInside(entry)) return this.realOutside(entry);
      const kind = this.ownKind(entry);
      if (kind === "link" && linkCount >= MAX_LINKS_IN_PATH) throw fileError("ELOOP", path);
      if (kind === "link") return { target: this.readLink(entry) };
      if (kind !== "directory" && !isLast) throw fileError("ENOTDIR", path);
      return entry;
    }).end;
  }

  /** Of a path whose folder has no link in it. */
  private ownKind(path: string): DirectoryEntry["kind"] {
    const kind = this.listing(dirname(path)).get(basename(path));
    if (!kind) throw fileError("ENOENT", path);
    return kind;
  }

  private list(folder: string): KindsByName {
    // The files of such a submodule are in a repository that is not here.
    if (this.former.get(folder)?.kind === "submodule") throw fileError("EIO", folder);
    const touched = this.touched.get(folder);
    const present = !touched || isPlainFolder(folder) ? diskFileSystem.readDirectory(folder) : [];
    const listing = new Map(present.map(({ name, kind }) => [name, kind]));
    for (const name of touched ?? []) {
      const kind = this.formerKind(childPath(folder, name));
      if (kind) listing.set(name, kind);
      else listing.delete(name);
    }

    return listing;
  }

  private formerKind(path: string): DirectoryEntry["kind"] | undefined {
    const kind = this.former.get(path)?.kind;
    if (kind === "file" || kind === "link") return kind;
    // Git has no empty folders.
    return kind === "submodule" || (this.touched.has(path) && this.listing(path).size > 0) ? "directory" : undefined;
  }

  /** Fetches all changed files with this extension in one run of Git: other .tf files will be needed, but no large assets. */
  private contentOf(path: string, { object, repository }: FormerEntry): Uint8Array {
    const extension = extname(path);
    const batch = `${repository}\0${extension}`;
    if (!this.batches.has(batch)) {
      this.batches.add(batch);
      const objects = [...this.former]
        .filter(([other, entry]) => entry.repository === repository && extname(other) === extension)
        .flatMap(([, entry]) => (entry.kind === "file" || entry.kind === "link" ? entry.object : []));
      for (const [id, bytes] of readObjects(repository, objects)) this.contents.set(id, bytes);
    }
    const bytes = this.contents.get(object);
    if (!bytes) throw fileError("EIO", path);
    return bytes;
  }
}

/** Whether the disk has a folder here that no link leads to. */
function isPlainFolder(path: string): boolean {
  try {
    return diskFileSystem.realPath(path) === path && diskFileSystem.kind(path) === "directory";
  } catch {
    return false;
  }
}
