import { diskFileSystem } from "../load/file-system.js";
import { Files } from "../load/files.js";
import type { Root } from "../load/root.js";
import { displayPath } from "../util/paths.js";
import { InstallError } from "./failure.js";

/** This machine's own files, such as settings and mirrors, wherever the roots are. It remembers what it has seen. */
export function diskFiles(): Files {
  return new Files(diskFileSystem);
}

/** Packages are installed for an engine, which sees only the disk. */
export function requireDisk({ files, directory }: Root): void {
  if (files.isOnDisk) return;
  const detail = `${displayPath(directory)} is in a file system of its own, and packages are installed only on the disk.`;
  throw new InstallError("install-failed", `${detail} A ModuleCache reads remote modules with no installing.`);
}
