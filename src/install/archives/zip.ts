import type { Readable } from "node:stream";
import type { Entry, ZipFile } from "yauzl";
import { onDemand } from "../../diagnostics/on-demand.js";
import { quote } from "../../diagnostics/wording.js";
import { archiveFailure, DEFAULT_LIMITS, type PackageLimits, Unpacker } from "./unpacker.js";

const zlib = onDemand<typeof import("node:zlib")>("node:zlib");
const yauzl = onDemand<typeof import("yauzl")>("yauzl");

/** One entry of a zip. A folder's name ends in `/`. */
export interface ZipEntry {
  readonly name: string;
  readonly mode: number;
  readonly crc32: number;
  open(): Promise<AsyncIterable<Buffer>>;
}

function call<T>(start: (done: (error: Error | null, value: T) => void) => void): Promise<T> {
  return new Promise((resolve, reject) => start((error, value) => (error ? reject(error) : resolve(value))));
}

/** Hands each entry to `visit`, one at a time and as a stream. Names are not checked. */
export async function readZip(file: string, visit: (entry: ZipEntry) => Promise<void>): Promise<void> {
  let zip: ZipFile | undefined;
  try {
    const options = { lazyEntries: true, autoClose: false, decodeStrings: false };
    const opened = await call<ZipFile>((done) => yauzl().open(file, options, done));
    zip = opened;
    await new Promise((resolve, reject) => {
      opened.on("error", reject).on("end", resolve);
      opened.on("entry", (entry: Entry) => {
        const open = (): Promise<Readable> => call((done) => opened.openReadStream(entry, done));
        // The engines take a name's bytes as they are, whatever encoding the zip claims.
        const name = String(entry.fileName);
        visit({ name, mode: entry.externalFileAttributes >>> 16, crc32: entry.crc32, open }).then(
          () => opened.readEntry(),
          reject,
        );
      });
      opened.readEntry();
    });
  } catch (thrown) {
    throw archiveFailure(thrown, "zip");
  } finally {
    zip?.close();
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
      sum = zlib().crc32?.(chunk, sum) ?? crc32;
    }
    if (sum !== crc32) throw new Error(`${quote(name)} is damaged`);
  }).finally(() => unpacker.close());
}
