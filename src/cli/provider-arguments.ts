import { parseProviderSource } from "../addresses/provider.js";
import { DEFAULT_ENGINE } from "../engines/engines.js";
import { isPlatform } from "../load/project/parse.js";
import { Problem } from "../util/problem.js";
import { quote } from "../util/wording.js";
import { VersionTarget } from "../versions/target.js";
import type { Dialect } from "../versions/version.js";
import { type Invocation, type Options, UsageError } from "./command.js";

export function checkVersion(version: string, dialect: Dialect): void {
  const target = VersionTarget.parse(version, dialect);
  if (target instanceof Problem) throw new UsageError(target.message);
}

/** Reads `PROVIDER[@VERSION]`. */
export function parseProviderAt(word: string): { provider: string; version: string | undefined } {
  const at = word.lastIndexOf("@");
  const provider = at < 0 ? word : word.slice(0, at);
  const version = at < 0 ? undefined : word.slice(at + 1);
  const address = parseProviderSource(provider, DEFAULT_ENGINE);
  if (address instanceof Problem) throw new UsageError(address.message);
  if (version !== undefined) checkVersion(version, "provider");
  return { provider, version };
}

/** For the commands that write lock files. */
export const PLATFORM_OPTION: Options = {
  platform: {
    value: "OS_ARCH",
    description: "Lock for this platform; may be repeated (default: those of .tftree.hcl, or this machine's)",
  },
};

export function platformsOf(invocation: Invocation): string[] {
  const platforms = invocation.values("platform");
  const malformed = platforms.find((platform) => !isPlatform(platform));
  if (malformed !== undefined) throw new UsageError(`--platform is like linux_amd64, not ${quote(malformed)}.`);
  return platforms;
}
