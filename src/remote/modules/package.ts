import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import glob from "fast-glob";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { diskFileSystem } from "../../load/files/file-system.js";
import { childPath, isWithin } from "../../util/paths.js";
import { quote, someOf } from "../../util/wording.js";
import { Allowance, type PackageLimits } from "../archives/unpacker.js";
import { removeTree } from "../cache.js";
import { InstallError } from "../failure.js";

const MAX_LINK_HOPS = 40;

/** A file has a size, a link has a target, and a folder has neither. Paths have `/`, and parents come first. */
export interface PackageEntry {
  readonly path: string;
  readonly size?: number;
  readonly link?: string;
}

/** A fetched package. Nothing may write to it. */
export interface Package {
  /** A real path. */
  readonly directory: string;
  /** Undefined for a folder of the user's own, which is linked and not copied. */
  readonly entries: readonly PackageEntry[] | undefined;
  /** The paths of the links that were left out, since they led out of it or to themselves. */
  readonly droppedLinks: readonly string[];
  /** Its name in the cache, if it is there. */
  readonly id?: string | undefined;
  /** Whether this run had to fetch it. */
  readonly downloaded: boolean;
}

/** Follows a link step by step, so the answer holds wherever the package is copied, and for a missing target too. */
function leadsOut(path: string, links: ReadonlyMap<string, string>): boolean {
  const reached: string[] = [];
  const waiting = path.split("/");
  for (let hops = 0, name = waiting.shift(); name !== undefined; name = waiting.shift()) {
    if (name === ".." && reached.pop() === undefined) return true;
    if (name === ".." || name === "." || name === "") continue;
    // Some file systems ignore case.
    const inner = [...reached, name].join("/");
    const target = links.get(inner) ?? links.get(inner.toLowerCase());
    if (target === undefined) reached.push(name);
    else if (isAbsolute(target) || ++hops > MAX_LINK_HOPS) return true;
    else waiting.unshift(...target.split(/[/\\]/));
  }
  return false;
}

/** Lists a freshly fetched folder, checks its size, and removes Git's own files and stray links from it. */
export function surveyPackage(directory: string, limits: PackageLimits): Pick<Package, "entries" | "droppedLinks"> {
  const allowance = new Allowance(limits);
  const entries: PackageEntry[] = [];
  const links: [string, string][] = [];
  const prefixes = [""];
  for (const prefix of prefixes) {
    for (const name of readdirSync(join(directory, prefix))) {
      const path = prefix + name;
      const full = childPath(directory, path);
      const stats = lstatSync(full);
      allowance.spend(1, stats.isFile() ? stats.size : 0);
      if (name === ".git") removeTree(full);
      else if (stats.isFile()) entries.push({ path, size: stats.size });
      else if (stats.isSymbolicLink()) links.push([path, readlinkSync(full)]);
      else if (stats.isDirectory()) {
        entries.push({ path });
        prefixes.push(`${path}/`);
      }
    }
  }
  const targets = new Map([...links.map(([path, target]) => [path.toLowerCase(), target] as const), ...links]);
  const droppedLinks: string[] = [];
  for (const [path, link] of links) {
    if (leadsOut(path, targets)) droppedLinks.push(path);
    else entries.push({ path, link });
  }
  for (const path of droppedLinks) unlinkSync(childPath(directory, path));
  return { entries, droppedLinks };
}

export function linkWarnings({ droppedLinks }: Package, range: Range | undefined): Diagnostic[] {
  if (droppedLinks.length === 0) return [];
  const detail = `A link that leads out of the package, or to itself, is left out: ${someOf(droppedLinks, quote)}.`;
  return [diagnostic("package-link-dropped", range, detail)];
}

/** Makes `destination`, which must not exist, a copy of the package. */
export function copyPackage({ directory, entries }: Package, destination: string): void {
  if (!entries) {
    symlinkSync(directory, destination, "junction");
    return;
  }
  mkdirSync(destination);
  for (const { path, size, link } of entries) {
    const target = childPath(destination, path);
    if (link !== undefined) symlinkSync(link, target);
    else if (size === undefined) mkdirSync(target);
    else copyFileSync(childPath(directory, path), target, constants.COPYFILE_FICLONE);
  }
}

function expand(directory: string, pattern: string): string[] {
  if (!/[*?[]/.test(pattern)) return existsSync(join(directory, pattern)) ? [pattern] : [];
  const goSyntax = { dot: true, braceExpansion: false, extglob: false, globstar: false };
  return glob.sync(pattern.replace(/^\/+/, "").replace(/[()!]/g, "\\$&"), {
    ...goSyntax,
    cwd: directory,
    onlyFiles: false,
  });
}

/** The real path of the folder that a `//subdirectory` names. A pattern must match exactly one. */
export function folderInPackage({ directory }: Package, subdirectory: string): string {
  if (subdirectory === "") return directory;
  const problem = (code: "unsafe-package" | "invalid-package", text: string): InstallError =>
    new InstallError(code, `The subdirectory ${quote(subdirectory)} ${text}.`);
  const outside = (): InstallError => problem("unsafe-package", "leads out of the package: name a folder inside it");
  if (!isWithin(resolve(join(directory, subdirectory)), directory)) throw outside();
  const [match, ...others] = expand(directory, subdirectory);
  if (match === undefined) throw problem("invalid-package", "is not in the package");
  if (others.length > 0) throw problem("invalid-package", `matches ${others.length + 1} paths, and must match one`);
  const real = diskFileSystem.realPath(join(directory, match));
  if (!isWithin(real, directory)) throw outside();
  if (diskFileSystem.kind(real) !== "directory") throw problem("invalid-package", "is a file, not a folder");
  return real;
}
