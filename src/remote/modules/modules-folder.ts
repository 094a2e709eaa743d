import { lstatSync, renameSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { isLocalSource } from "../../addresses/source-text.js";
import {
  currentManifest,
  formatManifest,
  type Manifest,
  type ManifestRecord,
  manifestPath,
} from "../../load/modules/manifest.js";
import type { Root } from "../../load/root.js";
import { whileLocked } from "../../util/mutex.js";
import { displayPath, isWithin, withSlashes } from "../../util/paths.js";
import { withScratch } from "../cache.js";
import { field, listAt } from "../registry/documents.js";
import { copyPackage } from "./package.js";
import { type InstallStep, packageFolder, withoutRecordsBelowChanges } from "./resolve.js";
import { readJson } from "./store.js";

/** In `.terraform/modules`. It lists the folders that tftree made there, so that it never replaces anyone else's. */
const LEDGER_NAME = ".tftree.json";
const LEDGER_FORMAT = 1;

/** A folder's name, and its `folderIdentity`. */
type LedgerEntry = [name: string, identity: string];

/** Tells a folder from a later one of the same name. A rename does not change it. */
export function folderIdentity(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && `${stats.ino}-${stats.birthtimeMs}`;
}

/** The entries of a folder's ledger that still hold. */
function readLedger(modules: string): LedgerEntry[] {
  const ledger = readJson(join(modules, LEDGER_NAME));
  if (field(ledger, "format_version") !== LEDGER_FORMAT) return [];
  const holds = (entry: unknown): entry is LedgerEntry =>
    Array.isArray(entry) &&
    typeof entry[1] === "string" &&
    folderIdentity(join(modules, String(entry[0]))) === entry[1];
  return listAt(ledger, "folders").filter(holds);
}

function formatLedger(folders: readonly LedgerEntry[]): string {
  return JSON.stringify({ format_version: LEDGER_FORMAT, folders });
}

function isTwinOfAny(name: string, others: Iterable<string>): boolean {
  return [...others].some((other) => other !== name && other.toLowerCase() === name.toLowerCase());
}

/** The key itself, as with the engines, unless something else has that name. No key has a "~". */
function firstFreeName(key: string, isFree: (name: string) => boolean): string {
  for (let count = 1; ; count++) {
    const name = count === 1 ? key : `${key}~${count}`;
    if (isFree(name)) return name;
  }
}

/**
 * A root's `.terraform/modules`. Whenever a run stops, each record of its manifest names a whole package. A folder is
 * replaced only if an installer made it: the manifest says so or, for one that has lost its record, the ledger does.
 */
export class ModulesFolder {
  readonly path: string;
  private readonly manifestFile: string;
  /** By key: the folders that `install` has filled. */
  private readonly folders = new Map<string, string>();
  private readonly taken = new Set<string>();

  constructor(private readonly root: Root) {
    this.manifestFile = manifestPath(root.dataDirectory);
    this.path = dirname(this.manifestFile);
  }

  /** The name of the folder that `install` gave to a package. */
  folderOf(key: string): string {
    return this.folders.get(key) ?? key;
  }

  /** Whether a package had to go beside something that no installer made. */
  wasTaken(key: string): boolean {
    return this.taken.has(key);
  }

  /** Where a path of a step's package is once that is installed. */
  installedPath({ enclosing }: InstallStep, path: string): string {
    if (!enclosing?.fetched) return path;
    return join(this.path, this.folderOf(enclosing.key), relative(enclosing.directory, path));
  }

  /** Carries out steps that were worked out from `manifest`. Gives false, and changes nothing, if that is out of date. */
  install(steps: readonly InstallStep[], manifest: Manifest): boolean {
    return withScratch(this.path, (scratch) => {
      const staged = new Map<string, string>();
      for (const { key, enclosing } of steps) {
        if (!enclosing?.fetched || enclosing.key !== key) continue;
        const copy = join(scratch, String(staged.size));
        copyPackage(enclosing.fetched, copy);
        staged.set(key, copy);
      }
      return whileLocked(this.path, () => {
        if (formatManifest(currentManifest(this.root)) !== formatManifest(manifest)) return false;
        this.swap(steps, manifest, staged, scratch);
        return true;
      });
    });
  }

  /** All that needs space is written first, so that a full disk changes nothing. Only renames follow. */
  private swap(
    steps: readonly InstallStep[],
    before: Manifest,
    staged: ReadonlyMap<string, string>,
    scratch: string,
  ): void {
    const owned = this.ownedFolders(before);
    const renames: [from: string, to: string][] = [];
    const stage = (text: string, to: string): void => {
      const from = join(scratch, `file-${renames.length}`);
      writeFileSync(from, text);
      renames.push([from, to]);
    };
    const placeOf = (record: ManifestRecord): string | undefined =>
      packageFolder(this.root.directory, this.path, record);
    // Another installer may have let several calls share one folder.
    const inUse = new Set(steps.map(({ kept }) => kept && placeOf(kept)));
    this.chooseFolders([...staged.keys()], owned, inUse);
    const replaced = new Set<string | undefined>([...this.folders.values()].filter((name) => owned.has(name)));
    // Until it has been moved, the ledger must know an old folder as well as the new one.
    const folders = [...owned];
    for (const [key, copy] of staged) folders.push([this.folderOf(key), folderIdentity(copy) as string]);
    const remaining = new Map([...before].filter(([, record]) => !replaced.has(placeOf(record))));
    if (remaining.size < before.size) stage(formatManifest(remaining), this.manifestFile);
    if (staged.size > 0) stage(formatLedger(folders), join(this.path, LEDGER_NAME));
    for (const [key, copy] of staged) {
      const place = join(this.path, this.folderOf(key));
      if (replaced.has(this.folderOf(key))) renames.push([place, `${copy}-old`]);
      renames.push([copy, place]);
    }
    stage(formatManifest(this.recordsAfter(steps, remaining)), this.manifestFile);
    for (const [from, to] of renames) renameSync(from, to);
  }

  private chooseFolders(
    keys: readonly string[],
    owned: ReadonlyMap<string, string>,
    inUse: ReadonlySet<string | undefined>,
  ): void {
    const isFree = (name: string): boolean => {
      const path = join(this.path, name);
      return owned.has(name) ? !inUse.has(name) : !folderIdentity(path) && path !== this.manifestFile;
    };
    // The calls "A" and "a" would share a folder on a disk that ignores case.
    const chosen = new Set<string>();
    this.folders.clear();
    for (const key of keys) {
      const name = firstFreeName(key, (candidate) => isFree(candidate) && !chosen.has(candidate.toLowerCase()));
      chosen.add(name.toLowerCase());
      this.folders.set(key, name);
      if (!isFree(key) && !isTwinOfAny(key, owned.keys())) this.taken.add(key);
    }
  }

  /** The identity, by name, of each folder that is here and that an installer made. */
  private ownedFolders(manifest: Manifest): Map<string, string> {
    const owned = new Map(readLedger(this.path));
    for (const record of manifest.values()) {
      const name = isLocalSource(record.Source) ? undefined : packageFolder(this.root.directory, this.path, record);
      const identity = name?.replace(/~\d+$/, "") === record.Key && folderIdentity(join(this.path, name));
      if (identity) owned.set(name as string, identity);
    }
    return owned;
  }

  /** Records of calls that are gone stay, as with the engines, unless they lie below one that has changed. */
  private recordsAfter(steps: readonly InstallStep[], before: Manifest): Manifest {
    const records = new Map(withoutRecordsBelowChanges(before, steps));
    records.set("", { Key: "", Source: "", Dir: "." });
    for (const step of steps) records.set(step.key, step.kept ?? this.recordOf(step));
    return records;
  }

  private recordOf(step: InstallStep): ManifestRecord {
    const path = this.installedPath(step, step.directory);
    const staysAbsolute = isAbsolute(this.root.loader.env.TF_DATA_DIR ?? "") && isWithin(path, this.path);
    const Dir = staysAbsolute ? withSlashes(path) : displayPath(path, this.root.directory);
    return { Key: step.key, Source: step.source.normalized, Version: step.version, Dir };
  }
}
