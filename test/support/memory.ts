import { loadConfig, MemoryFileSystem } from "../../src/index.js";

export const ROOT = "/repo/root";

/** A file system in memory, with these files below a folder. */
export function filesBelow(folder, files) {
  const entries = Object.entries<string | Uint8Array>(files).map(([name, text]) => [`${folder}/${name}`, text]);
  return new MemoryFileSystem(Object.fromEntries(entries));
}

/** Options that load a Git repository from memory. */
export function repositoryAt(top, files, options = {}) {
  return { env: {}, fileSystem: filesBelow(top, { ".git/HEAD": "", ...files }), ...options };
}

/** Loads a root that exists only in memory. Paths are relative to the root. */
export function load(files, options = {}) {
  return loadConfig(ROOT, { env: {}, fileSystem: filesBelow(ROOT, files), ...options });
}

/** `main.tf:3` */
export function placeOf({ source, start }) {
  return `${source.filename.replace(`${ROOT}/`, "")}:${source.position(start).line}`;
}

/** Each diagnostic as `code main.tf:3`. */
export function findings({ diagnostics }) {
  return diagnostics.map(({ code, range }) => (range ? `${code} ${placeOf(range)}` : code));
}
