import type { RemoteRequest } from "../../load/remote-modules.js";
import { quote } from "../../util/wording.js";
import { asInstallError, InstallError } from "../failure.js";
import type { Caller } from "../registry/caller.js";
import type { GitOptions } from "./git/repositories.js";
import type { ModuleCacheOptions } from "./options.js";
import { type FetchedPackage, Packages } from "./packages.js";
import { describeModule, type RemoteModule, statusOf } from "./remote-module.js";

/** A key names a folder. A call whose name is not valid is still in the tree. */
const FOLDER_NAME = /^[^./\\\0][^/\\\0]*$/;

/** A remote module in the cache. */
export interface Download extends FetchedPackage {
  readonly version: string | undefined;
}

/** "keep" means that the release which fits is the installed one. */
export type Outcome = Download | InstallError | "keep";

/** The same for two requests that one download answers. Git's settings and `localterraform.com` depend on the root. */
export function requestId({ root, engine, key, source, versionConstraints }: RemoteRequest): string {
  return [root, engine, key, source.normalized, versionConstraints?.text].join("\0");
}

/** Fetches the modules that roots ask for, and reports its progress. */
export class Downloads {
  readonly packages: Packages;

  constructor(private readonly options: ModuleCacheOptions & GitOptions) {
    this.packages = new Packages(options);
  }

  async fetch(request: RemoteRequest, caller: Caller, installedVersion: string | undefined): Promise<Outcome> {
    const { key, source, versionConstraints } = request;
    if (!FOLDER_NAME.test(key))
      return new InstallError("unsafe-package", `${quote(key)} cannot be the name of a folder.`);
    try {
      const version =
        source.kind === "registry" ? await this.packages.select(source, versionConstraints, caller) : undefined;
      if (version !== undefined && version === installedVersion) return "keep";
      return await this.fetchRelease(request, caller, version);
    } catch (thrown) {
      return asInstallError(thrown);
    }
  }

  private async fetchRelease(request: RemoteRequest, caller: Caller, version: string | undefined): Promise<Download> {
    const report = (status: RemoteModule["status"]): void =>
      this.options.onProgress?.(describeModule(request, version, status), request.root);
    report("fetching");
    try {
      const fetched = await this.packages.fetch(request.source, version, caller);
      report(statusOf(fetched.package));
      return { ...fetched, version };
    } catch (thrown) {
      report("failed");
      throw thrown;
    }
  }
}
