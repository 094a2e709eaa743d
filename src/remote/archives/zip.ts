import { createReadStream, readFileSync, statSync } from "node:fs";
import { pipeline } from "node:stream";
import * as zlib from "node:zlib";
import type { Entry, ZipFile } from "yauzl";
import { fromBufferPromise, openPromise } from "yauzl";
import { quote } from "../../util/wording.js";
import { archiveFailure, DEFAULT_LIMITS, type PackageLimits, Unpacker } from "./unpacker.js";

const CHUNK_BYTES = 2 ** 20;
const SMALL_BYTES = 8 * 2 ** 20;

/** One entry of a zip. A folder's name ends in `/`. */
export interface ZipEntry {
  readonly name: string;
  readonly mode: number;
  readonly crc32: number;
  open(): Promise<AsyncIterable<Buffer>>;
}

/**
 * yauzl's own streams cost more to set up than a small file does to inflate, and move a large one in steps of 16 kB,
 * each a trip to another thread. Avoiding them halves the time for both. `archive` is a path, or a small zip's bytes.
 */
async function* contentOf(archive: string | Buffer, zip: ZipFile, entry: Entry): AsyncIterable<Buffer> {
  const { compressedSize, uncompressedSize } = entry;
  const isSmall = typeof archive !== "string" && uncompressedSize <= SMALL_BYTES;
  const isLarge = typeof archive === "string" && compressedSize >= CHUNK_BYTES;
  if (!(isSmall || isLarge) || !entry.isCompressed() || entry.isEncrypted())
    return yield* await zip.openReadStreamPromise(entry);
  const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  if (typeof archive !== "string") {
    yield zlib.inflateRawSync(archive.subarray(start, start + compressedSize), {
      maxOutputLength: uncompressedSize || 1,
    });
    return;
  }
  const packed = createReadStream(archive, { start, end: start + compressedSize - 1, highWaterMark: CHUNK_BYTES });
  // A failure of either stream reaches whoever reads the last.
  yield* pipeline(packed, zlib.createInflateRaw({ chunkSize: CHUNK_BYTES }), () => {});
}

/** Hands each entry to `visit`, one at a time and as a stream. Names are not checked. */
export async function readZip(file: string, visit: (entry: ZipEntry) => Promise<void>): Promise<void> {
  const archive = statSync(file).size <= SMALL_BYTES ? readFileSync(file) : file;
  const options = { lazyEntries: true, decodeStrings: false };
  try {
    const zip = await (typeof archive === "string" ? openPromise(file, options) : fromBufferPromise(archive, options));
    for await (const entry of zip.eachEntry()) {
      const { fileName, externalFileAttributes, crc32 } = entry;
      const open = async (): Promise<AsyncIterable<Buffer>> => contentOf(archive, zip, entry);
      // The engines take a name's bytes as they are, whatever encoding the zip claims.
      await visit({ name: String(fileName), mode: externalFileAttributes >>> 16, crc32, open });
    }
  } catch (thrown) {
    throw archiveFailure(thrown, "zip");
  }
}

/** Unpacks into a new folder. As with the engines, a link becomes a plain file that holds its target. */
export async function extractZip(file: string, folder: string, limits: PackageLimits = DEFAULT_LIMITS): Promise<void> {
  const unpacker = new Unpacker(folder, limits);
  await readZip(file, async ({ name, mode, crc32, open }) => {
    if (name.endsWith("/")) return unpacker.folder(name);
    unpacker.file(name, mode);
    let sum = 0;
    for await (const chunk of await open()) {
      unpacker.write(chunk);
      // Node has it from 20.15 on.
      sum = zlib.crc32?.(chunk, sum) ?? crc32;
    }
    if (sum !== crc32) throw new Error(`${quote(name)} is damaged`);
  }).finally(() => unpacker.close());
}
