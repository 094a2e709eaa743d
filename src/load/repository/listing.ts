import { dirname, join, resolve } from "node:path";
import { childPath, isWithin, upwards } from "../../util/paths.js";
import { Problem } from "../../util/wording.js";
import type { DirectoryEntry } from "../files/file-system.js";
import type { Files } from "../files/files.js";
import { isModuleFile, UNIT_FILES } from "../files/folder-kinds.js";
import { PathRules } from "./path-rules.js";
import { type Repository, repositoryOf } from "./repository.js";

/** What Git ignores in one folder. A walk carries it down with `enter`. */
export class GitIgnore {
  private constructor(
    private readonly repository: Repository,
    /** The nearest file's rules come first, and win. */
    private readonly layers: readonly PathRules[],
  ) {}

  /** For the folder where a search starts. It was asked for by name, so rules that would hide all of it are dropped. */
  static above(files: Files, folder: string): GitIgnore {
    const repository = repositoryOf(files, folder);
    if (!repository.isGit || repository.top === folder) return new GitIgnore(repository, []);
    const layers = [...upwards(dirname(folder))]
      .filter((parent) => isWithin(parent, repository.top))
      .flatMap((parent) => readRules(files, parent, join(parent, ".gitignore")))
      .concat(privateRules(repository))
      .filter((rules) => !rules.verdict(folder, true));
    return new GitIgnore(repository, layers);
  }

  /** For a folder directly inside this one. */
  enter(folder: string, entries: readonly DirectoryEntry[]): GitIgnore {
    const { files } = this.repository;
    const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
    const own = has(".gitignore") ? readRules(files, folder, childPath(folder, ".gitignore")) : [];
    if (has(".git")) {
      const inner = repositoryOf(files, folder);
      return new GitIgnore(inner, [...own, ...privateRules(inner)]);
    }
    // No `!` pattern can include a file again below an ignored folder.
    if (this.matches(folder, true)) return this;
    return new GitIgnore(this.repository, [...own, ...this.layers.map((rules) => rules.inside(folder))]);
  }

  /** A Problem means that a rule fits the path, and Git could not say whether it is tracked all the same. */
  ignores(path: string, isFolder: boolean): boolean | Problem {
    if (!this.matches(path, isFolder)) return false;
    const index = this.repository.index();
    if (index === undefined || index instanceof Problem) return index ?? true;
    return (
      !index.has(path) && !(isFolder && this.repository.remember("folders", () => this.trackedFolders()).has(path))
    );
  }

  private trackedFolders(): Set<string> {
    const folders = new Set<string>();
    const index = this.repository.index();
    for (const file of index instanceof Set ? index : []) {
      for (let folder = dirname(file); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
    }
    return folders;
  }

  private matches(path: string, isFolder: boolean): boolean {
    for (const rules of this.layers) {
      const verdict = rules.verdict(path, isFolder);
      if (verdict !== undefined) return verdict;
    }
    return false;
  }
}

function readRules(files: Files, folder: string, file: string): PathRules[] {
  return files.remember(`ignore-rules:${folder}:${file}`, () => {
    const text = files.textOrEmpty(file);
    return /^[^#\s]|^ +\S/m.test(text) ? [new PathRules(folder, text)] : [];
  });
}

function privateRules({ files, top, gitFolder }: Repository): PathRules[] {
  const common = resolve(gitFolder, files.textOrEmpty(join(gitFolder, "commondir")).trim());
  return readRules(files, top, join(common, "info", "exclude"));
}

/** They hold downloads and copies, never a project's own configuration. */
export const SKIPPED_FOLDERS: readonly string[] = [
  ".git",
  ".terraform",
  ".terragrunt-cache",
  ".terragrunt-stack",
  "node_modules",
];

/** Whether a file of this name makes its folder a module, a Stack or a unit. */
export function makesModule(name: string): boolean {
  return isModuleFile(name) || UNIT_FILES.includes(name);
}

export function holdsModule(files: Files, folder: string): boolean {
  return files.listOrEmpty(folder).some(({ name, kind }) => kind !== "directory" && makesModule(name));
}

/** What is in and below a folder. Links are not followed. */
export interface FolderContents {
  /** With the links. */
  readonly files: readonly string[];
  readonly links: readonly string[];
  /** Of the files and the folders. */
  readonly names: ReadonlySet<string>;
  /** The folders that were not entered. */
  readonly skipped: readonly string[];
}

export function listBelow(files: Files, start: string, skips: (folder: string) => boolean): FolderContents {
  const found = { files: [] as string[], links: [] as string[], names: new Set<string>(), skipped: [] as string[] };
  const waiting = [start];
  for (const folder of waiting) {
    for (const { name, kind } of files.listOrEmpty(folder)) {
      if (SKIPPED_FOLDERS.includes(name)) continue;
      const path = childPath(folder, name);
      found.names.add(name);
      if (kind === "link") found.links.push(path);
      if (kind !== "directory") found.files.push(path);
      else (skips(path) ? found.skipped : waiting).push(path);
    }
  }
  return found;
}

export function listRepository({ files, top }: Repository): FolderContents {
  const rules = GitIgnore.above(files, top).enter(top, files.listOrEmpty(top));
  return listBelow(files, top, (folder) => rules.ignores(folder, true) === true && !holdsModule(files, folder));
}
