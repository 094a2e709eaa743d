import { lstatSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { isLocalSource } from "../../addresses/local-source.js";
import { formatManifest, type Manifest, type ManifestRecord, manifestPath, readManifest } from "../../load/manifest.js";
import type { Environment } from "../../util/environment.js";
import { displayPath, isWithin } from "../../util/paths.js";
import { makeScratch, removeTree } from "../cache.js";
import { diskFiles } from "../disk.js";
import { whileLocked } from "../mutex.js";
import { field, listAt } from "../registry/json.js";
import { copyPackage } from "./package.js";
import { packageFolder, type Step, withoutRecordsBelowChanges } from "./steps.js";
import { readJson } from "./store.js";

const LEDGER = ".tftree.json";
const LEDGER_FORMAT = 1;

/** Tells a folder from a later one of the same name. A rename does not change it. */
function identityOf(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && `${stats.ino}-${stats.birthtimeMs}`;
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

  constructor(
    private readonly root: string,
    private readonly env: Environment,
  ) {
    this.manifestFile = manifestPath(root, env);
    this.path = dirname(this.manifestFile);
  }

  /** As it is on disk now. A damaged one lists nothing. */
  readManifest(): Manifest {
    return readManifest(diskFiles(), this.manifestFile).manifest;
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
  installedPath({ enclosing }: Step, path: string): string {
    if (!enclosing?.fetched) return path;
    return join(this.path, this.folderOf(enclosing.key), relative(enclosing.directory, path));
  }

  /** Carries out steps that were worked out from `manifest`. Gives false, and changes nothing, if that is out of date. */
  async install(steps: readonly Step[], manifest: Manifest): Promise<boolean> {
    mkdirSync(this.path, { recursive: true });
    const scratch = makeScratch(this.path);
    try {
      const staged = new Map<string, string>();
      for (const { key, enclosing } of steps) {
        if (!enclosing?.fetched || enclosing.key !== key) continue;
        const copy = join(scratch, String(staged.size));
        copyPackage(enclosing.fetched, copy);
        staged.set(key, copy);
      }
      return await whileLocked(join(this.path, ".tftree.lock"), () => {
        if (formatManifest(this.readManifest()) !== formatManifest(manifest)) return false;
        this.swap(steps, manifest, staged, scratch);
        return true;
      });
    } finally {
      removeTree(scratch);
    }
  }

  /** All that needs space is written first, so that a full disk changes nothing. Only renames follow. */
  private swap(steps: readonly Step[], before: Manifest, staged: ReadonlyMap<string, string>, scratch: string): void {
    const owned = this.ownedFolders(before);
    const renames: [from: string, to: string][] = [];
    const stage = (text: string, to: string): void => {
      const from = join(scratch, `file-${renames.length}`);
      writeFileSync(from, text);
      renames.push([from, to]);
    };
    const placeOf = (record: ManifestRecord): string | undefined => packageFolder(this.root, this.path, record);
    // Another installer may have let several calls share one folder.
    const inUse = new Set(steps.map(({ kept }) => kept && placeOf(kept)));
    const replaced = new Set<string | undefined>();
    // Until it has been moved, the ledger must know an old folder as well as the new one.
    const folders = [...owned];
    // The calls "A" and "a" would share a folder on a disk that ignores case.
    const chosen = new Set<string>();
    const isFree = (name: string): boolean =>
      owned.has(name)
        ? !inUse.has(name)
        : !identityOf(join(this.path, name)) && join(this.path, name) !== this.manifestFile;
    for (const [key, copy] of staged) {
      const name = firstFreeName(key, (name) => isFree(name) && !chosen.has(name.toLowerCase()));
      if (!isFree(key) && !isTwinOfAny(key, owned.keys())) this.taken.add(key);
      chosen.add(name.toLowerCase());
      if (owned.has(name)) replaced.add(name);
      this.folders.set(key, name);
      folders.push([name, identityOf(copy) as string]);
    }
    const remaining = new Map([...before].filter(([, record]) => !replaced.has(placeOf(record))));
    if (remaining.size < before.size) stage(formatManifest(remaining), this.manifestFile);
    if (staged.size > 0) stage(JSON.stringify({ format_version: LEDGER_FORMAT, folders }), join(this.path, LEDGER));
    for (const [key, copy] of staged) {
      const place = join(this.path, this.folderOf(key));
      if (replaced.has(this.folderOf(key))) renames.push([place, `${copy}-old`]);
      renames.push([copy, place]);
    }
    stage(formatManifest(this.recordsAfter(steps, remaining)), this.manifestFile);
    for (const [from, to] of renames) renameSync(from, to);
  }

  /** The identity, by name, of each folder that is here and that an installer made. */
  private ownedFolders(manifest: Manifest): Map<string, string> {
    const ledger = readJson(join(this.path, LEDGER));
    const listed =
      field(ledger, "format_version") === LEDGER_FORMAT ? listAt(ledger, "folders").filter(Array.isArray) : [];
    const owned = new Map<string, string>();
    for (const [name, identity] of listed)
      if (identityOf(join(this.path, String(name))) === identity) owned.set(name, identity);
    for (const record of manifest.values()) {
      const name = isLocalSource(record.Source) ? undefined : packageFolder(this.root, this.path, record);
      const identity = name?.replace(/~\d+$/, "") === record.Key && identityOf(join(this.path, name));
      if (identity) owned.set(name as string, identity);
    }
    return owned;
  }

  /** Records of calls that are gone stay, as with the engines, unless they lie below one that has changed. */
  private recordsAfter(steps: readonly Step[], before: Manifest): Manifest {
    const records = new Map(withoutRecordsBelowChanges(before, steps));
    records.set("", { Key: "", Source: "", Dir: "." });
    for (const step of steps) records.set(step.key, step.kept ?? this.recordOf(step));
    return records;
  }

  private recordOf(step: Step): ManifestRecord {
    const path = this.installedPath(step, step.directory);
    const staysAbsolute = isAbsolute(this.env.TF_DATA_DIR ?? "") && isWithin(path, this.path);
    const Dir = staysAbsolute ? path.replaceAll(sep, "/") : displayPath(path, this.root);
    return { Key: step.key, Source: step.source.normalized, Version: step.version, Dir };
  }
}
