import { parseProviderSource } from "../addresses/provider.js";
import { DEFAULT_ENGINE } from "../engines/engines.js";
import { Problem } from "../util/problem.js";
import { VersionTarget } from "../versions/target.js";
import type { Dialect } from "../versions/version.js";
import { UsageError } from "./command.js";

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
