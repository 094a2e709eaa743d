import { maskSource } from "../../addresses/module-source.js";
import { textOf } from "../../diagnostics/source.js";
import type { RootOptions } from "../../load/loader.js";
import type { RemoteRequest } from "../../load/modules/remote-modules.js";
import { quote } from "../../util/wording.js";
import type { PackageLimits } from "../archives/unpacker.js";
import { asInstallError, InstallError } from "../failure.js";
import type { CallingRoot } from "../registry/client.js";
import type { NetworkOptions } from "../registry/options.js";
import type { Package } from "./package.js";
import type { FetchedPackage, Packages } from "./packages.js";

/** Fetches a package into an empty folder. `url` has no `getter::` and no subdirectory, and may hold secrets. */
export type Fetcher = (request: {
  url: string;
  directory: string;
  signal: AbortSignal | undefined;
}) => Promise<unknown>;

/** How to fetch module packages. */
export interface ModuleFetchOptions extends NetworkOptions {
  /** By getter, such as `s3`. One for `git` or `https` replaces tftree's own. */
  readonly fetchers?: Readonly<Record<string, Fetcher>> | undefined;
  /** 1 GiB and 100,000 files by default. */
  readonly limits?: Partial<PackageLimits> | undefined;
}

/** How to fetch what roots call. */
export interface ModuleCacheOptions extends ModuleFetchOptions {
  /** Called once a module's version is known, and again when its package is there. */
  readonly onProgress?: ((module: RemoteModule, root: string) => void) | undefined;
}

/** How to load roots and fetch what they call. */
export interface RemoteRootOptions extends ModuleCacheOptions, RootOptions {}

/** A call of a remote module, and how far it has come. */
export interface RemoteModule {
  /** `module.net.module.subnets` */
  readonly address: string;
  /** As written, with secrets masked. */
  readonly source: string;
  /** Undefined for a path on this machine. */
  readonly host: string | undefined;
  /** Only a registry module has one. */
  readonly version: string | undefined;
  readonly status: "fetching" | "failed" | "downloaded" | "cached" | "linked" | "kept";
}

export function statusOf(fetched: Package | undefined): RemoteModule["status"] {
  if (!fetched) return "kept";
  return fetched.downloaded ? "downloaded" : fetched.entries ? "cached" : "linked";
}

export function describeModule(
  { address, source, sourceRange }: RemoteRequest,
  version: string | undefined,
  status: RemoteModule["status"],
): RemoteModule {
  const written = /^"([^"$\\]*)"$/.exec(textOf(sourceRange))?.[1];
  const url = source.kind === "remote" ? maskSource(source.url) : "";
  const host = source.kind === "registry" ? source.host : /^[\w+]+:\/\/(?:[^/?]*@)?([^/?]+)/.exec(url)?.[1];
  return { address, source: maskSource(written ?? source.normalized), host, version, status };
}

/** A key names a folder. A call whose name is not valid is still in the tree. */
const FOLDER_NAME = /^[^./\\\0][^/\\\0]*$/;

/** A remote module in the cache. */
export interface Download extends FetchedPackage {
  readonly version: string | undefined;
}

/** "keep" means that the release which fits is the installed one. */
export type DownloadOutcome = Download | InstallError | "keep";

/** The same for two requests that one download answers. Git's settings and `localterraform.com` depend on the root. */
export function requestId({ root, engine, key, source, versionConstraints }: RemoteRequest): string {
  return [root, engine, key, source.normalized, versionConstraints?.text].join("\0");
}

/** Fetches the module that a call asks for, and reports the progress. */
export async function fetchRequest(
  packages: Packages,
  request: RemoteRequest,
  caller: CallingRoot,
  installedVersion: string | undefined,
): Promise<DownloadOutcome> {
  const { key, source, versionConstraints } = request;
  if (!FOLDER_NAME.test(key))
    return new InstallError("unsafe-package", `${quote(key)} cannot be the name of a folder.`);
  const version =
    source.kind === "registry"
      ? await packages.select(source, versionConstraints, caller).catch(asInstallError)
      : undefined;
  if (version instanceof InstallError) return version;
  if (version !== undefined && version === installedVersion) return "keep";
  const report = (status: RemoteModule["status"]): void =>
    packages.options.onProgress?.(describeModule(request, version, status), request.root);
  report("fetching");
  try {
    const fetched = await packages.fetch(source, version, caller);
    report(statusOf(fetched.package));
    return { ...fetched, version };
  } catch (thrown) {
    report("failed");
    return asInstallError(thrown);
  }
}
