import { dirname, join, relative, resolve, sep } from "node:path";
import { maskSource, type RegistrySource, type RemoteSource } from "../../addresses/module-source.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { ModuleAnswer, ModuleRequest } from "../../config/build-config.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { FileProblem } from "../../load/files.js";
import type { LoadedRoot, Loader } from "../../load/loader.js";
import { type Manifest, type ManifestRecord, manifestPath, staleness } from "../../load/manifest.js";
import { localModule } from "../../load/walker.js";
import { isWithin } from "../../util/paths.js";
import { quote } from "../../util/wording.js";
import { asInstallError, failureDiagnostic, InstallError } from "../failure.js";
import type { Package } from "./package.js";
import type { FetchedPackage, Packages } from "./packages.js";
import { describeModule, type RemoteModule, statusOf } from "./remote-module.js";

/** The remote package that a module lies in. */
export interface Home {
  /** The key of the call that names the package. */
  readonly key: string;
  /** A real path. */
  readonly directory: string;
  /** Undefined if it is installed already. */
  readonly package: Package | undefined;
}

/** What becomes of one call. */
export interface Step {
  readonly request: ModuleRequest;
  readonly version: string | undefined;
  /** The real folder that the module was read from. That is in the cache, unless it is installed or local. */
  readonly directory: string;
  readonly home: Home | undefined;
  /** Its record, if that can stay as it is. */
  readonly kept: ManifestRecord | undefined;
  /** Whether its source or version, or one above it, differs from what is installed. */
  readonly changed: boolean;
}

/** A tree as it would be after installing. */
export interface Resolution {
  readonly root: LoadedRoot;
  /** By key. A call that failed has none. */
  readonly steps: ReadonlyMap<string, Step>;
  readonly warnings: readonly Diagnostic[];
}

/** What all the roots of one run share. */
export interface Run {
  readonly loader: Loader;
  readonly packages: Packages;
  readonly onProgress: ((module: RemoteModule, root: string) => void) | undefined;
}

export interface ResolveOptions {
  readonly manifest: Manifest;
  readonly upgrade?: boolean | undefined;
  /** Releases to take for these calls, whatever their constraints. */
  readonly pins?: ReadonlyMap<ModuleCall, string> | undefined;
}

type Outcome = (FetchedPackage & { readonly version: string | undefined }) | InstallError | "keep";

/** A key names a folder. A call whose name is not valid is still in the tree. */
const FOLDER_NAME = /^[^./\\\0][^/\\\0]*$/;

class Resolver {
  private readonly outcomes = new Map<string, Outcome>();
  private readonly warnings: Diagnostic[] = [];
  private steps = new Map<string, Step>();
  private pending: Promise<unknown>[] = [];

  constructor(
    private readonly run: Run,
    private readonly root: string,
    private readonly options: ResolveOptions,
  ) {}

  /** Each round loads the tree, and fetches all that it lacks at once. */
  async resolve(): Promise<Resolution> {
    for (;;) {
      this.steps = new Map();
      this.pending = [];
      const root = this.run.loader.readConfig(this.root, () => (request) => this.answer(request));
      if (this.pending.length === 0) return { root, steps: this.steps, warnings: this.warnings };
      await allSettled(this.pending);
    }
  }

  private answer(request: ModuleRequest): ModuleAnswer {
    const { key, source, parent } = request;
    const above = this.steps.get(parent.key);
    const recorded = above?.changed ? undefined : this.options.manifest.get(key);
    const fits =
      recorded && staleness(recorded, source, request.versionConstraints, parent.module.engine) === undefined;
    const record = fits ? recorded : undefined;
    if (source.kind === "local") return this.local(request, record, above?.home);

    const installed = record && this.read(request, resolve(this.root, record.Dir));
    const usable = installed && "module" in installed ? record : undefined;
    const settled = usable && !this.options.upgrade && !this.options.pins?.has(request.call);
    const outcome = settled ? "keep" : this.outcomes.get(key);
    if (!outcome) {
      const fetching = this.fetch(request, source, usable).catch(asInstallError);
      this.pending.push(fetching.then((result) => this.outcomes.set(key, result)));
      return { status: "not-installed" };
    }
    if (outcome instanceof InstallError) return failed(request, outcome);

    const answer = outcome === "keep" ? (installed as ModuleAnswer) : this.read(request, outcome.directory);
    if (!("module" in answer)) return answer;
    const { directory } = answer.module;
    if (outcome === "keep") {
      const kept = usable as ManifestRecord;
      const home = this.installedHome(kept);
      this.steps.set(key, { request, version: kept.Version, directory, home, kept, changed: false });
      return { ...answer, version: kept.Version };
    }
    const { version } = outcome;
    const home = { key, directory: outcome.package.directory, package: outcome.package };
    const changed = !record || record.Version !== version;
    this.steps.set(key, { request, version, directory, home, kept: undefined, changed });
    return { ...answer, version };
  }

