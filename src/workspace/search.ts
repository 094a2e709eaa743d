import { basename, dirname, join, resolve } from "node:path";
import fastGlob from "fast-glob";
import { configurationFiles, isConfigurationFile } from "../config/file-names.js";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { ENGINES } from "../engines/engines.js";
import { enclosingRepository } from "../load/confined-files.js";
import { FileProblem } from "../load/files.js";
import type { Loader } from "../load/loader.js";
import { compareText } from "../util/order.js";
import { childPath, isWithin } from "../util/paths.js";
import { GitIgnore } from "./git-ignore.js";
import { exclusions, type PathRules } from "./path-rules.js";

/** They hold downloads and copies, never a project's own configuration. */
export const SKIPPED_FOLDERS: readonly string[] = [".git", ".terraform", ".terragrunt-cache", "node_modules"];

export interface Found {
  /** Real paths, sorted. */
  readonly folders: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** The folders at or below `directory` that have configuration files. */
export function findModuleFolders(loader: Loader, directory: string, exclude: readonly string[]): Found {
  const start = loader.files.realPath(directory);
  if (start instanceof FileProblem) return { folders: [], diagnostics: [unsearched(start)] };
  const search = new Search(loader, exclusions(exclude, [process.cwd(), start]), start);
  const files = search.run("**/*.{tf,tofu}{,.json}", { cwd: start, dot: true });
  return search.found(files.map((file) => dirname(file)));
}

/** The folders that a glob fits, from the working directory. */
export function matchFolders(loader: Loader, glob: string, exclude: readonly string[]): Found {
  const cwd = process.cwd();
  const search = new Search(loader, exclusions(exclude, [cwd]), undefined);
  const pattern = glob.replace(/(?<=.)\/+$/, "");
  // As in a shell, `infra/**` takes in `infra`.
  const patterns = pattern.endsWith("**") ? [pattern, pattern.slice(0, -3) || "."] : [pattern];
  const folders = patterns.flatMap((item) => search.run(item, { cwd, onlyDirectories: true }));
  return search.found(folders.filter((folder) => !search.excluded.some((rules) => rules.verdict(folder, true))));
}

/** Whether a folder, given by its real path, has files that the loader would read. */
export function hasConfiguration({ folders, options }: Loader, folder: string): boolean {
  const names = folders.namesIn(folder);
  return options.engine
    ? configurationFiles(names, ENGINES[options.engine]).length > 0
    : names.some(isConfigurationFile);
}

function unsearched({ message }: FileProblem): Diagnostic {
  return diagnostic("unsearched-folder", undefined, `${message} Roots in it are missing from this answer.`);
}

// A glob's `*` stops at line breaks and reads a backslash as a separator, so names are shown to it with those coded.
const encode = (name: string): string => name.replace(/[\n\r\u2028\u2029\\]/g, (odd) => `\0${odd.charCodeAt(0)}\0`);
const decode = (path: string): string => path.replace(/\0(\d+)\0/g, (_, code) => String.fromCharCode(Number(code)));

const yes = (): boolean => true;
const no = (): boolean => false;
const PLAIN = { isSymbolicLink: no, isBlockDevice: no, isCharacterDevice: no, isFIFO: no, isSocket: no };

/** As much of `fs.Dirent` and `fs.Stats` as fast-glob uses. Links are already resolved. */
function entry(name: string, isFolder: boolean): object {
  return { ...PLAIN, name: encode(name), isDirectory: isFolder ? yes : no, isFile: isFolder ? no : yes };
}

interface Place {
  readonly ignored: GitIgnore;
  readonly excluded: readonly PathRules[];
}

/** Shows fast-glob the loader's files, less all that a search skips, so that it never enters a skipped folder. */
class Search {
  private readonly diagnostics: Diagnostic[] = [];
  /** By real path. */
  private readonly places = new Map<string, Place>();
  /** Folders that were met in a listing, and so need no look-up of their real path. */
  private readonly real = new Set<string>();
  /** The one link through which each folder is entered. */
  private readonly links = new Map<string, string>();

  /** With `start`, the search is for all that lies below that folder. */
  constructor(
    private readonly loader: Loader,
    readonly excluded: readonly PathRules[],
    private readonly start: string | undefined,
  ) {}

  run(pattern: string, options: fastGlob.Options & { cwd: string }): string[] {
    const stat = (path: string): object => entry(basename(path), this.loader.files.kind(decode(path)) === "directory");
    const fs = { readdirSync: (path: string) => this.list(decode(path)), statSync: stat, lstatSync: stat };
    return fastGlob
      .sync(pattern, { ...options, fs: fs as unknown as fastGlob.FileSystemAdapter })
      .map((path) => resolve(options.cwd, decode(path)));
  }

  found(paths: readonly string[]): Found {
    const real = Array.from(new Set(paths), (path) => this.loader.files.realPath(path));
    const folders = [...new Set(real)].filter((path) => typeof path === "string").sort(compareText);
    return { folders, diagnostics: this.diagnostics };
  }

  private list(path: string): object[] {
    const { loader } = this;
    const folder = this.real.has(path) ? path : loader.files.realPath(path);
    if (folder instanceof FileProblem || (folder !== path && !this.mayEnter(path, folder))) return [];
    const entries = loader.files.list(folder);
    if (entries instanceof FileProblem) {
      if (this.start || entries.code !== "ENOTDIR") this.diagnostics.push(unsearched(entries));
      return [];
    }
    const outer = this.places.get(dirname(folder)) ?? {
      ignored: GitIgnore.above(loader, folder),
      excluded: this.excluded.filter((rules) => !rules.verdict(folder, true)),
    };
    const { excluded } = outer;
    const ignored = outer.ignored.enter(folder, entries);
    this.places.set(folder, { ignored, excluded });

    const shown: object[] = [];
    let wantsFile = this.start !== undefined && hasConfiguration(loader, folder);
    for (const { name, kind } of entries) {
      const child = childPath(folder, name);
      if (kind === "directory" || (kind === "link" && loader.files.kind(child) === "directory")) {
        const isSkipped =
          SKIPPED_FOLDERS.includes(name) ||
          excluded.some((rules) => rules.verdict(child, true)) ||
          ignored.ignores(child, kind === "directory");
        if (kind === "directory") this.real.add(child);
        if (!isSkipped) shown.push(entry(name, true));
      } else if (wantsFile && isConfigurationFile(name) && !ignored.ignores(child, false)) {
        // One file is enough to show that the folder is a module.
        shown.push(entry(name, false));
        wantsFile = false;
      }
    }
    return shown;
  }

  /** Whether to go on below a path that has a link in it. */
  private mayEnter(path: string, target: string): boolean {
    const { files } = this.loader;
    const parent = files.realPath(dirname(path));
    if (parent instanceof FileProblem || join(parent, basename(path)) === target) return true;
    if (isWithin(parent, target)) return false;
    if (this.start !== undefined) {
      // What lies below the start is found under its own name.
      if (isWithin(target, this.start) || isWithin(this.start, target)) return false;
      if (!isWithin(target, enclosingRepository(files, this.start) ?? target)) return false;
    }
    if (!this.links.has(target)) this.links.set(target, path);
    return this.links.get(target) === path;
  }
}
