import type { Provider } from "../../../addresses/provider.js";
import type { Constraints } from "../../../versions/constraints.js";
import { compareVersions, parseVersion, type Version } from "../../../versions/version.js";
import type { LocalPackage } from "../sources/layout.js";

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
