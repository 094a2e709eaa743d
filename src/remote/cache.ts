import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { homeDirectory } from "../load/cli-config.js";
import { isSystemError } from "./failure.js";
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

/** A new private folder in `parent`, from which finished work is renamed into place. Clears what killed runs left. */
export function makeScratch(parent: string): string {
  for (const name of readdirSync(parent)) {
    const stats = name.startsWith(SCRATCH_PREFIX) && lstatSync(join(parent, name), { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_MILLISECONDS) removeTree(join(parent, name));
  }
  return mkdtempSync(join(parent, SCRATCH_PREFIX));
}

/** The user's cache for the length of one run. Where it cannot be written, a temporary folder takes what is new. */
export class Cache {
  /** The real path to write to. */
  readonly directory: string;
  private readonly readOnly: string | undefined;
  private readonly scratch: string;
  private count = 0;

  constructor(options: NetworkOptions) {
    const versioned = cacheDirectory(options);
    const wanted = versioned && join(versioned, PACKAGES_FOLDER);
    let scratch: string | undefined;
    try {
      // Packages of private registries are kept here.
      if (wanted) mkdirSync(wanted, { recursive: true, mode: 0o700 });
      scratch = wanted && makeScratch(wanted);
    } catch (thrown) {
      if (!isSystemError(thrown)) throw thrown;
    }
    this.scratch = realpathSync.native(scratch ?? mkdtempSync(join(tmpdir(), "tftree-")));
    this.directory = wanted && scratch ? realpathSync.native(wanted) : this.scratch;
    this.readOnly = wanted && !scratch && existsSync(wanted) ? realpathSync.native(wanted) : undefined;
  }

  pathToRead(...names: string[]): string {
    const path = join(this.directory, ...names);
    return this.readOnly && !existsSync(path) ? join(this.readOnly, ...names) : path;
  }

  /** A path that nothing has, on the cache's own disk. What is there goes with `close`. */
  temporaryPath(): string {
    return join(this.scratch, String(this.count++));
  }

  close(): void {
    removeTree(this.scratch);
  }
}
