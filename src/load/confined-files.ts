import { dirname, join, parse, resolve, sep } from "node:path";
import type { FileAccess, Refusal } from "../hcl/functions/index.js";
import { childPath } from "../util/paths.js";
import { FileProblem, type Files } from "./files.js";
import { ENCRYPTED, isEncrypted } from "./git-crypt.js";
import { enclosingRepository, isRepositoryFile } from "./repository.js";
import type { Root } from "./root.js";
import type { LaidFile, Overlay, WorkingFolder } from "./working-folder.js";

const MAX_LISTED_ENTRIES = 200_000;

/**
 * File access for a root's functions. It stays inside the root's repository, its source and the modules that it
 * fetched.
 */
export function fileAccessOf({ files, directory, loader }: Root, folder: WorkingFolder): FileAccess {
  const { top, overlay } = folder;
  const isElsewhereAllowed = (path: string): boolean =>
    (top !== undefined && isRepositoryFile(path, top)) ||
    (loader.options.remoteModules?.holds(path) === true && isRepositoryFile(path, parse(path).root));
  const access = confinedFiles(files, folder.directory, directory, isElsewhereAllowed);
  return overlay ? withOverlay(access, folder.directory, overlay) : access;
}

function withOverlay(access: FileAccess, start: string, overlay: Overlay): FileAccess {
  const locate = (path: string): LaidFile => (path.startsWith("~") ? path : overlay.locate(resolve(start, path)));
  const missing = overlay.mayGainFiles ? { refused: "a hook may make the file" } : undefined;
  return {
    absolute: access.absolute,
    kind(path) {
      const file = locate(path);
      return (typeof file === "string" ? access.kind(file) : file && "file") ?? missing;
    },
    read(path) {
      const file = locate(path);
      if (typeof file === "string") return access.read(file) ?? missing;
      if (file?.pieces?.some(({ kind }) => kind === "unknown")) return { refused: "a part of its text is unknown" };
      return file ? new TextEncoder().encode(file.text) : missing;
    },
    list(folder, depth) {
      const own = access.list(folder, depth);
      if ("refused" in own) return own;
      const laid = overlay.laidOver(resolve(start, folder))?.keys() ?? [];
      // A folder that the overlay adds is found where its files really are.
      const real = locate(folder);
      const added = typeof real === "string" && real !== resolve(start, folder) ? access.list(real, depth) : [];
      if ("refused" in added) return added;
      return [...new Set([...own, ...laid, ...added])].filter((name) => locate(join(folder, name)));
    },
  };
}

/** Paths start at `root`. They stay inside the repository of `home`, unless they are allowed elsewhere. */
export function confinedFiles(
  files: Files,
  root: string,
  home = root,
  isElsewhereAllowed = (_path: string) => false,
): FileAccess {
  let boundary: string | undefined;
  const isAllowed = (path: string): boolean => {
    boundary ??= enclosingRepository(files, home) ?? home;
    return isRepositoryFile(path, boundary) || isElsewhereAllowed(path);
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
      if (bytes instanceof FileProblem) return { refused: bytes.message.slice(0, -1) };
      return isEncrypted(bytes) ? ENCRYPTED : bytes;
    },
    list(folder, depth) {
      const found: string[] = [];
      const start = locate(folder);
      if (typeof start !== "string") return start ?? found;
      const waiting = [{ real: start, prefix: "", levels: depth }];
      let seen = 0;
      for (const { real, prefix, levels } of waiting) {
        for (const { name, kind } of files.listOrEmpty(real)) {
          if (++seen > MAX_LISTED_ENTRIES) return { refused: "the folder holds too many files" };
          // Only a link can lead out. The names in Git's own folder are no secret, though its files may not be read.
          const target = kind === "link" ? locate(childPath(real, name)) : childPath(real, name);
          if (typeof target === "object") return target;
          if (target === undefined) continue;
          const realKind = kind === "link" ? files.kind(target) : kind;
          if (realKind === "file") found.push(prefix + name);
          else if (realKind === "directory" && levels > 1) {
            waiting.push({ real: target, prefix: `${prefix}${name}/`, levels: levels - 1 });
          }
        }
      }
      return found;
    },
  };
}
