// The provider packages on this machine, and which of them the engine would use.

import { join } from "node:path";
import type { Provider } from "../../../addresses/provider.js";
import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import { loadedRootsOf, type RootOptions, type RootOrPath } from "../../../load/loader.js";
import { currentLockFile, type LockEntry } from "../../../load/lock/lock-file.js";
import type { LoadedRoot } from "../../../load/root.js";
import { type ProviderRequirement, providerRequirements } from "../../../requirements/requirements.js";
import type { Constraints } from "../../../versions/constraints.js";
import { compareVersions, parseVersion, type Version } from "../../../versions/version.js";
import { currentPlatform } from "../../machine.js";
import { RegistryClients } from "../../registry/client.js";
import { withEnvironment } from "../../registry/options.js";
import { allPackages, executableIn, type LocalPackage, legacyPackages, packagesOf } from "../sources/layout.js";
import type { Installation } from "../sources/methods.js";
import { ProviderSources } from "../sources/sources.js";

/** A provider's package on this machine, and where it was found. */
export interface ProviderPackage extends Omit<LocalPackage, "version"> {
  /** A build of the user's own has none. */
  readonly version: string | undefined;
  /** `installed` is the root's `.terraform` folder. */
  readonly origin: "dev-override" | "installed" | "plugin-cache" | "mirror";
  /** From the `_x5` that ends some programs' names. Otherwise only starting it would tell. */
  readonly protocol: number | undefined;
  /** Why today's engines pass over it, if they do. */
  readonly ignored: string | undefined;
}

/** Each field that is given must match. */
export interface PackageQuery {
  /** A provider or its FQN. */
  readonly provider?: Provider | string | undefined;
  /** A build of the user's own meets any constraint. */
  readonly constraints?: Constraints | undefined;
  readonly platform?: string | undefined;
  /** Leaves out the packages that are known to speak another. */
  readonly protocol?: number | undefined;
}

function isNewer(a: ProviderPackage, b: ProviderPackage): boolean {
  if (a.version === undefined || b.version === undefined) return b.version !== undefined;
  const [left, right] = [a.version, b.version].map((text) => parseVersion(text, "provider")) as [Version, Version];
  return compareVersions(left, right) > 0;
}

/** Packages in the engine's order of preference. Immutable. */
export class PackageSet {
  constructor(private readonly packages: readonly ProviderPackage[]) {}

  get size(): number {
    return this.packages.length;
  }

  [Symbol.iterator](): IterableIterator<ProviderPackage> {
    return this.packages.values();
  }

  /** The packages that match. */
  where({ provider, constraints, platform, protocol }: PackageQuery): PackageSet {
    return new PackageSet(
      this.packages.filter(
        (item) =>
          (!provider || `${provider}` === `${item.provider}`) &&
          (!platform || platform === item.platform) &&
          (!protocol || protocol === (item.protocol ?? protocol)) &&
          (!constraints || item.version === undefined || constraints.allows(item.version)),
      ),
    );
  }

  /** The highest version that is not ignored, and the first among equals. A build of the user's own beats all. */
  newest(): ProviderPackage | undefined {
    let best: ProviderPackage | undefined;
    for (const item of this.packages) if (!item.ignored && (!best || isNewer(item, best))) best = item;
    return best;
  }
}

/** The package that the engine would use for a requirement, or why none fits. */
export interface PackageSelection {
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
): PackageSelection {
  const { provider, constraints } = requirement;
  const answer = (status: PackageSelection["status"], reason: string, chosen?: ProviderPackage): PackageSelection => ({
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

/** The packages that a root can see: all of them, or one provider's. */
export function packagesIn(installation: Installation, only?: Provider): PackageSet {
  const { files, root, providersDirectory, cacheDirectory, overrides, methods } = installation;
  const describe = (
    item: Omit<LocalPackage, "version"> & Pick<ProviderPackage, "version">,
    origin: ProviderPackage["origin"],
    permitted = true,
  ): ProviderPackage => {
    const program = item.layout === "unpacked" ? executableIn(files, item.path, item.provider) : item.path;
    const protocol = /_x(\d+)(\.exe)?$/i.exec(program ?? "")?.[1];
    let ignored: string | undefined;
    if (item.layout === "legacy") ignored = "today's engines do not read this flat layout";
    else if (!permitted) ignored = "provider_installation excludes it from this mirror";
    else if (!program) ignored = "it holds no program of this provider's name";
    return { ...item, origin, protocol: protocol ? Number(protocol) : undefined, ignored };
  };
  const scan = (folder: string | undefined): LocalPackage[] =>
    folder === undefined ? [] : only ? packagesOf(files, folder, only) : allPackages(files, folder, root.engine);
  const oldDirectory = only ? [] : legacyPackages(files, join(providersDirectory, "../plugins"), root.engine);
  const mirrors = new Set(methods.filter(({ kind }) => kind === "filesystem_mirror").map(({ location }) => location));
  const platform = currentPlatform();
  return new PackageSet([
    ...Array.from(overrides.values(), (override) =>
      describe({ ...override, version: undefined, platform, layout: "unpacked" }, "dev-override"),
    ),
    ...[...scan(providersDirectory), ...oldDirectory].map((item) => describe(item, "installed")),
    ...scan(cacheDirectory).map((item) => describe(item, "plugin-cache")),
    ...[...mirrors].flatMap((folder) =>
      scan(folder).map((item) => {
        const permitted = installation.methodsFor(item.provider).some(({ location }) => location === folder);
        return describe(item, "mirror", permitted);
      }),
    ),
  ]).where({ provider: only });
}

/** What is on this machine for a root. */
export interface FoundPackages {
  readonly packages: PackageSet;
  /** For each required provider, by FQN. */
  readonly selections: ReadonlyMap<string, PackageSelection>;
  /** About the lock file and the CLI configuration. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Lists the provider packages that a root can see, and which the engine would use. It hashes and starts nothing. */
export function findPackages(given: RootOrPath, options: RootOptions = {}): FoundPackages {
  const [root] = [...loadedRootsOf(given, options)] as [LoadedRoot];
  const sources = new ProviderSources(new RegistryClients(withEnvironment(options)));
  const installation = sources.installation(root);
  const packages = packagesIn(installation);
  const lock = currentLockFile(root);
  const selections = new Map(
    Array.from(providerRequirements(root.config), ([fqn, need]) => [
      fqn,
      select(need, lock?.entries.get(fqn), packages, installation),
    ]),
  );
  return { packages, selections, diagnostics: [...sources.clients.diagnostics, ...(lock?.diagnostics ?? [])] };
}
