import { createReadStream, statSync } from "node:fs";
import { pipeline } from "node:stream";
import * as zlib from "node:zlib";
import { type Entry, fromBufferPromise, openPromise, type ZipFile } from "yauzl";
import { quote } from "../../util/wording.js";
import { archiveFailure, DEFAULT_LIMITS, type PackageLimits, readRange, Unpacker } from "./unpacker.js";

const CHUNK_BYTES = 2 ** 20;
const SMALL_BYTES = 8 * 2 ** 20;
const END_RECORD_SIGNATURE = "PK\x05\x06";
const ZIP64_LOCATOR_SIGNATURE = "PK\x06\x07";
const END_RECORD_BYTES = 22;
/** How far from the end of a file the engines look for that record. */
const MAX_TAIL_BYTES = 65 * 1024;

/** One entry of a zip. A folder's name ends in `/`. */
interface ZipEntry {
  readonly name: string;
  readonly mode: number;
  readonly crc32: number;
  open(): Promise<AsyncIterable<Buffer>>;
}

/**
 * yauzl's own streams cost more to set up than a small file does to inflate, and move a large one in steps of 16 kB,
 * each a trip to another thread. Avoiding them halves the time for both. `archive` is a path, or the bytes of a small or padded zip.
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

/** Where the zip lies in its file. The engines pass over bytes before and after it, and yauzl does not. */
function boundsOf(file: string, size: number): { start: number; end: number } {
  const tailStart = Math.max(0, size - MAX_TAIL_BYTES);
  const tail = readRange(file, tailStart, size);
  const record = tail.subarray(0, 4 - END_RECORD_BYTES).lastIndexOf(END_RECORD_SIGNATURE);
  if (record < 0) return { start: 0, end: size };
  const directorySize = tail.readUInt32LE(record + 12);
  const directoryOffset = tail.readUInt32LE(record + 16);
  const commentLength = tail.readUInt16LE(record + 20);
  const isZip64 = tail.toString("latin1", record - 20, record - 16) === ZIP64_LOCATOR_SIGNATURE;
  const start = isZip64 ? 0 : Math.max(0, tailStart + record - directorySize - directoryOffset);
  return { start, end: Math.min(size, tailStart + record + END_RECORD_BYTES + commentLength) };
}

/** Hands each entry to `visit`, one at a time and as a stream. Names are not checked. */
export async function readZip(file: string, visit: (entry: ZipEntry) => Promise<void>): Promise<void> {
  const { size } = statSync(file);
  const { start, end } = boundsOf(file, size);
  const archive = size <= SMALL_BYTES || end - start < size ? readRange(file, start, end) : file;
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
