import * as querystring from "node:querystring";
import { splitQuery } from "../../addresses/source-text.js";
import { listOf, quote } from "../../util/wording.js";
import type { Compression } from "../archives/tar.js";
import { InstallError } from "../failure.js";

export type ArchiveFormat = "zip" | Compression;

const FORMATS = new Map<string, ArchiveFormat>([
  ["zip", "zip"],
  ["tar.gz", "gzip"],
  ["tgz", "gzip"],
  ["tar.bz2", "bzip2"],
  ["tar.tbz2", "bzip2"],
  ["tbz2", "bzip2"],
  ["tar.xz", "xz"],
  ["txz", "xz"],
]);

/** An address without the parameters that are meant for the installer, and what they and its extension say. */
export interface DownloadAddress {
  readonly url: string;
  /** Undefined if it is no archive. */
  readonly format: ArchiveFormat | undefined;
  readonly checksum: string | undefined;
}

/** Takes the parameters that are meant for the installer out of a URL. The rest stay as written, since they may be signed. */
export function takeParameters(url: string, names: readonly string[]): { url: string; taken: URLSearchParams } {
  const [path, query] = splitQuery(url);
  const pairs = query.slice(1).split("&");
  const isTaken = (pair: string): boolean => names.includes(pair.split("=")[0] ?? "");
  const rest = pairs.filter((pair) => !isTaken(pair)).join("&");
  return { url: rest ? `${path}?${rest}` : path, taken: new URLSearchParams(pairs.filter(isTaken).join("&")) };
}

/** The path in a `file:` address. `fileURLToPath` would refuse or change much that the engines take, such as a "#". */
export function pathInFileUrl(address: string, isWindows = process.platform === "win32"): string {
  const path = querystring.unescape(splitQuery(address)[0].replace(/^file:\/\//, ""));
  return isWindows ? path.replace(/^\/(?=[a-z]:)/i, "") : path;
}

export function parseDownloadAddress(text: string): DownloadAddress {
  const { url, taken } = takeParameters(text, ["archive", "checksum"]);
  const [path] = splitQuery(url);
  const named = taken.get("archive") || [...FORMATS.keys()].find((extension) => path.endsWith(`.${extension}`));
  const format = FORMATS.get(named ?? "");
  if (named && !format && named !== "false")
    throw new InstallError("unsupported-source", `"archive" is ${listOf(FORMATS.keys())}, not ${quote(named)}.`);
  const checksum = taken.get("checksum") || undefined;
  if (checksum && !format)
    throw new InstallError(
      "unsupported-source",
      'Only an archive can have a "checksum": name its format with "archive".',
    );
  return { url, format, checksum };
}
