import { basename, dirname, relative, sep } from "node:path";
import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import { Source } from "../../diagnostics/source.js";
import { parseTemplate } from "../../hcl/parse.js";
import type { Expression } from "../../hcl/syntax.js";
import { stringValue } from "../../hcl/values/value.js";
import type { DirectoryEntry, EntryKind } from "../../load/file-system.js";
import { FileProblem, type Files } from "../../load/files.js";
import { isModuleFile } from "../../load/folder-kinds.js";
import { isEncrypted } from "../../load/git-crypt.js";
import { enclosingRepository } from "../../load/repository.js";
import { UNIT_FILES } from "../../load/terragrunt/unit-folder.js";
import { byKey, memoize } from "../../util/memoize.js";
import { childPath, isWithin, upwards } from "../../util/paths.js";
import { GitIgnore } from "../git-ignore.js";
import { type Guess, LOST, OUTSIDE, union } from "../guesses/guess.js";
import { SKIPPED_FOLDERS } from "../search.js";
import { PathIndex } from "./path-index.js";
import { type PathPattern, patternKey } from "./path-pattern.js";
import { type Route, routeOf } from "./routes.js";

/** Whether a file of this name makes its folder a module, a Stack or a unit. */
export function makesModule(name: string): boolean {
  return isModuleFile(name) || UNIT_FILES.includes(name);
}

/** The files and the links in and below a folder. Links are not followed. */
interface Contents {
  readonly files: readonly string[];
  readonly links: readonly string[];
  /** The folders that were not entered. */
  readonly skipped: readonly string[];
}

/** All that is in the repositories, less the folders that Git ignores. */
interface Listing extends Omit<Contents, "skipped"> {
  /** Of the files and the folders. */
  readonly names: ReadonlySet<string>;
}

/** The files around some roots. Each question is answered once, however many of the roots ask it. */
export class Repository {
  /** The tops of the repositories. Nothing outside them is listed or read, since a pattern may start as high as `/`. */
  readonly tops: readonly string[];
  private readonly modules = memoize(byKey<boolean>);
  private readonly routes = memoize(byKey<Route>);
  private readonly entries = memoize(byKey<ReadonlyMap<string, DirectoryEntry>>);
  private readonly kept = memoize(byKey<Contents>);
  private readonly contents = memoize(byKey<Contents>);
  private readonly indexes = memoize(byKey<PathIndex>);
  private readonly fitting = memoize(byKey<readonly string[]>);
  private readonly textsByPattern = memoize(byKey<Guess>);
  private readonly texts = memoize(byKey<Guess>);
  private wholeListing: Listing | undefined;
  private readonly templates = memoize(byKey<Expression | undefined>);

  /** `moduleFolders` count as modules whatever they hold now: the roots, and the folders of deleted modules. */
  constructor(
    readonly files: Files,
    searched: readonly string[],
    private readonly moduleFolders: ReadonlySet<string>,
  ) {
    const tops = searched.map((folder) => enclosingRepository(files, folder));
    const outermost = tops.includes(undefined) ? [...searched, process.cwd()] : [];
    const all = [...new Set([...tops.filter((top) => top !== undefined), ...outermost])];
    this.tops = all.filter((top) => !all.some((other) => other !== top && isWithin(top, other)));
  }

  get listing(): Listing {
    this.wholeListing ??= this.listAll();
    return this.wholeListing;
  }

  has(path: string): boolean {
    return this.tops.some((top) => isWithin(path, top));
  }

  isModule(folder: string): boolean {
    const hasConfiguration = (): boolean => this.files.namesIn(folder).some(makesModule);
    return this.moduleFolders.has(folder) || this.modules(folder, hasConfiguration);
  }

  /** The module that a file is kept with. */
  moduleAround(file: string): string | undefined {
    return [...upwards(dirname(file))].find((folder) => this.has(folder) && this.isModule(folder));
  }

  /** Most paths that are asked about do not exist, which a folder's listing shows far sooner than a failed look-up. */
  route(path: string): Route {
    return this.routes(path, () => {
      if (!this.has(dirname(path)) || dirname(path) === path) return routeOf(this.files, path);
      const above = this.route(dirname(path));
      const next = childPath(above.end, basename(path));
      const entry = this.entryAt(next);
      if (!entry || (entry.kind !== "link" && entry.name === basename(path))) return { links: above.links, end: next };
      const { links, end } = routeOf(this.files, next);
      return { links: [...above.links, ...links], end };
    });
  }

