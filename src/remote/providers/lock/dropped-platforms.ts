import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import type { LockEntry } from "../../../load/lock-file.js";
import { plural } from "../../../util/wording.js";
import { contentHashes, type PackageHashing } from "./hashing.js";
import type { Pin } from "./lock-text.js";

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
