import type { Provider } from "../addresses/provider.js";
import { Problem } from "../util/problem.js";
import { parseVersion, type Version } from "../versions/version.js";
import { lockFileOf } from "./lock-file.js";
import { pinOf } from "./pins.js";
import type { LoadedRoot } from "./root.js";

/** The version of a provider in a root's lock file. */
export function lockedVersion(root: LoadedRoot, provider: Provider): Version | undefined {
  const entry = pinOf(lockFileOf(root), provider, root.engine);
  const version = entry && parseVersion(entry.version, "provider");
  return version instanceof Problem ? undefined : version;
}
