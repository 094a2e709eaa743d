import type { RemoteRequest } from "../../load/remote-modules.js";
import { quote } from "../../util/wording.js";
import { asInstallError, InstallError } from "../failure.js";
import type { Caller } from "../registry/caller.js";
import type { FetchedPackage, Packages } from "./packages.js";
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

/** Fetches the module that a call asks for, and reports the progress. */
export async function fetchRequest(
  packages: Packages,
  request: RemoteRequest,
  caller: Caller,
  installedVersion: string | undefined,
): Promise<Outcome> {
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
