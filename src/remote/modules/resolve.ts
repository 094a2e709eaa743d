import { dirname, join, relative, sep } from "node:path";
import { type ModuleSource, maskSource } from "../../addresses/module-source.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import {
  installedFolder,
  type Manifest,
  type ManifestRecord,
  manifestPath,
  staleness,
} from "../../load/modules/manifest.js";
import {
  type RemoteFolder,
  type RemoteMissing,
  type RemoteRequest,
  ROOT_SOURCE_KEY,
  whyUnreadable,
} from "../../load/modules/remote-modules.js";
import { loadRoot } from "../../load/read-root.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { isWithin } from "../../util/paths.js";
import { quote } from "../../util/wording.js";
import { failureDiagnostic, InstallError } from "../failure.js";
import { callerOf } from "../registry/client.js";
import { allSettled } from "../side-by-side.js";
import { type Download, type DownloadOutcome, fetchRequest, requestId } from "./downloads.js";
import { linkWarnings, type Package } from "./package.js";
import type { Packages } from "./packages.js";

/** The remote package that a module lies in. */
interface EnclosingPackage {
  /** The key of the call that names the package. */
  readonly key: string;
  /** A real path. */
  readonly directory: string;
  /** Undefined if it is installed already. */
  readonly fetched: Package | undefined;
}

