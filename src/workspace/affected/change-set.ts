import { basename, dirname, sep } from "node:path";
import { FileProblem, type Files } from "../../load/files/files.js";
import { addToGroup, firstIndexWhere } from "../../util/collections.js";
import { childPath, upwards } from "../../util/paths.js";
import { isExact, knownStart, splitKnown, type Text } from "../guesses/texts.js";
import { certainEnd, isDeep, type PathPattern, partAfter, restMatcher } from "./path-pattern.js";
import type { RepositoryFiles } from "./shared-facts.js";

const NONE: readonly string[] = [];
/** A module's README is no input of it, unless the module names it. */
export const README = /^readme(?:[-_.][\w-]+)?\.(?:md|markdown|rst|adoc)$|^readme(?:\.txt)?$/i;

/** Changed paths, arranged for look-up. Each may be a file, a link or a whole folder, and need not exist any more. */
export class ChangeSet {
  private readonly index: PathIndex;
  /** Those that may be folders, below which any file may have changed. */
  private readonly folders: PathIndex;
  private readonly keptByFolder = new Map<string, string[]>();

  /** The links among the folders of `paths` are resolved. */
  constructor(
    private readonly repository: RepositoryFiles,
    readonly paths: ReadonlySet<string>,
    private readonly before?: Files,
  ) {
    this.index = new PathIndex(paths);
    this.folders = new PathIndex([...paths].filter((path) => this.mayBeFolder(path)));
    for (const path of paths) {
      if (repository.files.realPath(path) === path && repository.isModule(path)) continue;
      if (README.test(basename(path)) && repository.isModule(dirname(path))) continue;
      for (const folder of upwards(dirname(path))) {
        addToGroup(this.keptByFolder, folder, path);
        if (repository.isModule(folder)) break;
      }
    }
  }

  /** The changes to a path, or to a whole folder above it. */
  at(path: string): string[] {
    return [...upwards(path)].filter((candidate) => this.paths.has(candidate));
  }

  /** The changes in and below a folder, less those in modules of their own further down, and less a module's README. */
  keptIn(folder: string): readonly string[] {
    return this.keptByFolder.get(folder) ?? NONE;
  }

  /** The changes that may be to a file that fits a pattern, below its base. */
  fitting(pattern: PathPattern): readonly string[] {
    const files = this.index.fitting(pattern);
    return pattern.rest !== undefined && isDeep(pattern)
      ? [...files, ...this.folders.fitting({ base: pattern.base })]
      : files;
  }

  /** The links of the repository that lead to a change, to a folder with one, or to another such link. */
  linksToThem(): string[] {
    const { repository } = this;
    const found = new Set<string>();
    const above = new Set([...this.paths].flatMap((path) => [...upwards(path)]));
    for (let count = -1; count < found.size; ) {
      count = found.size;
      for (const link of repository.listing.links) {
        const { links, end } = repository.route(link);
        if (found.has(link) || ![...links, end].some((path) => above.has(path) || this.at(path).length > 0)) continue;
        found.add(link);
        for (const path of upwards(link)) above.add(path);
      }
    }
    return [...found];
  }

  /** A path that exists on neither side is taken for a folder unless it has an extension. */
  private mayBeFolder(path: string): boolean {
    const now = this.repository.files.kind(path);
    const kind = now instanceof FileProblem ? (this.before?.kind(path) ?? now) : now;
    return kind instanceof FileProblem ? !/\.[a-z]\w*$/i.test(basename(path)) : kind === "directory";
  }
}

const backwards = (text: string): string => text.split("").reverse().join("");

/** The stretch of a sorted list whose items start with `start`. */
function stretchOf(sorted: readonly string[], start: string): { from: number; to: number } {
  return {
    from: firstIndexWhere(sorted, (item) => item >= start),
    to: firstIndexWhere(sorted, (item) => item > start && !item.startsWith(start)),
  };
}

/** Paths, arranged so that a pattern is tried only on those that have its known start, its known end or a known name. */
export class PathIndex {
  private readonly forwards: readonly string[];
  private reversed: readonly string[] | undefined;
  private byName: Map<string, string[]> | undefined;

  constructor(paths: Iterable<string>) {
    this.forwards = [...paths].sort();
  }

  /** The paths below a pattern's base that fit its rest. */
  fitting({ base, rest }: PathPattern): string[] {
    const native = (text: string): string => text.replaceAll("/", sep);
    const start = base === undefined ? "" : childPath(base, native(knownStart(rest ?? "")));
    const { from, to } = stretchOf(this.forwards, start);
    if (rest === undefined || from === to) return this.forwards.slice(from, to);
    this.reversed ??= this.forwards.map(backwards).sort();
    const byEnd = stretchOf(this.reversed, backwards(native(certainEnd(rest))));
    const byName = this.withNameOf(rest);
    const fewest = Math.min(to - from, byEnd.to - byEnd.from);
    let candidates = byName && byName.length < fewest ? byName : undefined;
    candidates ??=
      fewest < to - from ? this.reversed.slice(byEnd.from, byEnd.to).map(backwards) : this.forwards.slice(from, to);
    if (candidates.length === 0) return [];
    const matcher = restMatcher(rest);
    return candidates.filter((path) => path.startsWith(start) && matcher.test(partAfter(base, path)));
  }

  /** For the rest `${x}/conf/${y}`, the paths with a folder named `conf`. Of several such names, the rarest counts. */
  private withNameOf(rest: Text): readonly string[] | undefined {
    const names = splitKnown(rest, "/").slice(1, -1).filter(isExact);
    if (names.length === 0) return undefined;
    if (!this.byName) {
      this.byName = new Map();
      for (const path of this.forwards)
        for (const name of new Set(path.split(sep))) addToGroup(this.byName, name, path);
    }
    return names.map((name) => this.byName?.get(name) ?? []).sort((a, b) => a.length - b.length)[0];
  }
}
