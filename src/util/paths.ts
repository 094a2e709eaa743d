import { dirname, isAbsolute, relative, sep } from "node:path";

/** A path as the engines write it, on Windows too. */
export function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export function isWithin(path: string, folder: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || path[folder.length] === sep || folder.endsWith(sep))
  );
}

/** `join` for a normalised folder and one plain name, which need no cleaning. */
export function childPath(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}

/** A path as tftree prints it: relative to the working directory, with `/`. */
export function displayPath(path: string, from = process.cwd()): string {
  // `relative` normalises both paths, which is slow, and needless for a clean path that lies below the other.
  const isPlainlyBelow = isAbsolute(from) && isWithin(path, from) && !/[/\\]\.{0,2}(?:[/\\]|$)/.test(path);
  return withSlashes(isPlainlyBelow ? path.slice(childPath(from, "").length) : relative(from, path)) || ".";
}

/** A path and the folders above it, nearest first. */
export function* upwards(path: string): Generator<string> {
  for (let current = path; ; current = dirname(current)) {
    yield current;
    if (dirname(current) === current) return;
  }
}