  private local(request: ModuleRequest, record: ManifestRecord | undefined, home: Home | undefined): ModuleAnswer {
    const { key, source, parent } = request;
    if (home && !isWithin(resolve(parent.module.directory, source.normalized), home.directory)) {
      const detail = `${quote(source.normalized)} is outside the package that holds this call, and so is not downloaded with it.`;
      return failed(
        request,
        new InstallError("unsafe-package", `${detail} Call that package with a "//subdirectory".`),
      );
    }
    const answer = localModule(this.run.loader, request);
    if (!("module" in answer)) return answer;
    const { directory } = answer.module;
    const stays =
      record && !home?.package && this.run.loader.files.realPath(resolve(this.root, record.Dir)) === directory;
    this.steps.set(key, {
      request,
      version: undefined,
      directory,
      home,
      kept: stays ? record : undefined,
      changed: !record,
    });
    return answer;
  }

  private read({ parent, call }: ModuleRequest, directory: string): ModuleAnswer {
    const module = this.run.loader.readModule(directory, parent.module.engine);
    if (!(module instanceof FileProblem)) return { module };
    return {
      status: "unreadable",
      diagnostics: [diagnostic("unreadable-module", call.source?.expression, module.message)],
    };
  }

  /** Another installer may have put a module anywhere. The top of its package is then unknown. */
  private installedHome(record: ManifestRecord): Home | undefined {
    const modules = dirname(manifestPath(this.root, this.run.loader.env));
    const folder = packageFolder(this.root, modules, record);
    const directory = folder && this.run.loader.files.realPath(join(modules, folder));
    return directory && typeof directory === "string" ? { key: record.Key, directory, package: undefined } : undefined;
  }

  private async fetch(
    request: ModuleRequest,
    source: RegistrySource | RemoteSource,
    installed: ManifestRecord | undefined,
  ): Promise<Outcome> {
    const { key, call, parent, versionConstraints } = request;
    const engine = { engine: parent.module.engine, directory: this.root };
    if (!FOLDER_NAME.test(key))
      throw new InstallError("unsafe-package", `${quote(key)} cannot be the name of a folder.`);
    const version =
      source.kind === "registry"
        ? (this.options.pins?.get(call) ?? (await this.run.packages.select(source, versionConstraints, engine)))
        : undefined;
    if (version !== undefined && version === installed?.Version) return "keep";
    this.run.onProgress?.(describeModule(request, version, "fetching"), this.root);
    try {
      const fetched = await this.run.packages.fetch(source, version, engine);
      this.run.onProgress?.(describeModule(request, version, statusOf(fetched.package)), this.root);
      return { ...fetched, version };
    } catch (thrown) {
      this.run.onProgress?.(describeModule(request, version, "failed"), this.root);
      if (!installed || asInstallError(thrown).code !== "unsupported-source") throw thrown;
      const detail = `tftree cannot fetch ${quote(maskSource(source.normalized))}, so the installed copy is used.`;
      this.warnings.push(diagnostic("module-not-upgraded", call.source?.expression, detail));
      return "keep";
    }
  }
}

function failed({ call }: ModuleRequest, error: InstallError): ModuleAnswer {
  const place = (error.code === "no-matching-module-version" && call.version) || call.source;
  return { status: "not-installed", diagnostics: [failureDiagnostic(error, place?.expression)] };
}

/** Like `Promise.all`, but nothing is still at work when it throws, so that cleaning up is safe. */
export async function allSettled<T>(promises: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

/** The name of the folder in `modules` that holds a record's module, if one does. */
export function packageFolder(root: string, modules: string, { Dir }: ManifestRecord): string | undefined {
  const path = resolve(root, Dir);
  return (isWithin(path, modules) && relative(modules, path).split(sep)[0]) || undefined;
}

/** Works out a root's whole tree, and fetches what that takes into the cache. It writes nothing below the root. */
export function resolveTree(run: Run, root: string, options: ResolveOptions): Promise<Resolution> {
  return new Resolver(run, root, options).resolve();
}
