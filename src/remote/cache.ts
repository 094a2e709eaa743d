import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { homeDirectory } from "../load/engine/cli-config.js";
import { isSystemError } from "./failure.js";
import type { DownloadOptions, HttpClient } from "./registry/http.js";
import type { NetworkOptions } from "./registry/options.js";

/** A release that lays the cache out differently takes another name, so that releases can share a machine. */
const CACHE_FORMAT = "v1";
/** CI often keeps the cache inside the checkout. `-r` skips this name, and so never takes a package for a root. */
const PACKAGES_FOLDER = ".terraform";
const SCRATCH_PREFIX = ".tftree-scratch-";
const ABANDONED_MILLISECONDS = 24 * 60 * 60 * 1000;

/** The versioned folder of the user's cache, which may not exist yet. Undefined for a user with no home. */
export function cacheDirectory({ cacheDirectory: given, env = process.env }: NetworkOptions): string | undefined {
  const named = given || env.TFTREE_CACHE_DIR;
  if (named) return resolve(named, CACHE_FORMAT);
  const home = homeDirectory(env);
  const usual = home && join(home, process.platform === "darwin" ? "Library/Caches" : ".cache");
  const base = env.XDG_CACHE_HOME || (process.platform === "win32" ? env.LOCALAPPDATA : usual);
  return base ? resolve(base, "tftree", CACHE_FORMAT) : undefined;
}

export function removeTree(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

/** A new private folder in `parent`. It clears those that killed runs have left there. */
function makeScratch(parent: string): string {
  for (const name of readdirSync(parent)) {
    const stats = name.startsWith(SCRATCH_PREFIX) && lstatSync(join(parent, name), { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_MILLISECONDS) removeTree(join(parent, name));
  }
  return mkdtempSync(join(parent, SCRATCH_PREFIX));
}

/** Gives `work` a private folder in `parent`, from which it renames what is finished into place. The rest is removed. */
export function withScratch<T>(parent: string, work: (scratch: string) => T): T {
  mkdirSync(parent, { recursive: true });
  const scratch = makeScratch(parent);
  try {
    return work(scratch);
  } finally {
    removeTree(scratch);
  }
}

/** Makes a folder or a link beside `target`, and then swaps it in, so that nobody sees half a package. */
export function putInPlace(target: string, make: (path: string) => void): void {
  withScratch(dirname(target), (scratch) => {
    make(join(scratch, "new"));
    if (lstatSync(target, { throwIfNoEntry: false })) renameSync(target, join(scratch, "old"));
    renameSync(join(scratch, "new"), target);
  });
}

/** Real paths. */
interface CacheFolders {
  readonly writable: string;
  readonly readOnly: string | undefined;
  readonly scratch: string;
}

function openCache(options: NetworkOptions): CacheFolders {
  const versioned = cacheDirectory(options);
  const wanted = versioned && join(versioned, PACKAGES_FOLDER);
  try {
    if (wanted) {
      // Packages of private registries are kept here.
      mkdirSync(wanted, { recursive: true, mode: 0o700 });
      const writable = realpathSync.native(wanted);
      return { writable, readOnly: undefined, scratch: makeScratch(writable) };
    }
  } catch (thrown) {
    if (!isSystemError(thrown)) throw thrown;
  }
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "tftree-")));
  return {
    writable: scratch,
    readOnly: wanted && existsSync(wanted) ? realpathSync.native(wanted) : undefined,
    scratch,
  };
}

/**
 * The user's cache for the length of one run, where all downloads are staged. If it cannot be written, a temporary folder
 * takes what is new. A run that has nothing to fetch leaves it alone.
 */
export class Cache {
  private opened: CacheFolders | undefined;
  private count = 0;

  constructor(private readonly options: NetworkOptions) {}

  private get folders(): CacheFolders {
    this.opened ??= openCache(this.options);
    return this.opened;
  }

  pathToWrite(...names: string[]): string {
    return join(this.folders.writable, ...names);
  }

  pathToRead(...names: string[]): string {
    const [path, { readOnly }] = [this.pathToWrite(...names), this.folders];
    return readOnly && !existsSync(path) ? join(readOnly, ...names) : path;
  }

  /** An unused path on the cache's own disk. What is put there goes with `close`. */
  temporaryPath(): string {
    return join(this.folders.scratch, String(this.count++));
  }

  /** Downloads to a temporary file, which lasts while `use` does. `digest` is in hex. */
  async download<T>(
    http: HttpClient,
    url: URL,
    options: DownloadOptions,
    use: (file: string, digest: string) => Promise<T>,
  ): Promise<T> {
    const file = this.temporaryPath();
    try {
      return await use(file, await http.download(url, file, options));
    } finally {
      removeTree(file);
    }
  }

  close(): void {
    if (this.opened) removeTree(this.opened.scratch);
  }
}
