import { loadConfig, MemoryFileSystem } from "../../src/index.js";

export const ROOT = "/repo/root";

/** Loads a root that exists only in memory. Paths are relative to the root. */
export function load(files, options = {}) {
  const entries = Object.entries<string | Uint8Array>(files).map(([name, text]) => [`${ROOT}/${name}`, text]);
  return loadConfig(ROOT, { env: {}, fileSystem: new MemoryFileSystem(Object.fromEntries(entries)), ...options });
}

/** `main.tf:3` */
export function placeOf({ source, start }) {
  return `${source.filename.replace(`${ROOT}/`, "")}:${source.position(start).line}`;
}

/** Each diagnostic as `code main.tf:3`. */
export function findings({ diagnostics }) {
  return diagnostics.map(({ code, range }) => (range ? `${code} ${placeOf(range)}` : code));
}
