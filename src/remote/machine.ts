// This machine: its platform, and its own files.
import { diskFileSystem } from "../load/files/file-system.js";
import { Files } from "../load/files/files.js";
import type { Root } from "../load/root.js";
import { displayPath } from "../util/paths.js";
import { InstallError } from "./failure.js";

const GO_NAMES: Readonly<Record<string, string>> = {
  win32: "windows",
  sunos: "solaris",
  x64: "amd64",
  ia32: "386",
};

/** This machine's platform, as the engines name it: `linux_amd64` */
export function currentPlatform(): string {
  return [process.platform, process.arch].map((name) => GO_NAMES[name] ?? name).join("_");
}

/** This machine's own files, such as settings and mirrors, wherever the roots are. It remembers what it has seen. */
export function diskFiles(): Files {
  return new Files(diskFileSystem);
}

/** @internal Packages are installed for an engine, which sees only the disk. */
export function requireDisk({ files, directory }: Root): void {
  if (files.isOnDisk) return;
  const detail = `${displayPath(directory)} is in a file system of its own, and packages are installed only on the disk.`;
  throw new InstallError("install-failed", `${detail} A ModuleCache reads remote modules with no installing.`);
}
