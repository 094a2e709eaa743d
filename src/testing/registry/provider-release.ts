import { createHash } from "node:crypto";
import * as openpgp from "openpgp";
import { type PackageFiles, zipOf } from "./archives.js";

/** One version of a provider. */
export interface ProviderRelease {
  /** By platform, such as `linux_amd64`: the files of the package, or a finished zip. A stub for four platforms by default. */
  readonly packages?: Readonly<Record<string, PackageFiles | Uint8Array>>;
  /** `["5.0"]` by default. */
  readonly protocols?: readonly string[];
}

interface Signer {
  readonly keyId: string;
  readonly armor: string;
  sign(content: Uint8Array): Promise<Uint8Array>;
}

const STUB_PLATFORMS = ["darwin_arm64", "linux_amd64", "linux_arm64", "windows_amd64"];

let signer: Promise<Signer> | undefined;

async function createSigner(): Promise<Signer> {
  const date = new Date(2020, 0, 1);
  const userIDs = [{ name: "tftree loopback registry" }];
  const { privateKey } = await openpgp.generateKey({ type: "rsa", rsaBits: 2048, userIDs, date, format: "object" });
  return {
    keyId: privateKey.getKeyID().toHex().toUpperCase(),
    armor: privateKey.toPublic().armor(),
    async sign(binary) {
      const message = await openpgp.createMessage({ binary });
      return (await openpgp.sign({ message, signingKeys: privateKey, detached: true, format: "binary" })) as Uint8Array;
    },
  };
}

export function packagesOf(
  type: string,
  version: string,
  release: ProviderRelease,
): [string, PackageFiles | Uint8Array][] {
  if (release.packages) return Object.entries(release.packages);
  return STUB_PLATFORMS.map((platform) => [platform, { [`terraform-provider-${type}_v${version}`]: platform }]);
}

/** The zips of a release, its SHA256SUMS and their signature. */
export interface BuiltRelease {
  readonly zips: readonly { platform: string; bytes: Uint8Array; shasum: string; filename: string }[];
  readonly sums: string;
  readonly signature: Uint8Array;
  readonly key: { key_id: string; ascii_armor: string };
}

export async function buildRelease(type: string, version: string, release: ProviderRelease): Promise<BuiltRelease> {
  const zips = await Promise.all(
    packagesOf(type, version, release).map(async ([platform, content]) => {
      const bytes = content instanceof Uint8Array ? content : await zipOf(content);
      const shasum = createHash("sha256").update(bytes).digest("hex");
      return { platform, bytes, shasum, filename: `terraform-provider-${type}_${version}_${platform}.zip` };
    }),
  );
  const sums = zips.map(({ shasum, filename }) => `${shasum}  ${filename}\n`).join("");
  signer ??= createSigner();
  const { keyId, armor, sign } = await signer;
  return { zips, sums, signature: await sign(Buffer.from(sums)), key: { key_id: keyId, ascii_armor: armor } };
}
