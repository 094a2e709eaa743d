import { maskSource, type RegistrySource, type RemoteSource } from "../../addresses/module-source.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import type { EngineName } from "../../engines/engines.js";
import type { Environment } from "../../util/program.js";
import { quote } from "../../util/wording.js";
import type { Constraints } from "../../versions/constraints.js";
import { FileProblem, type Files } from "../files/files.js";
import type { Loader } from "../loader.js";
import type { Root } from "../root.js";
import type { WorkingFolder } from "../working-folder.js";
import { dataDirectory, installedFolder, manifestPath, readManifest, staleness } from "./manifest.js";

/** The key in `modules.json` of a root's own remote source, which a Terragrunt unit may have. No call can have it. */
export const ROOT_SOURCE_KEY = "@source";

const INSTALL_ADVICE = 'What it needs is missing from this answer. Pass --fetch, or run "tftree get".';

/** A remote module that a root needs. */
export interface RemoteRequest {
  /** The real path of the root's folder. */
  readonly root: string;
  readonly engine: EngineName;
  /** Its key in `modules.json`: the names of the calls that lead to it, joined by dots. */
  readonly key: string;
  /** `module.net.module.subnets`, or `source` for the root's own source. */
  readonly address: string;
  readonly source: RegistrySource | RemoteSource;
  readonly versionConstraints: Constraints | undefined;
  /** The header of the block that asks for it. */
  readonly range: Range;
  readonly sourceRange: Range;
  readonly versionRange: Range | undefined;
}

/** The folder of a remote module. */
export interface RemoteFolder {
  /** Absolute. It may be a link. */
  readonly directory: string;
  /** Only a registry module has one. */
  readonly version: string | undefined;
  /** The real path of the package's top. If it is given, no local call below the module may lead out of it. */
  readonly packageDirectory?: string | undefined;
}

/** Why a remote module has no folder. */
export interface RemoteMissing {
  readonly status: "not-installed" | "stale";
  readonly diagnostics: readonly Diagnostic[];
}

/** Finds a remote module on this machine. It never waits for the network. */
export type FindRemote = (request: RemoteRequest) => RemoteFolder | RemoteMissing;

/** A place for remote modules besides each root's `.terraform` folder. `ModuleCache` of `tftree/install` is one. */
export interface RemoteModules {
  /** @internal `installed` looks in the root's own `.terraform` folder. */
  find(request: RemoteRequest, installed: FindRemote): RemoteFolder | RemoteMissing;
  /** Whether a path lies in a package that `find` gave. Those are on the disk, whatever file system the roots are in. */
  holds(path: string): boolean;
}

/** Looks in `modules.json`. Make one for each load of a root: it reads the file once. */
function findInstalled(files: Files, env: Environment): FindRemote {
  let installed: ReturnType<typeof readManifest> | undefined;
  return ({ root, engine, key, source, versionConstraints, range }) => {
    installed ??= readManifest(files, manifestPath(dataDirectory(root, env)));
    const record = installed.manifest.get(key);
    if (!record) {
      const detail = `${quote(maskSource(source.normalized))} has not been downloaded. ${INSTALL_ADVICE}`;
      const diagnostics = [...installed.diagnostics, diagnostic("module-not-installed", range, detail)];
      return { status: "not-installed", diagnostics };
    }
    const directory = installedFolder(root, record);
    const reason = staleness(record, source, versionConstraints, engine) ?? whyUnreadable(files, directory);
    if (reason === undefined) return { directory, version: record.Version };
    return { status: "stale", diagnostics: [diagnostic("module-stale", range, `${reason} ${INSTALL_ADVICE}`)] };
  };
}

export function whyUnreadable(files: Files, directory: string): string | undefined {
  const real = files.realPath(directory);
  const entries = real instanceof FileProblem ? real : files.list(real);
  return entries instanceof FileProblem ? entries.message : undefined;
}

/** All results that lack a remote module are made from the entry of this name, so that they can be dropped together. */
const MISSING_MODULES = "missing-modules";

export function forgetMissingModules(files: Files): void {
  files.forget(MISSING_MODULES);
}

export function remoteFinder(loader: Loader, remoteModules = loader.options.remoteModules): FindRemote {
  const { files } = loader;
  const installed = findInstalled(files, loader.env);
  if (!remoteModules) return installed;
  return (request) => {
    const found = remoteModules.find(request, installed);
    if ("status" in found) files.remember(MISSING_MODULES, () => undefined);
    return found;
  };
}

/** The working folder of a root, without its tree. */
export function assemble(root: Root): WorkingFolder {
  return root.assemble(remoteFinder(root.loader));
}
