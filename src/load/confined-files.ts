import { dirname, join, relative, resolve, sep } from "node:path";
import type { FileAccess, Refusal } from "../hcl/functions/index.js";
import { isWithin } from "../util/paths.js";
import { FileProblem, type Files } from "./files.js";

/** The nearest folder at or above `folder` that is the top of a Git working tree. */
export function enclosingRepository(files: Files, folder: string): string | undefined {
  for (let candidate = folder; ; candidate = dirname(candidate)) {
    if (!(files.kind(join(candidate, ".git")) instanceof FileProblem)) return candidate;
    if (dirname(candidate) === candidate) return undefined;
  }
}

const MOST_LISTED_ENTRIES = 200_000;

/** File access for the language's functions. It stays inside the root's repository, and out of `.git`, which holds credentials in CI. */
export function confinedFiles(files: Files, root: string): FileAccess {
  let boundary: string | undefined;
  const isAllowed = (path: string): boolean => {
    boundary ??= enclosingRepository(files, root) ?? root;
    return isWithin(path, boundary) && !relative(boundary, path).toLowerCase().split(sep).includes(".git");
  };
  const outside: Refusal = { refused: "tftree reads only files inside the repository" };
  /** The real path, or nothing if the file is missing. Whether something exists outside is not given away. */
  const locate = (given: string): string | undefined | Refusal => {
    const path = resolve(root, given);
    if (given.startsWith("~") || !isAllowed(path)) return outside;
    let existing = path;
    let real = files.realPath(existing);
    for (; real instanceof FileProblem; real = files.realPath(existing)) {
      const siblings = files.listOrEmpty(dirname(existing));
      const isDeadLink = siblings.some(
        ({ name, kind }) => kind === "link" && join(dirname(existing), name) === existing,
      );
      if (isDeadLink || dirname(existing) === existing) return outside;
      existing = dirname(existing);
    }
    return isAllowed(real) ? (existing === path ? real : undefined) : outside;
  };

  return {
    absolute: (path) => resolve(root, path).replaceAll(sep, "/"),
    kind(path) {
      const real = locate(path);
      if (typeof real !== "string") return real;
      return files.kind(real) === "file" ? "file" : "other";
    },
    read(path) {
      const real = locate(path);
      if (typeof real !== "string") return real;
      if (files.kind(real) !== "file") return undefined;
      const bytes = files.bytes(real, real);
      return bytes instanceof FileProblem ? { refused: bytes.message.slice(0, -1) } : bytes;
    },
    list(folder, depth) {
      const found: string[] = [];
      const waiting = [{ prefix: "", levels: depth }];
      let seen = 0;
      for (const { prefix, levels } of waiting) {
        const real = locate(join(folder, prefix));
        if (typeof real === "object") return real;
        const entries = real === undefined ? [] : files.listOrEmpty(real);
        for (const { name, kind } of entries) {
          if (++seen > MOST_LISTED_ENTRIES) return { refused: "the folder holds too many files" };
          const target = kind === "link" ? locate(join(folder, prefix, name)) : undefined;
          if (typeof target === "object") return target;
          const realKind = target === undefined ? kind : files.kind(target);
          if (realKind === "file") found.push(prefix + name);
          else if (realKind === "directory" && levels > 1)
            waiting.push({ prefix: `${prefix}${name}/`, levels: levels - 1 });
        }
      }
      return found;
    },
  };
}
