import { basename, dirname } from "node:path";
import { Source } from "../../diagnostics/source.js";
import { parseTemplate } from "../../hcl/parse.js";
import { stringValue } from "../../hcl/values/value.js";
import type { DirectoryEntry, EntryKind } from "../../load/files/file-system.js";
import { FileProblem, type Files, isEncrypted } from "../../load/files/files.js";
import { type FolderContents, holdsModule, listBelow } from "../../load/repository/listing.js";
import { Repository, repositoryOf } from "../../load/repository/repository.js";
import { type Route, routeOf } from "../../load/repository/routes.js";
import type { Root } from "../../load/root.js";
import { readerOf } from "../../load/terragrunt/reader.js";
import { byKey, memoize } from "../../util/memoize.js";
import { childPath, isWithin, upwards } from "../../util/paths.js";
import { type Guess, LOST, OUTSIDE, union } from "../guesses/guess.js";
import type { Workspace } from "../workspace.js";
import { PathIndex } from "./change-set.js";
import { MAY_READ } from "./function-reads.js";
import { type PathPattern, patternKey } from "./path-pattern.js";
import { anyWayOut, PathSigns } from "./path-signs.js";

/** For file systems that ignore case and Unicode normalisation. */
const caseless = (name: string): string => name.normalize().toLowerCase();

/** The files of the repositories around some roots, by path and by pattern. Each question is answered once for all roots. */
export class RepositoryFiles {
  /** Nothing outside them is listed or read, since a pattern may start as high as `/`. */
  private readonly repositories: readonly Repository[];
  readonly tops: readonly string[];
  private readonly fitting = memoize(byKey<readonly string[]>);
  private readonly textsByPattern = memoize(byKey<Guess>);
  private readonly indexOf = memoize((folder: string) => new PathIndex(this.below(folder).files));
  private wholeListing: Omit<FolderContents, "skipped"> | undefined;

  /** `moduleFolders` count as modules whatever they hold now: the roots, and the folders of deleted modules. */
  constructor(
    readonly files: Files,
    searched: readonly string[],
    private readonly moduleFolders: ReadonlySet<string>,
  ) {
    const all = new Set(searched.map((folder) => repositoryOf(files, folder)));
    if ([...all].some(({ isGit }) => !isGit)) all.add(new Repository(files, process.cwd(), false));
    const byTop = new Map(Array.from(all, (repository) => [repository.top, repository]));
    this.repositories = [...byTop.values()].filter(
      ({ top }) => ![...upwards(top)].slice(1).some((above) => byTop.has(above)),
    );
    this.tops = this.repositories.map(({ top }) => top);
  }

  get listing(): Omit<FolderContents, "skipped"> {
    const merge = (parts: FolderContents[]): Omit<FolderContents, "skipped"> => ({
      files: parts.flatMap(({ files }) => files),
      links: parts.flatMap(({ links }) => links),
      names: new Set(parts.flatMap(({ names }) => [...names])),
    });
    this.wholeListing ??= merge(this.repositories.map((repository) => repository.listing()));
    return this.wholeListing;
  }

  has(path: string): boolean {
    return this.tops.some((top) => isWithin(path, top));
  }

  readonly isModule = memoize((folder: string) => this.moduleFolders.has(folder) || holdsModule(this.files, folder));

  /** The module that a file is kept with. */
  moduleAround(file: string): string | undefined {
    return [...upwards(dirname(file))].find((folder) => this.has(folder) && this.isModule(folder));
  }

  /** Most paths that are asked about do not exist, which a folder's listing shows far sooner than a failed look-up. */
  readonly route = memoize((path: string): Route => {
    if (!this.has(dirname(path)) || dirname(path) === path) return routeOf(this.files, path);
    const above = this.route(dirname(path));
    const next = childPath(above.end, basename(path));
    const entry = this.entryAt(next);
    if (!entry || (entry.kind !== "link" && entry.name === basename(path))) return { links: above.links, end: next };
    const { links, end } = routeOf(this.files, next);
    return { links: [...above.links, ...links], end };
  });

  /** What a path leads to, if anything. */
  kind(path: string): EntryKind | undefined {
    const { end } = this.route(path);
    const kind = this.has(dirname(end)) ? this.entryAt(end)?.kind : this.files.kind(end);
    return kind instanceof FileProblem || kind === "link" ? undefined : kind;
  }

