import * as openpgp from "openpgp";
import type { Provider } from "../../../addresses/provider.js";
import { ENGINES } from "../../../engines/engines.js";
import { byKey, memoize } from "../../../util/memoize.js";
import { listOf, quote } from "../../../util/wording.js";
import { InstallError, unlessMissing } from "../../failure.js";
import type { RegistryClient } from "../../registry/client.js";
import { displayUrl, field, httpUrl, listAt } from "../../registry/documents.js";
import { jsonOf, textOf } from "../../registry/http.js";
import type { PackageSource, RemoteZip } from "./sources.js";

/**
 * The ID of the key that made a binary, detached OpenPGP signature of `content`, if one of `armoredKeys` did.
 * Publishers extend a key and leave the old copy in the registry, so the engines take an expired key by default.
 */
export async function signerOf(
  content: Uint8Array,
  binarySignature: Uint8Array,
  armoredKeys: readonly string[],
  { expiryCounts = false } = {},
): Promise<string | undefined> {
  const { hash, signature: types } = openpgp.enums;
  // As with the engines, old releases stay valid: those with DSA, short RSA keys, secp256k1 or SHA-1.
  const config = {
    ...openpgp.config,
    minRSABits: 1024,
    rejectPublicKeyAlgorithms: new Set<never>(),
    rejectCurves: new Set<never>(),
    rejectMessageHashAlgorithms: new Set([hash.md5, hash.ripemd]),
  };
  const now = new Date();
  // `openpgp.verify` always tests the key at the signature's date. With no date, only bindings and revocations count.
  const keyDate = expiryCounts ? now : null;
  const verify = async (armoredKeys: string): Promise<string> => {
    const keys = await openpgp.readKeys({ armoredKeys, config });
    const [data] = (await openpgp.createMessage({ binary: content })).packets;
    const { packets } = await openpgp.readSignature({ binarySignature, config });
    const attempts = keys.flatMap((key) =>
      Array.from(packets, async (signature) => {
        const { issuerKeyID, signatureType } = signature;
        if (signatureType !== types.binary && signatureType !== types.text) throw new Error("It signs no document.");
        const { keyPacket } = await key.getSigningKey(issuerKeyID, keyDate, undefined, config);
        await signature.verify(keyPacket, signatureType, data as object, now, true, config);
        return issuerKeyID.toHex().toUpperCase();
      }),
    );
    return Promise.any(attempts);
  };
  return Promise.any(armoredKeys.map(verify)).catch(() => undefined);
}

interface Checksums {
  readonly lines: readonly { readonly digest: string; readonly filename: string }[];
  readonly signedBy: string | undefined;
}

/** The `h1:` hash of each platform in a reply's `packages`, if its zip is one of those that the release has signed. */
function listedHashes(packages: unknown, releaseHashes: readonly string[]): Map<string, string> {
  const byPlatform = new Map<string, string>();
  for (const [platform, described] of Object.entries(packages ?? {})) {
    const hashes = listAt(described, "hashes").map(String);
    const h1 = hashes.find((hash) => /^h1:[\w+/]{43}=$/.test(hash));
    const isSigned = hashes.every((hash) => !hash.startsWith("zh:") || releaseHashes.includes(hash));
    if (h1 && isSigned) byPlatform.set(platform, h1);
  }
  return byPlatform;
}

/** A provider's own registry. It offers a package only once the release's checksums and signature agree. */
export class ProviderRegistry implements PackageSource {
  readonly name: string;
  private readonly checksums = memoize(byKey<Promise<Checksums>>);

  constructor(
    private readonly client: RegistryClient,
    private readonly provider: Provider,
  ) {
    this.name = provider.host;
  }

  async versions(): Promise<{ versions: string[]; warnings: string[] }> {
    const { host, namespace, type } = this.provider;
    const document = await this.client.ask(host, "providers.v1", `${namespace}/${type}/versions`).catch(unlessMissing);
    const answer = document && jsonOf(document);
    const versions = listAt(answer, "versions").map((entry) => String(field(entry, "version")));
    return { versions, warnings: listAt(answer, "warnings").map(String) };
  }

