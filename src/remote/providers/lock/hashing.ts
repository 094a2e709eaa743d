import type { Provider } from "../../../addresses/provider.js";
import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import type { LockEntry } from "../../../load/lock/lock-file.js";
import type { LoadedRoot } from "../../../load/root.js";
import { plural } from "../../../util/wording.js";
import { asInstallError, InstallError } from "../../failure.js";
import type { ProviderFetcher } from "../packages/fetcher.js";
import type { ProviderSources } from "../sources/sources.js";
import type { Pin } from "./lock-text.js";

/** The hashes to lock for a package. */
interface PackageHashes {
  readonly hashes: readonly string[];
  readonly signedBy: string | undefined;
}

/** Each of these is for one platform. */
function contentHashes({ hashes }: Pick<Pin, "hashes">): string[] {
  return hashes.filter((hash) => hash.startsWith("h1:"));
}

/** Works out the hashes of the packages that one root can have. */
export class PackageHashing {
  constructor(
    private readonly root: LoadedRoot,
    private readonly sources: ProviderSources,
    private readonly fetcher: ProviderFetcher,
  ) {}

  /** `known` are the hashes that are locked for this version already. */
  async hashesFor(
    provider: Provider,
    version: string,
    platform: string,
    known: readonly string[],
  ): Promise<PackageHashes> {
    const offer = await this.sources.offer(this.root, provider, version, platform);
    const {
      releaseHashes = [],
      platformHashes = undefined,
      signedBy = undefined,
    } = offer.layout === "remote" ? offer : {};
    // New hashes alone are new platforms. A locked hash that is gone, together with a new one, means a replaced zip.
    const hasLostHash = known.some((hash) => hash.startsWith("zh:") && !releaseHashes.includes(hash));
    if (hasLostHash && releaseHashes.some((hash) => !known.includes(hash))) {
      const detail = "The release no longer has the checksums that are locked for this version.";
      throw mismatch(`${detail} If you trust the change, delete the entry and lock again.`);
    }
    const { h1, zh } = await this.fetcher.fetch(this.sources.clients.for(this.root.engine), offer);
    // "zh:" hashes came signed from a registry. A mirror gives no signature, so its package must match one of them.
    if (releaseHashes.length === 0 && hasLostHash && !known.some((hash) => hash === h1 || hash === zh)) {
      const advice = "Pass --direct to ask the registry or, if you trust the mirror, delete the entry and lock again.";
      throw mismatch(`The mirror's package matches no locked checksum. ${advice}`);
    }
    if ((platformHashes?.get(platform) ?? h1) !== h1)
      throw new InstallError("checksum-mismatch", 'The package does not have the "h1:" hash that its registry lists.');
    return { hashes: [h1, ...releaseHashes, ...(platformHashes?.values() ?? [])], signedBy };
  }

  /** Those of `platforms` that a pin has a hash for. A lock file does not say, so each package has to be hashed. */
  async platformsOf(pin: Pin, platforms: readonly string[]): Promise<string[]> {
    const client = this.sources.clients.for(this.root.engine);
    const isLocked = async (platform: string): Promise<boolean> => {
      const offer = await this.sources.offer(this.root, pin.provider, pin.version, platform);
      return pin.hashes.includes((await this.fetcher.fetch(client, offer)).h1);
    };
    // An old package may be gone, which is no reason to stop an upgrade.
    const found = await Promise.all(
      platforms.map((name) => isLocked(name).catch((thrown) => void asInstallError(thrown))),
    );
    return platforms.filter((_, index) => found[index]);
  }

  /** The platforms for which a pin's version is in a mirror on this machine. */
  mirroredPlatforms({ provider, version }: Pin): string[] {
    return this.sources.mirroredPlatforms(this.root, provider, version);
  }
}

function mismatch(detail: string): InstallError {
  return new InstallError("provider-checksum-mismatch", detail);
}

/** The platforms that a root is locked for, and whether the user chose them. */
export interface Platforms {
  readonly names: readonly string[];
  readonly areChosen: boolean;
}

const ADVICE = 'To keep a platform, name it with --platform, or in "platforms" of .tftree.hcl.';

/** The warning for a new pin that replaces all the hashes of an old one, and serves fewer platforms. */
export async function droppedPlatforms(
  old: LockEntry,
  pin: Pin,
  { names, areChosen }: Platforms,
  hashing: PackageHashing,
): Promise<Diagnostic | undefined> {
  const [before, after] = [contentHashes(old).length, contentHashes(pin).length];
  // More hashes than platforms means that the registry gave those of all.
  if (before === 0 || (after > names.length && after >= before)) return undefined;
  const warning = (had: string): Diagnostic =>
    diagnostic(
      "lock-platform-dropped",
      old.range,
      `${old.provider} ${old.version} ${had}, but ${pin.version} is locked only for ${names.join(", ")}. ${ADVICE}`,
    );

  const others = hashing.mirroredPlatforms(old).filter((platform) => !names.includes(platform));
  const dropped = await hashing.platformsOf(old, others);
  if (dropped.length > 0) return warning(`has a hash for ${dropped.join(", ")}`);
  if (before > after) return warning(`has hashes for ${plural(before, "platform")}`);
  // The counts can be equal and the platforms differ: one hash for darwin_arm64 before, one for linux_amd64 now.
  if (areChosen || !old.provider.equals(pin.provider)) return undefined;
  const kept = await hashing.platformsOf(old, names);
  return kept.length < before ? warning("has a hash that may be for another platform") : undefined;
}
