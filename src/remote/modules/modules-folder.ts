import { lstatSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import lockfile from "proper-lockfile";
import { isLocalSource } from "../../addresses/local-source.js";
import { diskFileSystem } from "../../load/file-system.js";
import { Files } from "../../load/files.js";
import { formatManifest, type Manifest, type ManifestRecord, manifestPath, readManifest } from "../../load/manifest.js";
import { Memo } from "../../load/memo.js";
import type { Environment } from "../../util/environment.js";
import { displayPath, isWithin } from "../../util/paths.js";
import { makeScratch, removeTree } from "../cache.js";
import { InstallError, isSystemError } from "../failure.js";
import { field, listAt } from "../registry/json.js";
import { copyPackage } from "./package.js";
import { packageFolder, type Step } from "./resolve.js";
import { readJson } from "./store.js";

const LEDGER = ".tftree.json";
const LEDGER_FORMAT = 1;
/** The lock is held for a few renames. One that a killed run left is taken over after `stale` milliseconds. */
const LOCK_TIMING = { stale: 5000, retries: { retries: 150, minTimeout: 10, maxTimeout: 200 } };

/** Tells a folder from a later one of the same name. A rename does not change it. */
function identityOf(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && `${stats.ino}-${stats.birthtimeMs}`;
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

  constructor(
    private readonly root: string,
    private readonly env: Environment,
  ) {
    this.manifestFile = manifestPath(root, env);
    this.path = dirname(this.manifestFile);
  }

  /** As it is on disk now. A damaged one lists nothing. */
  readManifest(): Manifest {
    return readManifest(new Files(diskFileSystem, new Memo()), this.manifestFile).manifest;
  }

  /** The name of the folder that `install` gave to a package. */
  folderOf(key: string): string {
    return this.folders.get(key) ?? key;
  }

  /** Where a path of a step's package is once that is installed. */
  installedPath({ home }: Step, path: string): string {
    return home?.package ? join(this.path, this.folderOf(home.key), relative(home.directory, path)) : path;
  }

  /** Carries out steps that were worked out from `manifest`. Gives false, and changes nothing, if that is out of date. */
  async install(steps: readonly Step[], manifest: Manifest): Promise<boolean> {
    mkdirSync(this.path, { recursive: true });
    const scratch = makeScratch(this.path);
    try {
      const staged = new Map<string, string>();
      for (const { request, home } of steps) {
        if (!home?.package || home.key !== request.key) continue;
        const copy = join(scratch, String(staged.size));
        copyPackage(home.package, copy);
        staged.set(home.key, copy);
      }
      const release = await this.lock();
      try {
        if (formatManifest(this.readManifest()) !== formatManifest(manifest)) return false;
        this.swap(steps, manifest, staged, scratch);
        return true;
      } finally {
        await release().catch(() => {});
      }
    } finally {
      removeTree(scratch);
    }
  }

  private async lock(): Promise<() => Promise<void>> {
    const lockfilePath = join(this.path, ".tftree.lock");
    try {
      return await lockfile.lock(this.path, { ...LOCK_TIMING, lockfilePath, realpath: false, onCompromised() {} });
    } catch (thrown) {
      if (isSystemError(thrown)) throw thrown;
      throw new InstallError(
        "install-failed",
        `Another run holds ${displayPath(lockfilePath)}. Try again when it has ended.`,
      );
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
    for (const [key, copy] of staged) {
      const name = this.chooseFolder(key, (taken) => owned.has(taken) && !inUse.has(taken));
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

  /** The key itself, as with the engines, unless something else has that name. No key has a "~". */
  private chooseFolder(key: string, mayReplace: (name: string) => boolean): string {
    for (let count = 1; ; count++) {
      const name = count === 1 ? key : `${key}~${count}`;
      const path = join(this.path, name);
      if (path !== this.manifestFile && (mayReplace(name) || !identityOf(path))) return name;
    }
  }

  /** Records of calls that are gone stay, as with the engines, unless they lie below one that has changed. */
  private recordsAfter(steps: readonly Step[], before: Manifest): Manifest {
    const changed = new Set(steps.filter((step) => step.changed).map(({ request }) => request.key));
    const isOrphan = (key: string): boolean =>
      [...key.matchAll(/\./g)].some(({ index }) => changed.has(key.slice(0, index)));
    const records = new Map([...before].filter(([key]) => !isOrphan(key)));
    records.set("", { Key: "", Source: "", Dir: "." });
    for (const step of steps) records.set(step.request.key, step.kept ?? this.recordOf(step));
    return records;
  }

  private recordOf(step: Step): ManifestRecord {
    const path = this.installedPath(step, step.directory);
    const staysAbsolute = isAbsolute(this.env.TF_DATA_DIR ?? "") && isWithin(path, this.path);
    const Dir = staysAbsolute ? path.replaceAll(sep, "/") : displayPath(path, this.root);
    return { Key: step.request.key, Source: step.request.source.normalized, Version: step.version, Dir };
  }
}