/** What installing makes of one call. */
export interface InstallStep {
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

export interface RemoteStep extends InstallStep {
  readonly request: RemoteRequest;
}

/** The name of the folder in `modules` that holds a record's module, if one does. */
export function packageFolder(root: string, modules: string, record: ManifestRecord): string | undefined {
  const path = installedFolder(root, record);
  return (isWithin(path, modules) && relative(modules, path).split(sep)[0]) || undefined;
}

/** As with the engines, a call that has changed takes the records of all calls below it along. */
export function withoutRecordsBelowChanges(manifest: Manifest, steps: readonly InstallStep[]): Manifest {
  const changed = new Set(steps.filter((step) => step.changed).map(({ key }) => key));
  const isBelowChange = (key: string): boolean =>
    [...key.matchAll(/\./g)].some(({ index }) => changed.has(key.slice(0, index)));
  return new Map([...manifest].filter(([key]) => !isBelowChange(key)));
}

/** The steps of a tree's local calls, which the engines record too. */
function localSteps(root: LoadedRoot, remote: readonly RemoteStep[], manifest: Manifest): InstallStep[] {
  const packages = new Map(remote.map(({ key, enclosing }) => [key, enclosing]));
  const steps: InstallStep[] = [];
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

/** A tree as it would be after installing. */
export interface Resolution {
  readonly root: LoadedRoot;
  /** One for each call. A call that failed has none. */
  readonly steps: readonly InstallStep[];
  readonly remoteSteps: readonly RemoteStep[];
  /** What the loader was told of each remote module, by `requestId`. */
  readonly answers: ReadonlyMap<string, RemoteFolder | RemoteMissing>;
  readonly warnings: readonly Diagnostic[];
}

interface ResolveOptions {
  readonly manifest: Manifest;
  readonly upgrade?: boolean | undefined;
  /** Told of each package in the cache before it is read. */
  readonly onPackage?: ((folder: string) => void) | undefined;
}

/** One load of a tree, with what has been fetched so far. */
class LoadAttempt {
  readonly steps: RemoteStep[] = [];
  readonly answers = new Map<string, RemoteFolder | RemoteMissing>();
  readonly warnings: Diagnostic[] = [];
  /** What it lacked, and the version of that which is installed. */
  readonly wanted: { request: RemoteRequest; installedVersion: string | undefined }[] = [];

  constructor(
    private readonly root: Root,
    private readonly options: ResolveOptions,
    private readonly outcomes: ReadonlyMap<string, DownloadOutcome>,
  ) {}

  load(): LoadedRoot {
    const find = (request: RemoteRequest): RemoteFolder | RemoteMissing => {
      const answer = this.answer(request);
      this.answers.set(requestId(request), answer);
      return answer;
    };
    return loadRoot(this.root, { find, holds: () => false });
  }

  private answer(request: RemoteRequest): RemoteFolder | RemoteMissing {
    const { root, engine, key, source, versionConstraints } = request;
    const recorded = this.options.manifest.get(key);
    const record = recorded && !staleness(recorded, source, versionConstraints, engine) ? recorded : undefined;
    const installed = record && !whyUnreadable(this.root.files, installedFolder(root, record)) ? record : undefined;
    if (installed && !this.options.upgrade) return this.keep(request, installed);

    const outcome = this.outcomes.get(requestId(request));
    if (installed && outcome === "keep") return this.keep(request, installed);
    if (!outcome || outcome === "keep") {
      this.wanted.push({ request, installedVersion: installed?.Version });
      return { status: "not-installed", diagnostics: [] };
    }
    if (!(outcome instanceof InstallError)) return this.replace(request, outcome, record);
    if (installed && outcome.code === "unsupported-source") {
      const detail = `tftree cannot fetch ${quote(maskSource(source.normalized))}, so the installed copy is used.`;
      this.warnings.push(diagnostic("module-not-upgraded", request.sourceRange, detail));
      return this.keep(request, installed);
    }
    const range = (outcome.code === "no-matching-module-version" && request.versionRange) || request.sourceRange;
    return { status: "not-installed", diagnostics: [failureDiagnostic(outcome, range)] };
  }

  private keep(request: RemoteRequest, kept: ManifestRecord): RemoteFolder {
    const directory = installedFolder(request.root, kept);
    const enclosing = this.installedPackage(kept);
    return this.take(request, { version: kept.Version, directory, enclosing, kept, changed: false });
  }

  private replace(request: RemoteRequest, download: Download, record: ManifestRecord | undefined): RemoteFolder {
    const { version, directory, package: fetched } = download;
    const enclosing = { key: request.key, directory: fetched.directory, fetched };
    const changed = !record || record.Version !== version;
    if (fetched.entries) this.options.onPackage?.(fetched.directory);
    this.warnings.push(...linkWarnings(fetched, request.sourceRange));
    return this.take(request, { version, directory, enclosing, kept: undefined, changed });
  }

  private take(request: RemoteRequest, step: Omit<InstallStep, "key" | "source">): RemoteFolder {
    this.steps.push({ ...step, key: request.key, source: request.source, request });
    const directory = this.root.files.physicalPath(step.directory);
    return { directory, version: step.version, packageDirectory: step.enclosing?.directory };
  }

  /** Another installer may have put a module anywhere. The top of its package is then unknown. */
  private installedPackage(record: ManifestRecord): EnclosingPackage | undefined {
    const { directory: root, dataDirectory, files } = this.root;
    const modules = dirname(manifestPath(dataDirectory));
    const folder = packageFolder(root, modules, record);
    if (!folder) return undefined;
    return { key: record.Key, directory: files.physicalPath(join(modules, folder)), fetched: undefined };
  }
}

/**
 * Works out a root's whole tree, and fetches what that takes into the cache. It writes nothing below the root.
 * Loading never waits, so each round loads the tree and then fetches all that it lacked at once.
 */
export async function resolveRoot(packages: Packages, root: Root, options: ResolveOptions): Promise<Resolution> {
  const outcomes = new Map<string, DownloadOutcome>();
  let { manifest } = options;
  for (;;) {
    const round = new LoadAttempt(root, { ...options, manifest }, outcomes);
    const loaded = round.load();
    const steps = [...round.steps, ...localSteps(loaded, round.steps, manifest)];
    manifest = withoutRecordsBelowChanges(manifest, steps);
    if (steps.some(({ key, kept }) => kept && !manifest.has(key))) continue;
    const { wanted, answers, warnings } = round;
    if (wanted.length === 0) return { root: loaded, steps, remoteSteps: round.steps, answers, warnings };
    const caller = callerOf(loaded);
    await allSettled(
      wanted.map(async ({ request, installedVersion }) => {
        outcomes.set(requestId(request), await fetchRequest(packages, request, caller, installedVersion));
      }),
    );
  }
}
