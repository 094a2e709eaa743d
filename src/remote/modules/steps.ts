import { relative, sep } from "node:path";
import type { ModuleSource } from "../../addresses/module-source.js";
import { installedFolder, type Manifest, type ManifestRecord, staleness } from "../../load/manifest.js";
import { type RemoteRequest, ROOT_SOURCE_KEY } from "../../load/remote-modules.js";
import type { LoadedRoot } from "../../load/root.js";
import { isWithin } from "../../util/paths.js";
import type { Package } from "./package.js";

/** The remote package that a module lies in. */
export interface EnclosingPackage {
  /** The key of the call that names the package. */
  readonly key: string;
  /** A real path. */
  readonly directory: string;
  /** Undefined if it is installed already. */
  readonly fetched: Package | undefined;
}

/** What installing makes of one call. */
export interface Step {
  readonly key: string;
  readonly source: ModuleSource;
  readonly version: string | undefined;
  /** The folder that the module is read from. That is in the cache, unless it is installed or local. */
  readonly directory: string;
  readonly enclosing: EnclosingPackage | undefined;
  /** Its record, if that can stay as it is. */
  readonly kept: ManifestRecord | undefined;
  /** Whether its source or version differs from what is installed. */
  readonly changed: boolean;
}

export interface RemoteStep extends Step {
  readonly request: RemoteRequest;
}

/** The name of the folder in `modules` that holds a record's module, if one does. */
export function packageFolder(root: string, modules: string, record: ManifestRecord): string | undefined {
  const path = installedFolder(root, record);
  return (isWithin(path, modules) && relative(modules, path).split(sep)[0]) || undefined;
}

/** As with the engines, a call that has changed takes the records of all calls below it along. */
export function withoutRecordsBelowChanges(manifest: Manifest, steps: readonly Step[]): Manifest {
  const changed = new Set(steps.filter((step) => step.changed).map(({ key }) => key));
  const isBelowChange = (key: string): boolean =>
    [...key.matchAll(/\./g)].some(({ index }) => changed.has(key.slice(0, index)));
  return new Map([...manifest].filter(([key]) => !isBelowChange(key)));
}

/** The steps of a tree's local calls, which the engines record too. */
export function localSteps(root: LoadedRoot, remote: readonly RemoteStep[], manifest: Manifest): Step[] {
  const packages = new Map(remote.map(({ key, enclosing }) => [key, enclosing]));
  const steps: Step[] = [];
  for (const { key, source, status, parent, module } of root.config.withTests()) {
    if (source?.kind !== "local" || status !== "loaded") continue;
    const enclosing = packages.get(parent?.key || ROOT_SOURCE_KEY);
    packages.set(key, enclosing);
    const { directory } = module;
    const record = manifest.get(key);
    const fits = record && staleness(record, source, undefined, root.engine) === undefined;
    const stays =
      fits && !enclosing?.fetched && root.files.realPath(installedFolder(root.directory, record)) === directory;
    steps.push({
      key,
      source,
      version: undefined,
      directory,
      enclosing,
      kept: stays ? record : undefined,
      changed: !fits,
    });
  }
  return steps;
}
