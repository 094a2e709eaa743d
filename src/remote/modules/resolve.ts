import { dirname, join } from "node:path";
import { maskSource } from "../../addresses/module-source.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { installedFolder, type Manifest, type ManifestRecord, manifestPath, staleness } from "../../load/manifest.js";
import { loadRoot } from "../../load/read-root.js";
import { type RemoteFolder, type RemoteMissing, type RemoteRequest, whyUnreadable } from "../../load/remote-modules.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { quote } from "../../util/wording.js";
import { failureDiagnostic, InstallError } from "../failure.js";
import { callerOf } from "../registry/caller.js";
import { allSettled } from "../side-by-side.js";
import { type Download, fetchRequest, type Outcome, requestId } from "./downloads.js";
import { linkWarnings } from "./package.js";
import type { Packages } from "./packages.js";
import {
  type EnclosingPackage,
  localSteps,
  packageFolder,
  type RemoteStep,
  type Step,
  withoutRecordsBelowChanges,
} from "./steps.js";

/** A tree as it would be after installing. */
export interface Resolution {
  readonly root: LoadedRoot;
  /** One for each call. A call that failed has none. */
  readonly steps: readonly Step[];
  readonly remoteSteps: readonly RemoteStep[];
  /** What the loader was told of each remote module, by `requestId`. */
  readonly answers: ReadonlyMap<string, RemoteFolder | RemoteMissing>;
  readonly warnings: readonly Diagnostic[];
}

export interface ResolveOptions {
  readonly manifest: Manifest;
  readonly upgrade?: boolean | undefined;
  /** Told of each package in the cache before it is read. */
  readonly onPackage?: ((folder: string) => void) | undefined;
}

/** One load of a tree, with what has been fetched so far. */
class Round {
  readonly steps: RemoteStep[] = [];
  readonly answers = new Map<string, RemoteFolder | RemoteMissing>();
  readonly warnings: Diagnostic[] = [];
  /** What it lacked, and the version of that which is installed. */
  readonly wanted: { request: RemoteRequest; installedVersion: string | undefined }[] = [];

  constructor(
    private readonly root: Root,
    private readonly options: ResolveOptions,
    private readonly outcomes: ReadonlyMap<string, Outcome>,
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

  private take(request: RemoteRequest, step: Omit<Step, "key" | "source">): RemoteFolder {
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
  const outcomes = new Map<string, Outcome>();
  let { manifest } = options;
  for (;;) {
    const round = new Round(root, { ...options, manifest }, outcomes);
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
