import type { LocalPackage } from "./layout.js";

/** A zip that a server offers. */
export interface RemotePackage {
  readonly layout: "remote";
  readonly url: URL;
  /** The download must match one of these, unless there are none. */
  readonly expected: readonly string[];
  /** The `zh:` hash of every file of the release. Only a registry gives them. */
  readonly releaseHashes: readonly string[];
  /** By platform, the `h1:` hashes that the registry lists for those files. Only OpenTofu reads them. */
  readonly platformHashes?: ReadonlyMap<string, string>;
  /** The ID of the key that signed `releaseHashes`. */
  readonly signedBy: string | undefined;
}

/** Where one version of a provider can be had for one platform. */
export type Offer = RemotePackage | LocalPackage;

/** A registry or a mirror, asked about one provider. */
export interface PackageSource {
  /** For messages. */
  readonly name: string;
  /** As listed: some may be malformed. */
  versions(): Promise<{ versions: string[]; warnings?: string[] }>;
  offer(version: string, platform: string): Promise<Offer | undefined>;
}
