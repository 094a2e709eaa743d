/** Stands for each export of node:fs, node:child_process and their like, which reach the disk or a program. */
export function unavailable(): never {
  const message = 'A browser has no disk and starts no programs. Pass a "fileSystem", such as a MemoryFileSystem.';
  throw Object.assign(new Error(message), { code: "ENOSYS" });
}

// For `realpathSync.native`.
unavailable.native = unavailable;
