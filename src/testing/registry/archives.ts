import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { Header, Pax } from "tar";
import { ZipFile } from "yazl";

/** The content of a package, by path. `{ link }` is a symbolic link. */
export type PackageFiles = Readonly<Record<string, string | Uint8Array | { readonly link: string }>>;

const MTIME = new Date(2020, 0, 1);
const BLOCK = 512;

function entriesOf(files: PackageFiles): { path: string; bytes: Buffer; link: string | undefined; mode: number }[] {
  return Object.entries(files).map(([path, content]) => {
    const isLink = typeof content === "object" && "link" in content;
    const bytes = Buffer.from(isLink ? content.link : content);
    const executable = path.startsWith("terraform-provider-") || path.endsWith(".sh");
    return { path, bytes, link: isLink ? content.link : undefined, mode: executable ? 0o755 : 0o644 };
  });
}

/** A zip of these files. Providers and `.sh` files are executable. */
export function zipOf(files: PackageFiles): Promise<Uint8Array> {
  const zip = new ZipFile();
  for (const { path, bytes, link, mode } of entriesOf(files))
    zip.addBuffer(bytes, path, { mtime: MTIME, mode: link === undefined ? 0o100000 | mode : 0o120777 });
  zip.end();
  return buffer(zip.outputStream);
}

/** A tar.gz of these files. Paths are written as given, so a test can make unsafe ones. */
export function tarballOf(files: PackageFiles): Uint8Array {
  const blocks = entriesOf(files).flatMap(({ path, bytes, link, mode }) => {
    const header = Buffer.alloc(BLOCK);
    const body = link === undefined ? bytes : Buffer.alloc(0);
    const kind = link === undefined ? ({ type: "File" } as const) : ({ type: "SymbolicLink", linkpath: link } as const);
    const needsPax = new Header({ path, mode, size: body.length, mtime: MTIME, ...kind }).encode(header);
    const pax = needsPax ? [new Pax({ path, linkpath: link }).encode()] : [];
    return [...pax, header, body, Buffer.alloc(-body.length & (BLOCK - 1))];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]));
}