  async offer(version: string, platform: string): Promise<RemoteZip | undefined> {
    const { host, namespace, type } = this.provider;
    const path = `${namespace}/${type}/${version}/download/${platform.replace("_", "/")}`;
    const document = await this.client.ask(host, "providers.v1", path).catch(unlessMissing);
    if (!document) return undefined;
    const answer = jsonOf(document);
    const urlAt = (name: string): URL => httpUrl(field(answer, name), document.url, `The registry's ${quote(name)}`);

    const protocols = listAt(answer, "protocols").map(String);
    if (protocols.length > 0 && !protocols.some((protocol) => /^[56](\.|$)/.test(protocol))) {
      const detail = `It speaks plugin protocol ${listOf(protocols, "and")}, and today's engines need 5 or 6.`;
      throw new InstallError("unsupported-plugin-protocol", `${detail} Constrain the provider to another version.`);
    }
    if (`${field(answer, "os")}_${field(answer, "arch")}` !== platform)
      throw new InstallError("download-failed", `${host} answered with a package for another platform.`);

    const keys = listAt(field(answer, "signing_keys"), "gpg_public_keys").map((key) => `${field(key, "ascii_armor")}`);
    const sumsUrl = urlAt("shasums_url");
    const signatureUrl = keys.length === 0 && this.mayBeUnsigned ? undefined : urlAt("shasums_signature_url");
    const { lines, signedBy } = await this.checksums(`${sumsUrl} ${signatureUrl} ${keys}`, () =>
      this.readChecksums(sumsUrl, signatureUrl, keys),
    );
    const digest = lines.find(({ filename }) => filename === field(answer, "filename"))?.digest;
    if (digest !== `${field(answer, "shasum")}`.toLowerCase())
      throw new InstallError("checksum-mismatch", `The checksum that ${host} gives is not in ${displayUrl(sumsUrl)}.`);
    const releaseHashes = lines.map((line) => `zh:${line.digest}`);
    const { readsPackageHashes } = ENGINES[this.client.engine].registry;
    const platformHashes = listedHashes(readsPackageHashes ? field(answer, "packages") : undefined, releaseHashes);
    const url = urlAt("download_url");
    return { layout: "remote", url, expected: [`zh:${digest}`], releaseHashes, platformHashes, signedBy };
  }

  /** OpenTofu's own registry has no key for many providers. */
  private get mayBeUnsigned(): boolean {
    const { engine, env } = this.client;
    const { defaultHost, registry } = ENGINES[engine];
    const variable = registry.enforceSignaturesVariable;
    return variable !== undefined && env[variable] !== "true" && this.provider.host === defaultHost;
  }

  private async readChecksums(url: URL, signatureUrl: URL | undefined, keys: readonly string[]): Promise<Checksums> {
    const { http, engine, env } = this.client;
    const variable = ENGINES[engine].registry.enforceKeyExpiryVariable;
    const expiryCounts = variable !== undefined && env[variable] === "true";
    const [sums, signature] = await Promise.all([http.document(url), signatureUrl && http.document(signatureUrl)]);
    const signedBy = signature && (await signerOf(sums.body, signature.body, keys, { expiryCounts }));
    if (signature && !signedBy) {
      const detail = `The signature of ${displayUrl(url)} was not made by any valid key that ${this.name} lists for this provider.`;
      throw new InstallError("invalid-signature", `${detail} Tell its publisher, and do not use this release.`);
    }
    const lines = Array.from(
      textOf(sums).matchAll(/^([\da-f]{64})[ \t]+\*?(\S+)/gim),
      ([, digest = "", filename = ""]) => ({
        digest: digest.toLowerCase(),
        filename,
      }),
    );
    return { lines, signedBy };
  }
}
