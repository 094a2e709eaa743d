import { closeSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { quote } from "../../util/wording.js";
import { InstallError, isSystemError } from "../failure.js";

/** How much one package may hold once it is unpacked. */
export interface PackageLimits {
  readonly maxBytes: number;
  /** Folders count too. */
  readonly maxFiles: number;
}

export const DEFAULT_LIMITS: PackageLimits = { maxBytes: 2 ** 30, maxFiles: 100_000 };

/** Counts what a package holds, and throws once that is too much. */
export class Allowance {
  private bytes = 0;
  private files = 0;

  constructor(private readonly limits: PackageLimits) {}

  spend(files: number, bytes: number): void {
    this.files += files;
    this.bytes += bytes;
    const { maxBytes, maxFiles } = this.limits;
    if (this.files <= maxFiles && this.bytes <= maxBytes) return;
    const limit = this.files > maxFiles ? `${maxFiles} files` : `${maxBytes / 2 ** 20} MiB`;
    throw new InstallError("package-too-large", `Unpacked, it holds more than ${limit}, which is tftree's limit.`);
  }
}

/** A reader's complaint about an archive as an `InstallError`. */
export function archiveFailure(thrown: unknown, format: string): unknown {
  if (!(thrown instanceof Error) || thrown instanceof InstallError || isSystemError(thrown)) return thrown;
  return new InstallError("invalid-package", `The download is not a sound ${format} archive: ${thrown.message}.`);
}

/** Writes an archive's entries into a new folder. It makes only plain files and folders, so no path can lead out. */
export class Unpacker {
  private readonly allowance: Allowance;
  private readonly folders = new Set<string>();
  private descriptor: number | undefined;

  constructor(
    private readonly destination: string,
    limits: PackageLimits,
  ) {
    this.allowance = new Allowance(limits);
    mkdirSync(destination, { recursive: true });
    this.folders.add(join(destination, "."));
  }

  folder(name: string): void {
    this.allowance.spend(1, 0);
    this.makeFolder(this.pathOf(name));
  }

  /** Starts a file, to which `write` adds. Of its mode only the right to execute is kept. */
  file(name: string, mode: number): void {
    this.close();
    this.allowance.spend(1, 0);
    const path = this.pathOf(name);
    this.makeFolder(dirname(path));
    this.descriptor = openSync(path, "w", mode & 0o111 ? 0o777 : 0o666);
  }

  write(chunk: Uint8Array): void {
    this.allowance.spend(0, chunk.length);
    if (this.descriptor !== undefined) writeFileSync(this.descriptor, chunk);
  }

  close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) closeSync(descriptor);
  }

  private makeFolder(path: string): void {
    if (this.folders.has(path)) return;
    for (let folder = path; !this.folders.has(folder); folder = dirname(folder)) {
      if (folder !== path) this.allowance.spend(1, 0);
      this.folders.add(folder);
    }
    mkdirSync(path, { recursive: true });
  }

  /** As with the engines, a name that starts with a slash starts at the top of the package. */
  private pathOf(name: string): string {
    if (/^[a-z]:|(^|[/\\])\.\.([/\\]|$)|\0/i.test(name))
      throw new InstallError("unsafe-package", `The archive's entry ${quote(name)} would land outside the package.`);
    return join(this.destination, name, ".");
  }
}

/** A stretch of a file, or as much of it as there is. */
export function readRange(file: string, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  const descriptor = openSync(file, "r");
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}
