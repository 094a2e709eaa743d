import { dirname, join, resolve } from "node:path";
import type { FileAccess, Refusal } from "../../hcl/functions/files.js";
import { childPath, withSlashes } from "../../util/paths.js";
import { ENCRYPTED, FileProblem, isEncrypted } from "../files/files.js";
import type { Root } from "../root.js";
import type { LaidFile, Overlay, WorkingFolder } from "../working-folder.js";
import { type Repository, repositoryOf, repositoryOfUnit } from "./repository.js";

const MAX_LISTED_ENTRIES = 200_000;

const OUTSIDE: Refusal = { refused: "tftree reads only files inside the repository" };
const UNTRACKED: Refusal = { refused: 'tftree reads only files that Git tracks, so run "git add" on it' };

/** File access for a root's functions. It reads what the root's repository tracks, and the modules that were downloaded. */
export function fileAccessOf({ files, kind, directory }: Root, folder: WorkingFolder): FileAccess {
  const repository = (kind === "unit" ? repositoryOfUnit : repositoryOf)(files, directory);
  const access = fileAccessIn(repository, folder.directory);
  return folder.overlay ? withOverlay(access, folder.directory, folder.overlay) : access;
}

function withOverlay(access: FileAccess, start: string, overlay: Overlay): FileAccess {
  const locate = (path: string): LaidFile => (path.startsWith("~") ? path : overlay.locate(resolve(start, path)));
  const missing = overlay.mayGainFiles ? { refused: "a hook may make the file" } : undefined;
  return {
    ...access,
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

/** Relative paths start at `root`. */
export function fileAccessIn(repository: Repository, root: string): FileAccess {
  const { files } = repository;
  /** The real path, or nothing if the file is missing. Whether something exists outside is not given away. */
  const locate = (given: string): string | undefined | Refusal => {
    const path = resolve(root, given);
    if (given.startsWith("~") || !repository.reaches(path)) return OUTSIDE;
    let existing = path;
    let real = files.realPath(existing);
    for (; real instanceof FileProblem; real = files.realPath(existing)) {
      const siblings = files.listOrEmpty(dirname(existing));
      const isDeadLink = siblings.some(
        ({ name, kind }) => kind === "link" && join(dirname(existing), name) === existing,
      );
      if (isDeadLink || dirname(existing) === existing) return OUTSIDE;
      existing = dirname(existing);
    }
    return repository.reaches(real) ? (existing === path ? real : undefined) : OUTSIDE;
  };

  return {
    absolute: (path) => withSlashes(resolve(root, path)),
    isIgnored: (path) => repositoryOf(files, dirname(path)).ignores(files.physicalPath(path)),
    kind(path) {
      const real = locate(path);
      if (typeof real !== "string") return real;
      return files.kind(real) === "file" ? "file" : "other";
    },
    read(path) {
      const real = locate(path);
      if (typeof real !== "string") return real;
      if (files.kind(real) !== "file") return undefined;
      if (repository.withholds(real)) return UNTRACKED;
      const bytes = files.bytes(real, real);
      if (bytes instanceof FileProblem) return { refused: bytes.reason };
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
