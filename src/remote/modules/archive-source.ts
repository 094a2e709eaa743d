import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { splitQuery } from "../../addresses/source-text.js";
import { listOf, quote } from "../../util/wording.js";
import { extractTar } from "../archives/tar.js";
import { readRange } from "../archives/unpacker.js";
import { extractZip } from "../archives/zip.js";
import { InstallError } from "../failure.js";
import type { RegistryClient } from "../registry/client.js";
import { displayUrl, httpUrl } from "../registry/documents.js";
import { textOf } from "../registry/http.js";
import type { ArchiveFormat, DownloadAddress } from "./address.js";
import type { Package } from "./package.js";
import type { DirectLocation } from "./registry.js";
import { cacheName, type PackageStore } from "./store.js";

const MAGIC_BYTES: readonly [string, ArchiveFormat][] = [
  ["\x1f\x8b", "gzip"],
  ["BZh", "bzip2"],
  ["\xfd7zXZ", "xz"],
];
const ALGORITHMS_BY_LENGTH = new Map([
  [32, "md5"],
  [40, "sha1"],
  [64, "sha256"],
  [128, "sha512"],
]);

interface Checksum {
  readonly algorithm: string;
  readonly hex: string;
}

function parseChecksum(text: string): Checksum {
  const [, written, hex = ""] = /^(?:(\w+):)?([\da-f]+)$/.exec(text.toLowerCase()) ?? [];
  const algorithm = ALGORITHMS_BY_LENGTH.get(hex.length);
  if (algorithm && (written ?? algorithm) === algorithm) return { algorithm, hex };
  const detail = `Write "checksum" as ${listOf(ALGORITHMS_BY_LENGTH.values())}, a colon, and the whole digest in hex.`;
  throw new InstallError("checksum-mismatch", detail);
}

/** `file:URL` names a list such as SHA256SUMS. */
async function checksumOf({ url, checksum }: DownloadAddress, client: RegistryClient): Promise<Checksum | undefined> {
  if (!checksum?.startsWith("file:")) return checksum ? parseChecksum(checksum) : undefined;
  const list = httpUrl(checksum.slice("file:".length), undefined, "The checksum file");
  const text = textOf(await client.http.document(list, client.loginFor(list)));
  const name = posix.basename(splitQuery(url)[0]);
  for (const [, hex = "", file = name] of text.matchAll(/^([\da-f]+)(?:[ \t]+\*?(.+?))?\r?$/gim))
    if (posix.basename(file) === name) return parseChecksum(hex);
  throw new InstallError("checksum-mismatch", `${displayUrl(list)} has no checksum for ${quote(name)}.`);
}

/** Fetches an archive, or takes it from `localFile`. It is kept under the hash of its bytes. */
export async function fetchArchive(
  address: DownloadAddress & { readonly format: ArchiveFormat },
  localFile: string | undefined,
  client: RegistryClient,
  store: PackageStore,
): Promise<Package> {
  const { format } = address;
  const checksum = await checksumOf(address, client);
  const algorithm = checksum?.algorithm ?? "sha256";
  // MD5 and SHA-1 can be forged, so such a digest stands for its own address alone.
  const scope = algorithm === "md5" || algorithm === "sha1" ? splitQuery(address.url)[0] : undefined;
  const idOf = (hex: string): string => cacheName("archive", format, algorithm, hex, scope);
  const cached = checksum && store.find(idOf(checksum.hex));
  if (cached) return cached;

  const verify = async (file: string, digest: string): Promise<Package> => {
    if (checksum && digest !== checksum.hex)
      throw new InstallError("checksum-mismatch", `The archive's ${algorithm} is ${digest}, not ${checksum.hex}.`);
    return unpack(file, format, idOf(digest), store);
  };
  if (localFile) return verify(localFile, createHash(algorithm).update(readFileSync(localFile)).digest("hex"));
  const url = httpUrl(address.url, undefined, "The source");
  const options = { ...client.loginFor(url), algorithm, maxBytes: store.limits.maxBytes };
  return store.cache.download(client.http, url, options, verify);
}

/** Fetches an archive that a registry serves itself. The protocol leaves its format to be told from its first bytes. */
export async function fetchDirect(
  { url, tokenHost }: DirectLocation,
  client: RegistryClient,
  store: PackageStore,
): Promise<Package> {
  const credentials = tokenHost === undefined ? {} : await client.credentialsFor(tokenHost);
  return store.cache.download(client.http, url, { ...credentials, maxBytes: store.limits.maxBytes }, (file, digest) => {
    const start = readRange(file, 0, 8).toString("latin1");
    const format = MAGIC_BYTES.find(([magic]) => start.startsWith(magic))?.[1] ?? "zip";
    return unpack(file, format, cacheName("archive", format, "sha256", digest, undefined), store);
  });
}

async function unpack(file: string, format: ArchiveFormat, id: string, store: PackageStore): Promise<Package> {
  const unpacked = await store.obtain(id, (directory) =>
    format === "zip" ? extractZip(file, directory, store.limits) : extractTar(file, format, directory, store.limits),
  );
  return { ...unpacked, downloaded: true };
}
