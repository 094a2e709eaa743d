import { dirname, join, resolve } from "node:path";
import type { DirectoryEntry } from "../load/file-system.js";
import { FileProblem, type Files } from "../load/files.js";
import { gitFolder } from "../load/git-checkout.js";
import { enclosingRepository } from "../load/repository.js";
import { git, records } from "../util/git.js";
import { childPath, isWithin, upwards } from "../util/paths.js";
import { Problem } from "../util/problem.js";
import { PathRules } from "./path-rules.js";

/** What Git ignores in one folder. */
export class GitIgnore {
  private constructor(
    private readonly files: Files,
    private readonly repository: string | undefined,
    /** The nearest file's rules come first, and win. */
    private readonly layers: readonly PathRules[],
  ) {}

  /** For the folder where a search starts. It was asked for by name, so rules that would hide all of it are dropped. */
  static above(files: Files, folder: string): GitIgnore {
    const repository = enclosingRepository(files, folder);
    if (repository === undefined || repository === folder) return new GitIgnore(files, undefined, []);
    const layers = [...upwards(dirname(folder))]
      .filter((parent) => isWithin(parent, repository))
      .flatMap((parent) => readRules(files, parent, join(parent, ".gitignore")))
      .concat(privateRules(files, repository));
    return new GitIgnore(
      files,
      repository,
      layers.filter((rules) => !rules.verdict(folder, true)),
    );
  }

  /** For a folder directly inside this one. */
  enter(folder: string, entries: readonly DirectoryEntry[]): GitIgnore {
    const { files } = this;
    const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
    const own = has(".gitignore") ? readRules(files, folder, childPath(folder, ".gitignore")) : [];
    if (has(".git")) return new GitIgnore(files, folder, [...own, ...privateRules(files, folder)]);
    // Nothing below an ignored folder can be taken back.
    if (this.matches(folder, true)) return this;
    return new GitIgnore(files, this.repository, [...own, ...this.layers.map((rules) => rules.inside(folder))]);
  }

  /** A Problem means that a rule fits the path, and Git could not say whether it is tracked all the same. */
  ignores(path: string, isFolder: boolean): boolean | Problem {
    if (!this.matches(path, isFolder)) return false;
    const tracked = this.repository === undefined ? undefined : trackedPaths(this.files, this.repository);
    return tracked instanceof Problem ? tracked : !tracked?.has(path);
  }

  private matches(path: string, isFolder: boolean): boolean {
    for (const rules of this.layers) {
      const verdict = rules.verdict(path, isFolder);
      if (verdict !== undefined) return verdict;
    }
    return false;
  }
}

/** Whether Git ignores a file, given by its real path. If Git cannot say, a file that a rule fits counts as ignored. */
export function isIgnoredByGit(files: Files, path: string): boolean {
  const top = enclosingRepository(files, dirname(path)) ?? dirname(path);
  const folders = [...upwards(dirname(path))].filter((folder) => isWithin(folder, top)).reverse();
  let rules = GitIgnore.above(files, top);
  for (const folder of folders) rules = rules.enter(folder, files.listOrEmpty(folder));
  return rules.ignores(path, false) !== false;
}

function readText(files: Files, path: string): string | undefined {
  const source = files.source(path);
  return source instanceof FileProblem ? undefined : source.text.slice(source.contentStart);
}

function readRules(files: Files, folder: string, file: string): PathRules[] {
  const text = readText(files, file);
  return text && /^[^#\s]|^ +\S/m.test(text) ? [new PathRules(folder, text)] : [];
}

function privateRules(files: Files, repository: string): PathRules[] {
  const own = gitFolder(files, repository);
  const common = resolve(own, readText(files, join(own, "commondir"))?.trim() ?? ".");
  return readRules(files, repository, join(common, "info", "exclude"));
}

/** The files that Git tracks although a rule fits them, and the folders above those. */
function trackedPaths(files: Files, repository: string): ReadonlySet<string> | Problem {
  const index = join(gitFolder(files, repository), "index");
  const list = (): Set<string> | Problem => {
    const paths = new Set<string>();
    // A tree in memory has no index, nor has a repository in which nothing was ever added.
    if (files.kind(index) !== "file") return paths;
    const output = git(repository, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard");
    if (output instanceof Problem) return output;
    for (const name of records(output)) {
      for (const path of upwards(join(repository, name))) {
        if (paths.has(path)) break;
        paths.add(path);
      }
    }
    return paths;
  };
  const isOutdatedBy = (changed: string): boolean => isWithin(index, changed) || /(\.gitignore|exclude)$/.test(changed);
  return files.remember(`tracked:${repository}`, list, isOutdatedBy);
}
