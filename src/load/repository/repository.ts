import { existsSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve, sep } from "node:path";
import { childPath, isWithin, upwards, withSlashes } from "../../util/paths.js";
import { Problem } from "../../util/wording.js";
import { FileProblem, type Files } from "../files/files.js";
import { PROJECT_FILE_NAME } from "../project/project.js";
import { listFiles } from "./git.js";
import { type FolderContents, GitIgnore, listRepository } from "./listing.js";
import { routeOf } from "./routes.js";

/** What a file is meant for, by the end of its name. */
const PURPOSES = {
  module: /\.(?:tf|tofu)(?:\.json)?$/,
  variables: /\.tfvars(?:\.json)?$/,
  hcl: /\.hcl(?:\.json)?$|\.(?:tf|tofu)(?:test|mock|component|stack|deploy)\.json$/,
  state: /\.tfstate$/,
};

const IN_GIT_FOLDER = /(?:^|[\\/])\.git(?:[\\/]|$)/i;
/** Beside the folders of the modules lies modules.json, which holds each source with its password. */
const IN_COPY = /\/\.terraform\/modules\/[^/]+\/|\/\.terragrunt-stack\//;

export type FilePurpose = keyof typeof PURPOSES;

function purposeOf(path: string): FilePurpose | undefined {
  return (Object.keys(PURPOSES) as FilePurpose[]).find((purpose) => PURPOSES[purpose].test(path));
}

/** A Git working tree or, where there is none, the folder that stands in for one. All paths are absolute and real. */
export class Repository {
  constructor(
    readonly files: Files,
    readonly top: string,
    readonly isGit: boolean,
  ) {}

  /** Whether a path lies below the top and outside `.git`, which holds credentials in CI. */
  contains(path: string): boolean {
    return isWithin(path, this.top) && !IN_GIT_FOLDER.test(path.slice(this.top.length));
  }

  /**
   * Whether a file or link is the repository's own, or that of one of its submodules. Without Git every file is. If Git
   * cannot be run, each that no ignore rule fits is.
   */
  tracks(path: string): boolean {
    if (!this.contains(path)) return false;
    const index = this.index();
    if (index === undefined) return true;
    if (index instanceof Problem) return !this.ignores(path);
    const entry = [...upwards(path)].find((candidate) => index.has(candidate));
    if (entry === path) return true;
    const submodule = entry === undefined ? undefined : repositoryOf(this.files, entry);
    if (submodule && submodule.top === entry) return submodule.tracks(path);
    // What the disk lacks has come from a commit or an editor's buffer.
    return !existsSync(path);
  }

  /** Whether the repository's rules ignore a path that is not tracked. It need not exist. */
  ignores(path: string, isFolder = false): boolean {
    return path !== this.top && this.contains(path) && this.rulesIn(dirname(path)).ignores(path, isFolder) !== false;
  }

  /**
   * The one rule for a path that the repository's own files name, whether by a symlink, a setting or a function. It must
   * lead to a tracked file, or else to a file inside that is named for this very `purpose`: an ignored `secret.tfvars`
   * may set variables, but `.env` may not, and `file()` reads neither.
   */
  withholds(path: string, purpose?: FilePurpose): FileProblem | undefined {
    const real = this.files.physicalPath(path);
    const isMeant = purpose !== undefined && purposeOf(real) === purpose;
    // With no Git, nothing says where the files that folders share end.
    if (!this.reaches(real)) return isMeant && !this.isGit ? undefined : new FileProblem(path, "EOUTSIDE");
    return isMeant || isCopy(this.files, real) || this.tracks(real) ? undefined : new FileProblem(path, "EUNTRACKED");
  }

  /** Whether a path lies inside, or in a module that was downloaded to a place of the user's choice. */
  reaches(path: string): boolean {
    return this.contains(path) || (this.files.isDownloaded(path) && !IN_GIT_FOLDER.test(path));
  }

  /** Its files and links, less the folders that Git ignores. */
  listing(): FolderContents {
    return this.remember("listing", () => listRepository(this));
  }

  /** Where Git keeps this working tree's own data. In a submodule or a linked working tree, `.git` is a file that names it. */
  get gitFolder(): string {
    const path = join(this.top, ".git");
    return resolve(this.top, /^gitdir: (.*)/.exec(this.files.textOrEmpty(path))?.[1] ?? path);
  }

  /** The paths in Git's index. A tree in memory has none, nor has a repository in which nothing was ever added. */
  index(): ReadonlySet<string> | Problem | undefined {
    if (!this.isGit) return undefined;
    const file = this.remember("index-file", () => join(this.gitFolder, "index"));
    const read = (): { time?: number | undefined; paths?: Set<string> | Problem } => {
      if (this.files.kind(file) !== "file") return {};
      const [time, names] = [stamp(), listFiles(this.top)];
      if (names instanceof Problem) return { time, paths: names };
      return { time, paths: new Set(names.map((name) => childPath(this.top, name.replaceAll("/", sep)))) };
    };
    // Nobody reports a `git add`, so it is noticed with the next change.
    const stamp = (): number | undefined => statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    return this.remember("index", read, (_, { time }) => time !== undefined && time !== stamp()).paths;
  }