  /** What a path leads to, if anything. */
  kind(path: string): EntryKind | undefined {
    const { end } = this.route(path);
    const kind = this.has(dirname(end)) ? this.entryAt(end)?.kind : this.files.kind(end);
    return kind instanceof FileProblem || kind === "link" ? undefined : kind;
  }

  /** What is in and below a folder, less the modules of their own further down. */
  keptIn(folder: string): Contents {
    return this.kept(folder, () => this.list(folder, (inner) => this.isModule(inner)));
  }

  below(folder: string): Contents {
    return this.contents(folder, () => this.list(folder, () => false));
  }

  /** The files that fit a pattern. One without a rest stands for one file, which need not exist. */
  filesFitting(pattern: PathPattern): readonly string[] {
    return this.fitting(patternKey(pattern), () => {
      const { rest } = pattern;
      const base = pattern.base && this.route(pattern.base).end;
      if (base && rest === undefined) return [base];
      const indexOf = (folder: string): PathIndex =>
        this.indexes(folder, () => new PathIndex(this.below(folder).files));
      return (base === undefined ? this.tops : [base]).flatMap((folder) => indexOf(folder).fitting({ base, rest }));
    });
  }

  /** What `file` may give for the paths that fit a pattern. */
  textsFitting(pattern: PathPattern): Guess {
    const read = (): Guess => union(this.filesFitting(pattern).map((file) => this.textOf(file)));
    return this.textsByPattern(patternKey(pattern), read);
  }

  /** What `file` may give for a path. `.git` is never read, since it holds credentials in CI. */
  textOf(path: string): Guess {
    return this.texts(path, () => {
      const { end } = this.route(path);
      if (!this.has(end)) return OUTSIDE;
      if (this.kind(end) !== "file") return [];
      if (this.tops.some((top) => relative(top, end).split(sep).includes(".git"))) return OUTSIDE;
      const source = this.files.source(end, true, end);
      if (source instanceof FileProblem) return LOST;
      // An encrypted file says nothing of the text that a plan will see.
      return isEncrypted(source) ? OUTSIDE : [stringValue(source.text)];
    });
  }

  parseTemplate(text: string): Expression | undefined {
    return this.templates(text, () => parseTemplate(new Source("", text, { confidential: true }), ignoreProblems));
  }

  /** Some file systems take names that differ in case for one, so such an entry counts too. */
  private entryAt(path: string): DirectoryEntry | undefined {
    const folder = dirname(path);
    const loose = (name: string): string => name.normalize().toLowerCase();
    const entries = this.entries(folder, () => {
      const isMissing = this.has(dirname(folder)) && dirname(folder) !== folder && !this.entryAt(folder);
      const all = isMissing ? [] : this.files.listOrEmpty(folder);
      return new Map([
        ...all.map((entry) => [loose(entry.name), entry] as const),
        ...all.map((entry) => [entry.name, entry] as const),
      ]);
    });
    return entries.get(basename(path)) ?? entries.get(loose(basename(path)));
  }

  private listAll(): Listing {
    const { files } = this;
    const names = new Set<string>();
    const parts = this.tops.map((top) => {
      const ignored = GitIgnore.above(files, top).enter(top, files.listOrEmpty(top));
      const isIgnored = (folder: string): boolean => !this.isModule(folder) && ignored.ignores(folder, true) === true;
      return this.list(top, isIgnored, names);
    });
    return { files: parts.flatMap((part) => part.files), links: parts.flatMap((part) => part.links), names };
  }

  private list(folder: string, skips: (folder: string) => boolean, names?: Set<string>): Contents {
    const found = { files: [] as string[], links: [] as string[], skipped: [] as string[] };
    const mayLeadInside = (inner: string): boolean => this.has(inner) || this.tops.some((top) => isWithin(top, inner));
    const waiting = this.kind(folder) === "directory" ? [folder] : [];
    for (const current of waiting) {
      for (const { name, kind } of this.files.listOrEmpty(current)) {
        if (SKIPPED_FOLDERS.includes(name)) continue;
        const path = childPath(current, name);
        names?.add(name);
        if (kind === "link") found.links.push(path);
        if (kind !== "directory") found.files.push(path);
        else if (mayLeadInside(path)) (skips(path) ? found.skipped : waiting).push(path);
      }
    }
    return found;
  }
}
