import { createHash } from "node:crypto";
import { createReadStream, readdirSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { sortedBy } from "../../../util/collections.js";
import { quote } from "../../../util/wording.js";
import { Allowance, type PackageLimits } from "../../archives/unpacker.js";
import { readZip } from "../../archives/zip.js";
import { InstallError } from "../../failure.js";

/** The largest providers unpack to more than a gigabyte. */
export const PROVIDER_LIMITS: PackageLimits = { maxBytes: 4 * 2 ** 30, maxFiles: 10_000 };

async function sha256(chunks: AsyncIterable<Buffer>, allowance?: Allowance): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of chunks) {
    allowance?.spend(0, chunk.length);
    hash.update(chunk);
  }
  return hash.digest("hex");
}

function sha256OfFile(path: string): Promise<string> {
  return sha256(createReadStream(path, { highWaterMark: 2 ** 20 }));
}

/** The hash of a listing of the files' own hashes. */
function h1(digests: ReadonlyMap<string, string>): string {
  const hash = createHash("sha256");
  for (const [name, digest] of sortedBy(digests, ([name]) => name)) {
    // Such a name could pass for the lines of other files.
    if (name.includes("\n")) throw new InstallError("invalid-package", `The name ${quote(name)} has a line break.`);
    hash.update(`${digest}  ${name}\n`);
  }
  return `h1:${hash.digest("base64")}`;
}

/** Paths with `/`. A link counts as the file that it leads to. */
function filesIn(folder: string): string[] {
  const allowance = new Allowance(PROVIDER_LIMITS);
  const below = (prefix: string): string[] =>
    readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((entry) => {
      const name = prefix + entry.name;
      const stats = statSync(join(folder, name));
      allowance.spend(1, stats.size);
      if (entry.isDirectory()) return below(`${name}/`);
      if (stats.isFile()) return [name];
      throw new InstallError("invalid-package", `${quote(name)} in the package is not a regular file.`);
    });
  return below("");
}

/** The `h1:` hash of an unpacked package. */
export async function hashFolder(folder: string): Promise<string> {
  const digests = new Map<string, string>();
  for (const name of filesIn(folder)) digests.set(name, await sha256OfFile(join(folder, name)));
  return h1(digests);
}

/** `nameOf` gives the name under which an entry counts, if it does. */
async function hashEntries(file: string, nameOf: (stored: string) => string | undefined): Promise<string> {
  const digests = new Map<string, string>();
  const allowance = new Allowance(PROVIDER_LIMITS);
  await readZip(file, async ({ name, open }) => {
    allowance.spend(1, 0);
    const counted = nameOf(name);
    if (counted !== undefined) digests.set(counted, await sha256(await open(), allowance));
  });
  return h1(digests);
}

/** The `h1:` hash that a zip would have once it is unpacked. */
export function hashZipContent(file: string): Promise<string> {
  return hashEntries(file, (name) => (name.endsWith("/") ? undefined : posix.normalize(name)));
}

/** The `h1:` hash that `providers mirror` publishes for a zip. Its folder entries count too, as empty files. */
export function hashZipAsStored(file: string): Promise<string> {
  return hashEntries(file, (name) => name);
}

/** The `zh:` hash of a zip. */
export async function hashZipFile(file: string): Promise<string> {
  return `zh:${await sha256OfFile(file)}`;
}

/** Changes whenever a file of an unpacked package does, and takes no reading. It proves nothing about content. */
export function fingerprint(folder: string): string {
  const hash = createHash("sha256");
  for (const name of filesIn(folder).sort()) {
    const { dev, ino, size, mtimeNs, ctimeNs } = statSync(join(folder, name), { bigint: true });
    hash.update(`${dev} ${ino} ${size} ${mtimeNs} ${ctimeNs} ${name}\0`);
  }
  return hash.digest("hex");
}