  remember<T>(subject: string, compute: () => T, isOutdatedBy?: (changedPath: string, value: T) => boolean): T {
    return this.files.remember(`repository:${this.top}:${subject}`, compute, isOutdatedBy);
  }

  private rulesIn(folder: string): GitIgnore {
    return this.remember(`rules:${folder}`, () => {
      const outer = folder === this.top ? GitIgnore.above(this.files, folder) : this.rulesIn(dirname(folder));
      return outer.enter(folder, this.files.listOrEmpty(folder));
    });
  }
}

/**
 * What `look` finds in the nearest folder from `start`, a real path, up to the top of its repository. Each folder is
 * looked at once for each `subject`, however many lie below it.
 */
export function lookUpwards<T>(
  files: Files,
  subject: string,
  start: string,
  look: (folder: string, names: readonly string[]) => T | undefined,
): T | undefined {
  return files.remember(`${subject}-above:${start}`, () => {
    const names = files.listOrEmpty(start).map(({ name }) => name);
    const isTop = names.includes(".git") || dirname(start) === start;
    return look(start, names) ?? (isTop ? undefined : lookUpwards(files, subject, dirname(start), look));
  });
}

function nearestWith(files: Files, name: string, start: string): string | undefined {
  return lookUpwards(files, name, start, (folder, names) => (names.includes(name) ? folder : undefined));
}

/** The repository that holds a folder. With no Git, its top is `fallback`, else the project's, else the folder. */
export function repositoryOf(files: Files, folder: string, fallback?: () => string): Repository {
  const gitTop = nearestWith(files, ".git", folder);
  const top = gitTop ?? fallback?.() ?? nearestWith(files, PROJECT_FILE_NAME, folder) ?? folder;
  const isGit = gitTop !== undefined;
  return files.remember(`repository:${top}:${isGit}`, () => new Repository(files, files.physicalPath(top), isGit));
}

/** A Terragrunt unit reads files above it. So with no Git, the top is the highest folder with an `.hcl` file, or the working one. */
export function repositoryOfUnit(files: Files, unit: string): Repository {
  const hasHcl = (folder: string): boolean =>
    files.remember(`has-hcl:${folder}`, () =>
      files.namesIn(folder).some((name) => /^[^.].*\.hcl(\.json)?$/.test(name)),
    );
  const isPart = (folder: string): boolean =>
    dirname(folder) !== folder && (hasHcl(folder) || isWithin(folder, process.cwd()));
  return repositoryOf(files, unit, () => [...upwards(unit)].findLast(isPart) ?? unit);
}

/** Also by the user's global rules, which only Git knows. A search omits those, so that everyone finds the same roots. */
export function isIgnoredForUser(files: Files, path: string): boolean {
  const repository = repositoryOf(files, dirname(path));
  if (repository.ignores(path)) return true;
  const list = (): Set<string> => {
    const names = listFiles(repository.top, "--others", "--ignored", "--exclude-standard", "--directory");
    return new Set(names instanceof Problem ? [] : names.map((name) => resolve(repository.top, name)));
  };
  const isOutdatedByAnyChange = (): boolean => true;
  return repository.index() !== undefined && repository.remember("ignored", list, isOutdatedByAnyChange).has(path);
}

/** Applies `withholds` to a path with symlinks in it. A link that Git does not track is the user's own. */
export function withholdsLink(files: Files, path: string, real: string): FileProblem | undefined {
  const repository = repositoryOf(files, dirname(path));
  if (!repository.isGit && basename(path) === basename(real)) return undefined;
  const isTheirs = routeOf(files, path).links.some((link) => repository.tracks(link));
  return isTheirs ? repository.withholds(path, purposeOf(path)) : undefined;
}

function isSameKind(link: string, target: string): boolean {
  return (purposeOf(link) ?? extname(link)) === (purposeOf(target) ?? extname(target));
}

/** Whether a file belongs to a module that was downloaded, or to a unit that a stack copied. Git tracks neither. */
function isCopy(files: Files, real: string): boolean {
  return (IN_COPY.test(withSlashes(real)) || files.isDownloaded(real)) && !IN_GIT_FOLDER.test(real);
}

/** Whether a diagnostic may show the text of the file at `real`, which was reached as `path`. */
export function isQuotable(files: Files, path: string, real: string): boolean {
  if (isSameKind(path, real) && isCopy(files, real)) return true;
  const repository = repositoryOf(files, dirname(real));
  return isSameKind(path, real) && (repository.isGit ? repository.tracks(real) : !files.hasRootInGit);
}
