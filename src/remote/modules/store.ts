import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { byKey, memoize } from "../../util/memoize.js";
import { childPath } from "../../util/paths.js";
import type { PackageLimits } from "../archives/unpacker.js";
import type { Cache } from "../cache.js";
import { type Package, type PackageEntry, surveyPackage } from "./package.js";

/** Writes a package into a folder that does not exist yet. */
type Fill = (directory: string) => Promise<void>;

/** A name for the cache. It is a hash, so that no part of an address is stored. */
export function cacheName(...parts: readonly (string | undefined)[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);
}

/** Undefined for a file that is missing or damaged. */
export function readJson(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}

/**
 * The module packages in the cache:
 * - `modules/ID/files/` is a commit or an unpacked archive, and `modules/ID/entries.json` lists it
 * - `modules/ID/dropped.json` lists the stray links that it came with, if it had any
 * - `aliases/NAME.json` says which of them a registry version, a tag or a checksum stands for
 *
 * Each appears in one rename and never changes, so readers need no lock.
 */
export class PackageStore {
  private readonly obtained = memoize(byKey<Promise<Package>>);
  private readonly found = new Map<string, Package>();

  constructor(
    readonly cache: Cache,
    readonly limits: PackageLimits,
  ) {}

  /** A package that has lost or changed files, for example to a cleaner of old files, counts as missing. */
  find(id: string): Package | undefined {
    const known = this.found.get(id);
    if (known) return known;
    const directory = join(this.cache.pathToRead("modules", id), "files");
    const entries = readJson(join(directory, "../entries.json")) as PackageEntry[] | undefined;
    const isIntact = ({ path, size }: PackageEntry): boolean => {
      const stats = lstatSync(childPath(directory, path), { throwIfNoEntry: false });
      return stats !== undefined && (size === undefined || stats.size === size);
    };
    if (!Array.isArray(entries) || !entries.every(isIntact) || !existsSync(directory)) return undefined;
    const droppedLinks = (readJson(join(directory, "../dropped.json")) ?? []) as string[];
    this.found.set(id, { directory, entries, droppedLinks, id, downloaded: false });
    return this.found.get(id);
  }

  /** The package from the cache, where `fill` puts it if need be. */
  obtain(id: string, fill: Fill): Promise<Package> {
    return this.obtained(id, async () => this.find(id) ?? this.keep(id, await this.fetchUncached(fill)));
  }

  /** A package that lasts until `close`. */
  async fetchUncached(fill: Fill): Promise<Package> {
    const directory = join(this.cache.temporaryPath(), "files");
    mkdirSync(dirname(directory));
    await fill(directory);
    return { directory, ...surveyPackage(directory, this.limits), downloaded: true };
  }

  /** Moves a package of `fetchUncached` into the cache. */
  keep(id: string, fetched: Package): Package {
    const staged = dirname(fetched.directory);
    const place = this.cache.pathToWrite("modules", id);
    writeFileSync(join(staged, "entries.json"), JSON.stringify(fetched.entries));
    const { droppedLinks } = fetched;
    if (droppedLinks.length > 0) writeFileSync(join(staged, "dropped.json"), JSON.stringify(droppedLinks));
    mkdirSync(dirname(place), { recursive: true });
    let kept: Package = { ...fetched, id, directory: join(place, "files") };
    try {
      if (existsSync(place) && !this.find(id)) renameSync(place, this.cache.temporaryPath());
      renameSync(staged, place);
    } catch (thrown) {
      // Another run may have been quicker.
      const theirs = this.find(id);
      if (!theirs) throw thrown;
      kept = { ...theirs, downloaded: true };
    }
    this.found.set(id, kept);
    return kept;
  }

  readAlias(name: string): unknown {
    return readJson(this.cache.pathToRead("aliases", `${name}.json`));
  }

  writeAlias(name: string, value: unknown): void {
    const [temporary, path] = [this.cache.temporaryPath(), this.cache.pathToWrite("aliases", `${name}.json`)];
    writeFileSync(temporary, JSON.stringify(value));
    mkdirSync(dirname(path), { recursive: true });
    renameSync(temporary, path);
  }

  /** The names of the aliases in a folder of them. */
  listAliases(folder: string): string[] {
    const path = this.cache.pathToRead("aliases", folder);
    return existsSync(path) ? readdirSync(path).map((name) => name.replace(/\.json$/, "")) : [];
  }
}