  /** What is in and below a folder, less the modules of their own further down. */
  readonly keptIn = memoize((folder: string) => this.list(folder, this.isModule));

  readonly below = memoize((folder: string) => this.list(folder, () => false));

  /** The files that fit a pattern. One without a rest stands for one file, which need not exist. */
  filesFitting(pattern: PathPattern): readonly string[] {
    return this.fitting(patternKey(pattern), () => {
      const { rest } = pattern;
      const base = pattern.base && this.route(pattern.base).end;
      if (base && rest === undefined) return [base];
      return (base === undefined ? this.tops : [base]).flatMap((top) => this.indexOf(top).fitting({ base, rest }));
    });
  }

  /** What `file` may give for the paths that fit a pattern. */
  textsFitting(pattern: PathPattern): Guess {
    return this.textsByPattern(patternKey(pattern), () => union(this.filesFitting(pattern).map(this.textOf)));
  }

  /** What `file` may give for a path. A guess is never printed, so it may come from a file that Git does not track. */
  readonly textOf = memoize((path: string): Guess => {
    const { end } = this.route(path);
    if (!this.repositories.some((repository) => repository.contains(end))) return OUTSIDE;
    if (this.kind(end) !== "file") return [];
    const source = this.files.source(end, true, end);
    if (source instanceof FileProblem) return LOST;
    // An encrypted file says nothing of the text that a plan will see.
    return isEncrypted(source) ? OUTSIDE : [stringValue(source.text)];
  });

  readonly parseTemplate = memoize((text: string) => parseTemplate(new Source("", text, { confidential: true })));

  private readonly entriesOf = memoize((folder: string): ReadonlyMap<string, DirectoryEntry> => {
    const isMissing = this.has(dirname(folder)) && dirname(folder) !== folder && !this.entryAt(folder);
    const all = isMissing ? [] : this.files.listOrEmpty(folder);
    return new Map([
      ...all.map((entry) => [caseless(entry.name), entry] as const),
      ...all.map((entry) => [entry.name, entry] as const),
    ]);
  });

  private entryAt(path: string): DirectoryEntry | undefined {
    const entries = this.entriesOf(dirname(path));
    return entries.get(basename(path)) ?? entries.get(caseless(basename(path)));
  }

  private list(start: string, skips: (folder: string) => boolean): FolderContents {
    if (this.kind(start) !== "directory") return { files: [], links: [], names: new Set(), skipped: [] };
    const mayLeadInside = (folder: string): boolean =>
      this.has(folder) || this.tops.some((top) => isWithin(top, folder));
    return listBelow(this.files, start, (folder) => !mayLeadInside(folder) || skips(folder));
  }
}

/** What the work on all roots of a workspace shares. It keeps what it reads, so make a new one after a change. */
export class SharedFacts {
  readonly repository: RepositoryFiles;
  /** The signs of a text that reads files if it is rendered as a template. */
  readonly callsInText: PathSigns;
  readonly anyWayOut: PathSigns;
  private readonly rootFolders: ReadonlySet<string>;
  private readonly searchedFolders: ReadonlySet<string>;

  /** `formerModules` are folders that may have lost their configuration files. */
  constructor(
    workspace: Workspace,
    formerModules: Iterable<string> = [],
    /** True if the question is what tftree would read otherwise, and not what needs a plan. */
    readonly onlyCode = false,
  ) {
    const { files } = workspace.loader;
    const searched = workspace.directories
      .map((path) => files.realPath(path))
      .filter((real) => typeof real === "string");
    this.rootFolders = new Set(workspace.roots().flatMap((root) => [root.directory, ownFolder(root)]));
    this.searchedFolders = new Set(workspace.folders());
    this.repository = new RepositoryFiles(files, searched, new Set([...this.rootFolders, ...formerModules]));
    this.callsInText = new PathSigns(this.repository, MAY_READ);
    this.anyWayOut = anyWayOut(this.repository);
  }

  /** Whether the search has found a module here that is no root. */
  isLibrary(folder: string): boolean {
    return this.searchedFolders.has(folder) && !this.rootFolders.has(folder);
  }
}

/** Where a root's own files are stored. For a unit of a Terragrunt stack that is not the root's folder. */
export function ownFolder(root: Root): string {
  return root.kind === "unit" ? readerOf(root.loader).stacks.locate(root.directory) : root.directory;
}
