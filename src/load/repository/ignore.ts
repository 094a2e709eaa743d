import { dirname, join, resolve } from "node:path";
import { childPath, isWithin, upwards } from "../../util/paths.js";
import { Problem } from "../../util/wording.js";
import type { DirectoryEntry } from "../file-system.js";
import type { Files } from "../files.js";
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
