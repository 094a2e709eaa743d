import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import type { LockEntry } from "../../../load/lock-file.js";
import type { ProviderRequirement } from "../../../requirements/requirements.js";
import { currentPlatform } from "../../platform.js";
import type { Installation } from "../sources/methods.js";
import { PackageSet, type ProviderPackage } from "./package-set.js";

/** The package that the engine would use for a requirement, or why none fits. */
export interface Selection {
  readonly requirement: ProviderRequirement;
  readonly lockedVersion: string | undefined;
  /**
   * - `built-in`, `overridden`, `installed`: the engine can run it now
   * - `available`: `init` would take it from the plugin cache or a mirror on this machine
   * - `missing`: nothing here fits
   */
  readonly status: "built-in" | "overridden" | "installed" | "available" | "missing";
  readonly package: ProviderPackage | undefined;
  /** In full sentences. */
  readonly reason: string;
}

/** The packages that could stand for a lock entry on this machine, the preferred one first. */
function lockedPackages({ provider, version }: LockEntry, packages: PackageSet): ProviderPackage[] {
  return [...packages.where({ provider, platform: currentPlatform() })].filter(
    (item) => item.version === version && !item.ignored,
  );
}

/** Why the lock file gives no version that the engine would use, if it does not. */
export function lockProblem(requirement: ProviderRequirement, entry: LockEntry | undefined): Diagnostic | undefined {
  const { provider, constraints, origins } = requirement;
  if (!entry)
    return diagnostic("lock-missing-provider", origins[0]?.range, `${provider} is not locked. Run "tftree lock".`);
  if (constraints.allows(entry.version)) return undefined;
  const detail = `${provider} is locked at ${entry.version}, which does not meet "${constraints}".`;
  return diagnostic(
    "lock-version-mismatch",
    entry.versionRange,
    `${detail} Run "tftree lock --upgrade=${provider.namespace}/${provider.type}".`,
  );
}

export function select(
  requirement: ProviderRequirement,
  entry: LockEntry | undefined,
  packages: PackageSet,
  installation: Installation,
): Selection {
  const { provider, constraints } = requirement;
  const answer = (status: Selection["status"], reason: string, chosen?: ProviderPackage): Selection => ({
    requirement,
    lockedVersion: entry?.version,
    status,
    package: chosen,
    reason,
  });
  if (provider.isBuiltIn) return answer("built-in", "It is part of the engine.");
  const own = [...packages.where({ provider })];
  const override = own.find(({ origin }) => origin === "dev-override");
  if (override?.ignored) return answer("missing", `dev_overrides names a folder for it, but ${override.ignored}.`);
  if (override) return answer("overridden", "dev_overrides wins over the lock file and all constraints.", override);
  const problem = entry && lockProblem(requirement, entry);
  if (problem) return answer("missing", problem.detail);

  const platform = currentPlatform();
  const isRemote = installation.methodsFor(provider).some(({ kind }) => kind !== "filesystem_mirror");
  const elsewhere = isRemote ? "init would look for it on the network." : "No registry may supply it.";
  const here = own.filter(({ ignored }) => !ignored).map((item) => `${item.version} for ${item.platform}`);
  const others = here.length > 0 ? ` Found: ${[...new Set(here)].join(", ")}.` : "";
  if (entry) {
    const [chosen] = lockedPackages(entry, packages);
    if (!chosen)
      return answer("missing", `The locked ${entry.version} for ${platform} is not here.${others} ${elsewhere}`);
    return chosen.origin === "installed"
      ? answer("installed", "It is the locked version.", chosen)
      : answer("available", 'It is the locked version. "tftree get --providers" installs it.', chosen);
  }

  // With no lock entry, the engine trusts neither what is installed nor its cache.
  const mirrored = new PackageSet(own.filter(({ origin }) => origin === "mirror")).where({ constraints });
  const newest = mirrored.newest();
  const chosen = mirrored.where({ platform }).newest();
  if (!newest)
    return answer("missing", `It is not locked, and no mirror here has a version that fits.${others} ${elsewhere}`);
  if (chosen?.version !== newest.version)
    return answer(
      "missing",
      `It is not locked, and the newest that fits, ${newest.version}, is not here for ${platform}.`,
    );
  const proviso = isRemote ? ", unless the network has a newer one" : "";
  return answer("available", `It is not locked. This is the newest that fits${proviso}.`, chosen);
}
