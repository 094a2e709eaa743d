import { createReadStream } from "node:fs";
import * as stream from "node:stream";
import { createGunzip } from "node:zlib";
import { Parser, type ReadEntry } from "tar";
import bzip2 from "unbzip2-stream";
import { XzReadableStream } from "xz-decompress";
import { Allowance, archiveFailure, type PackageLimits, Unpacker } from "./unpacker.js";

export type Compression = "gzip" | "bzip2" | "xz";

/** A header and padding, with room for a long name. */
const OVERHEAD_PER_ENTRY = 4096;

function decompress(file: string, compression: Compression): AsyncIterable<Uint8Array> {
  const { pipeline, PassThrough, Readable } = stream;
  const input = createReadStream(file);
  if (compression === "xz") return new XzReadableStream(Readable.toWeb(input) as ReadableStream);
  // A failure reaches the reader through the last stream.
  if (compression === "bzip2") return pipeline(input, bzip2(), new PassThrough(), () => {});
  return pipeline(input, createGunzip({ chunkSize: 2 ** 16 }), () => {});
}

/** Unpacks into a new folder. As with the engines, a link or a device becomes an empty file. */
export async function extractTar(
  file: string,
  compression: Compression,
  folder: string,
  limits: PackageLimits,
): Promise<void> {
  const unpacker = new Unpacker(folder, limits);
  // Bytes that belong to no file cost time too.
  const whole = new Allowance({ ...limits, maxBytes: limits.maxBytes + (limits.maxFiles + 4) * OVERHEAD_PER_ENTRY });
  const parser = new Parser({ strict: true, brotli: false, zstd: false });
  let failure: unknown;
  const attempt = (step: () => void): void => {
    try {
      if (!failure) step();
    } catch (thrown) {
      failure = thrown;
    }
  };
  parser.on("error", (error) => {
    failure ??= error;
  });
  parser.on("entry", (entry: ReadEntry) => {
    attempt(() =>
      entry.type === "Directory" ? unpacker.folder(entry.path) : unpacker.file(entry.path, entry.mode ?? 0),
    );
    entry.on("data", (chunk) => attempt(() => unpacker.write(chunk)));
  });
  try {
    for await (const chunk of decompress(file, compression)) {
      whole.spend(0, chunk.length);
      parser.write(Buffer.from(chunk));
      if (failure) throw failure;
    }
    parser.end();
    if (failure) throw failure;
  } catch (thrown) {
    throw archiveFailure(thrown, `tar (${compression})`);
  } finally {
    unpacker.close();
  }
}
