import { dirname, join, resolve } from "node:path";
import { enclosingRepository } from "../load/confined-files.js";
import type { DirectoryEntry } from "../load/file-system.js";
import { FileProblem } from "../load/files.js";
import type { Loader } from "../load/loader.js";
import { git, records } from "../util/git.js";
import { childPath, isWithin } from "../util/paths.js";
import { PathRules, upwards } from "./path-rules.js";

/** What Git ignores in one folder. */
export class GitIgnore {
  private constructor(
    private readonly loader: Loader,
    private readonly repository: string | undefined,
    /** The nearest file's rules come first, and win. */
    private readonly layers: readonly PathRules[],
  ) {}

  /** For the folder where a search starts. It was asked for by name, so rules that would hide all of it are dropped. */
  static above(loader: Loader, folder: string): GitIgnore {
    const repository = enclosingRepository(loader.files, folder);
    if (repository === undefined || repository === folder) return new GitIgnore(loader, undefined, []);
    const layers = [...upwards(dirname(folder))]
      .filter((parent) => isWithin(parent, repository))
      .flatMap((parent) => readRules(loader, parent, join(parent, ".gitignore")))
      .concat(privateRules(loader, repository));
    return new GitIgnore(
      loader,
      repository,
      layers.filter((rules) => !rules.verdict(folder, true)),
    );
  }

  /** For a folder directly inside this one. */
  enter(folder: string, entries: readonly DirectoryEntry[]): GitIgnore {
    const { loader } = this;
    const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
    const own = has(".gitignore") ? readRules(loader, folder, childPath(folder, ".gitignore")) : [];
    if (has(".git")) return new GitIgnore(loader, folder, [...own, ...privateRules(loader, folder)]);
    // Nothing below an ignored folder can be taken back.
    if (this.matches(folder, true)) return this;
    return new GitIgnore(loader, this.repository, [...own, ...this.layers.map((rules) => rules.inside(folder))]);
  }

  ignores(path: string, isFolder: boolean): boolean {
    return this.matches(path, isFolder) && !(this.repository && trackedPaths(this.loader, this.repository).has(path));
  }

  private matches(path: string, isFolder: boolean): boolean {
    for (const rules of this.layers) {
      const verdict = rules.verdict(path, isFolder);
      if (verdict !== undefined) return verdict;
    }
    return false;
  }
}

function readText({ files }: Loader, path: string): string | undefined {
  const source = files.source(path);
  return source instanceof FileProblem ? undefined : source.text.slice(source.contentStart);
}

function readRules(loader: Loader, folder: string, file: string): PathRules[] {
  const text = readText(loader, file);
  return text && /^[^#\s]|^ +\S/m.test(text) ? [new PathRules(folder, text)] : [];
}

/** In a submodule or a linked working tree, `.git` is a file that says where the folder is. */
function gitFolder(loader: Loader, repository: string): string {
  const path = join(repository, ".git");
  return resolve(repository, /^gitdir: (.*)/.exec(readText(loader, path) ?? "")?.[1] ?? path);
}

function privateRules(loader: Loader, repository: string): PathRules[] {
  const own = gitFolder(loader, repository);
  const common = resolve(own, readText(loader, join(own, "commondir"))?.trim() ?? ".");
  return readRules(loader, repository, join(common, "info", "exclude"));
}

/** The files that Git tracks although a rule fits them, and the folders above those. */
function trackedPaths(loader: Loader, repository: string): ReadonlySet<string> {
  if (loader.options.fileSystem) return new Set();
  const index = join(gitFolder(loader, repository), "index");
  const list = (): Set<string> => {
    const output = git(repository, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard");
    const paths = new Set<string>();
    for (const name of typeof output === "string" ? records(output) : []) {
      for (const path of upwards(join(repository, name))) {
        if (paths.has(path)) break;
        paths.add(path);
      }
    }
    return paths;
  };
  const isOutdatedBy = (changed: string): boolean => isWithin(index, changed) || /(\.gitignore|exclude)$/.test(changed);
  return loader.memo.get(`tracked:${repository}`, list, isOutdatedBy);
}
