import { basename, dirname, join, resolve } from "node:path";
import fastGlob from "fast-glob";
import { configurationFiles } from "../../config/file-names.js";
import { type Diagnostic, diagnostic, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { ENGINES } from "../../engines/engines.js";
import type { DirectoryEntry } from "../../load/files/file-system.js";
import { FileProblem } from "../../load/files/files.js";
import { isComponentFile, isModuleFile, isTerragruntFile } from "../../load/files/folder-kinds.js";
import type { Loader } from "../../load/loader.js";
import { PROJECT_FILE_NAME, type Project } from "../../load/project/project.js";
import { checkoutGaps, repositoryOf, SKIPPED_FOLDERS } from "../../load/repository/index.js";
import { GitIgnore } from "../../load/repository/listing.js";
import { exclusions, type PathRules } from "../../load/repository/path-rules.js";
import { mayBeMarker, ungeneratedRoots } from "../../load/wrappers.js";
import { compareText } from "../../util/collections.js";
import { childPath, displayPath, isWithin, upwards, withSlashes } from "../../util/paths.js";
import { Problem } from "../../util/wording.js";

/** What a search leaves out. */
export interface SearchOptions {
  /** Globs for folders to skip, from the searched folder or the working directory. A bare name fits at any depth. */
  readonly exclude?: readonly string[] | undefined;
  /** `false` also searches what `exclude` in `.tftree.hcl` leaves out. */
  readonly projectExcludes?: boolean | undefined;
}

/** What a search finds. Paths are real, and sorted. */
export interface SearchResult {
  /** Where it started. */
  readonly starts: readonly string[];
  /** The folders with the files of a module or of a Terraform Stack. */
  readonly folders: readonly string[];
  /** The folders with a file of Terragrunt's. */
  readonly terragruntFolders: readonly string[];
  /** The project files that apply to any of these. */
  readonly projects: readonly Project[];
  /** Any of them means that folders may be missing. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Searches some folders and all below them. */
export function searchBelow(loader: Loader, directories: readonly string[], options: SearchOptions): SearchResult {
  const { exclude = [], projectExcludes = true } = options;
  const starts: string[] = [];
  const folders = new Set<string>();
  const terragruntFolders = new Set<string>();
  const markedFolders = new Set<string>();
  const projects = new Set<Project>();
  const diagnostics: Diagnostic[] = [];
  for (const directory of directories) {
    const start = loader.files.realPath(directory);
    if (start instanceof FileProblem) {
      diagnostics.push(unsearched(start));
      continue;
    }
    const search = new Search(loader, exclusions(exclude, [resolve(), start]), start, projectExcludes);
    const waiting = [start];
    for (const path of waiting) {
      const folder = search.realFolder(path);
      if (folder === undefined) continue;
      for (const { name, isFolder } of search.list(folder)) {
        if (isFolder) waiting.push(childPath(folder, name));
        else if (mayBeMarker(name)) markedFolders.add(folder);
        else (isTerragruntFile(name) ? terragruntFolders : folders).add(folder);
      }
    }
    starts.push(start);
    for (const project of search.projects) projects.add(project);
    diagnostics.push(...search.diagnostics, ...checkoutGaps(loader.files, start, (folder) => search.skips(folder)));
  }
  const holders = new Set(
    markedFolders.size > 0 ? [...folders, ...terragruntFolders].flatMap((path) => [...upwards(path)]) : [],
  );
  for (const folder of markedFolders) diagnostics.push(...ungeneratedRoots(loader.files, folder, holders));
  return {
    starts,
    folders: [...folders].sort(compareText),
    terragruntFolders: [...terragruntFolders].sort(compareText),
    projects: [...projects],
    diagnostics: tidyDiagnostics(diagnostics),
  };
}

/** @internal Whether a folder, given by its real path, has files that the loader would read. */
export function hasConfiguration({ files, options }: Loader, folder: string): boolean {
  const names = files.namesIn(folder);
  if (!options.engine) return names.some(isModuleFile);
  return configurationFiles(names, ENGINES[options.engine]).length > 0 || names.some(isComponentFile);
}

function unsearched({ message }: FileProblem): Diagnostic {
  return diagnostic("unsearched-folder", undefined, `${message} Roots in it are missing from this answer.`);
}

/** A name that a search sees in a folder. A link counts as what it leads to. */
export interface VisibleEntry {
  readonly name: string;
  readonly isFolder: boolean;
}

/** The rules for what lies in one folder. */
interface FolderRules {
  readonly ignored: GitIgnore;
  readonly excluded: readonly PathRules[];
}

/** The loader's files, less all that a search skips, so that neither a walk nor a glob enters a skipped folder. */
class Search {
  readonly diagnostics: Diagnostic[] = [];
  readonly projects = new Set<Project>();
  private hasGitFailed = false;
  /** By real path. */
  private readonly rulesByFolder = new Map<string, FolderRules>();
  /** The one link through which each folder is entered. */
  private readonly links = new Map<string, string>();

  /** With `start`, the search is for all that lies below that folder. */
  constructor(
    private readonly loader: Loader,
    readonly excluded: readonly PathRules[],
    private readonly start: string | undefined,
    private readonly projectExcludes = true,
  ) {}

  isFolder(path: string): boolean {
    return this.loader.files.kind(path) === "directory";
  }

  /** Whether an option or a project file leaves out a folder below the start. */
  skips(folder: string): boolean {
    const rules = [...upwards(folder)].map((path) => this.rulesByFolder.get(path)).find(Boolean)?.excluded;
    return (rules ?? this.excluded).some((item) => item.verdict(folder, true));
  }

  /** Where a path leads, if the search is to go on there. */
  realFolder(path: string): string | undefined {
    const folder = this.loader.files.realPath(path);
    return folder instanceof FileProblem || (folder !== path && !this.mayEnter(path, folder)) ? undefined : folder;
  }

  list(folder: string): VisibleEntry[] {
    const { loader } = this;
    const entries = loader.files.list(folder);
    if (entries instanceof FileProblem) {
      if (this.start || entries.code !== "ENOTDIR") this.diagnostics.push(unsearched(entries));
      return [];
    }
    const { ignored, excluded } = this.enter(folder, entries);
    const shown: VisibleEntry[] = [];
    let wantsModuleFile = this.start !== undefined && hasConfiguration(loader, folder);
    for (const { name, kind } of entries) {
      const child = childPath(folder, name);
      if (kind === "directory" || (kind === "link" && this.isFolder(child))) {
        const isSkipped =
          SKIPPED_FOLDERS.includes(name) ||
          excluded.some((rules) => rules.verdict(child, true)) ||
          this.isIgnored(ignored, child, kind === "directory");
        if (kind === "directory") loader.files.noteRealFolder(child);
        if (!isSkipped) shown.push({ name, isFolder: true });
      } else if (wantsModuleFile && isModuleFile(name) && !this.isIgnored(ignored, child, false)) {
        // One file is enough to show that the folder is a module.
        shown.push({ name, isFolder: false });
        wantsModuleFile = false;
      } else if (
        this.start !== undefined &&
        (isTerragruntFile(name) || mayBeMarker(name)) &&
        !this.isIgnored(ignored, child, false)
      ) {
        shown.push({ name, isFolder: false });
      }
    }
    return shown;
  }

  /**
   * Gathers the rules for what lies in a folder. Those that would hide the folder where the search starts are dropped.
   */
  private enter(folder: string, entries: readonly DirectoryEntry[]): FolderRules {
    const outer = this.rulesByFolder.get(dirname(folder));
    const mayHaveProject = !outer || entries.some(({ name }) => name === PROJECT_FILE_NAME);
    const project = mayHaveProject ? this.loader.project(folder) : undefined;
    if (project) this.projects.add(project);
    const own = project && this.projectExcludes ? exclusions(project.exclude, [project.directory]) : [];
    const added = [...(outer ? [] : this.excluded), ...own].filter((item) => !item.verdict(folder, true));
    const ignored = (outer?.ignored ?? GitIgnore.above(this.loader.files, folder)).enter(folder, entries);
    const rules = { ignored, excluded: [...(outer?.excluded ?? []), ...added] };
    this.rulesByFolder.set(folder, rules);
    return rules;
  }

  private isIgnored(rules: GitIgnore, path: string, isFolder: boolean): boolean {
    const answer = rules.ignores(path, isFolder);
    if (answer instanceof Problem && !this.hasGitFailed) {
      this.hasGitFailed = true;
      const detail = `Git cannot say whether it tracks ${displayPath(path)} or other ignored paths, so roots in them are missing from this answer. ${answer.message}`;
      this.diagnostics.push(diagnostic("unsearched-folder", undefined, detail.trim()));
    }
    return answer !== false;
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
      const { isGit, top } = repositoryOf(files, this.start);
      if (isGit && !isWithin(target, top)) return false;
    }
    if (!this.links.has(target)) this.links.set(target, path);
    return this.links.get(target) === path;
  }
}

// A glob's `*` stops at line breaks and reads a backslash as a separator, so names are shown to it with those coded.
const encode = (name: string): string => name.replace(/[\n\r\u2028\u2029\\]/g, (odd) => `\0${odd.charCodeAt(0)}\0`);
const decode = (path: string): string => path.replace(/\0(\d+)\0/g, (_, code) => String.fromCharCode(Number(code)));

const yes = (): boolean => true;
const no = (): boolean => false;
const PLAIN = { isSymbolicLink: no, isBlockDevice: no, isCharacterDevice: no, isFIFO: no, isSocket: no };

/** As much of `fs.Dirent` and `fs.Stats` as fast-glob uses. */
function toDirent({ name, isFolder }: VisibleEntry): object {
  return { name: encode(name), isDirectory: isFolder ? yes : no, isFile: isFolder ? no : yes, ...PLAIN };
}

/** The folders that a glob fits, from the working directory. The glob sees only what a search would. */
export function matchFolders(
  loader: Loader,
  glob: string,
  exclude: readonly string[],
): Pick<SearchResult, "folders" | "diagnostics"> {
  const cwd = resolve();
  const search = new Search(loader, exclusions(exclude, [cwd]), undefined);
  const statSync = (path: string): object =>
    toDirent({ name: basename(path), isFolder: search.isFolder(decode(path)) });
  const readdirSync = (path: string): object[] => {
    const folder = search.realFolder(decode(path));
    return folder === undefined ? [] : search.list(folder).map(toDirent);
  };
  const fs = { readdirSync, statSync, lstatSync: statSync } as unknown as fastGlob.FileSystemAdapter;
  const pattern = withSlashes(glob).replace(/(?<=.)\/+$/, "");
  // As in a shell, `infra/**` takes in `infra`.
  const patterns = pattern.endsWith("**") ? [pattern, pattern.slice(0, -3) || "."] : [pattern];
  const folders = patterns
    .flatMap((item) => fastGlob.sync(item, { cwd, onlyDirectories: true, fs }))
    .map((path) => resolve(cwd, decode(path)))
    .filter((folder) => !search.excluded.some((rules) => rules.verdict(folder, true)))
    .map((folder) => loader.files.realPath(folder))
    .filter((real) => typeof real === "string");
  return { folders: [...new Set(folders)].sort(compareText), diagnostics: search.diagnostics };
}
