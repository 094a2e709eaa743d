import { isAbsolute, parse, resolve } from "node:path";
import { expand as expandBraces } from "brace-expansion";
import createMatcher from "ignore";
import { memoize } from "../../util/memoize.js";
import { childPath, isWithin, withSlashes } from "../../util/paths.js";

function escapePattern(path: string): string {
  return path.replace(/[\\*?[\] !#]/g, "\\$&");
}

/** Patterns in the syntax of `.gitignore`, for the paths below one folder. */
export class PathRules {
  private readonly prefix: string;
  private readonly index: PatternIndex;
  /** By the patterns that each holds. Most paths can fit only a few patterns, and mostly the same few. */
  private readonly matcherOf = memoize((patterns: string) =>
    createMatcher({ ignoreCase: false, allowRelativePaths: true }).add(patterns),
  );
  private readonly folderVerdict = memoize((path: string) => this.test(path, true));

  constructor(
    private readonly folder: string,
    private readonly patterns: string,
  ) {
    this.prefix = childPath(folder, "");
    this.index = new PatternIndex(patterns.split(/\r?\n/));
  }

  /** True if the last pattern that fits skips the path or a folder above it, false if it is a `!` pattern. */
  verdict(path: string, isFolder: boolean): boolean | undefined {
    if (!isFolder) return this.test(path, false);
    // A search asks about a folder when it meets it, and again when it enters it.
    return this.folderVerdict(path);
  }

  private test(path: string, isFolder: boolean): boolean | undefined {
    if (path === this.folder || !isWithin(path, this.folder)) return undefined;
    const name = this.relative(path);
    const patterns = this.index.thatMayFit(name).join("\n");
    if (patterns === "") return undefined;
    const { ignored, unignored } = this.matcherOf(patterns).test(isFolder ? `${name}/` : name);
    return ignored || unignored ? ignored : undefined;
  }

  /** The rules for what lies in a folder that these ignore, and that a nearer `.gitignore` includes again with `!`. */
  inside(folder: string): PathRules {
    if (!this.verdict(folder, true)) return this;
    return new PathRules(this.folder, `${this.patterns}\n!/${escapePattern(this.relative(folder))}/`);
  }

  private relative(path: string): string {
    return withSlashes(path.slice(this.prefix.length));
  }
}

/** The rules for `--exclude` globs, which may start at any of `folders`. A bare name fits at any depth. */
export function exclusions(globs: readonly string[], folders: readonly string[]): PathRules[] {
  return globs.map(withSlashes).flatMap((glob) => {
    const [start = ""] = isAbsolute(glob) ? [parse(glob).root] : (/^(?:\.\.?\/)*/.exec(glob) ?? []);
    const written = glob.slice(start.length).replace(/\/+$/, "");
    if (written === "") return [];
    const patterns = [escapePattern(written), ...expandBraces(written)]
      .map((pattern) => (start || pattern.includes("/") ? `/${pattern.replace(/\/\*\*$/, "")}` : pattern))
      .join("\n");
    const bases = new Set(folders.map((folder) => resolve(folder, start)));
    return Array.from(bases, (base) => new PathRules(base, patterns));
  });
}

/** A node of a trie, which has a level for each character. */
interface TrieNode {
  /** The patterns whose text ends here. */
  readonly positions: number[];
  readonly next: Map<string, TrieNode>;
}

function newBranch(): TrieNode {
  return { positions: [], next: new Map() };
}

/** The runs of plain text in a pattern. Any path that it fits has each of them. */
function plainParts(pattern: string): string[] {
  const [beforeEscapes = ""] = pattern.replace(/^!/, "").split(/[[\\]/, 1);
  return beforeEscapes.split(/[*?/\s]/).filter((part) => part !== "");
}

/** Finds the `.gitignore` patterns that may fit a path, without trying each. */
class PatternIndex {
  private readonly patterns: readonly string[];
  /** Each pattern is kept under the rarest of its plain parts. Those with no such part are at the top. */
  private readonly tree = newBranch();

  constructor(lines: readonly string[]) {
    this.patterns = lines.filter((line) => line.trim() !== "" && !line.startsWith("#"));
    const parts = this.patterns.map(plainParts);
    const counts = new Map<string, number>();
    for (const part of parts.flat()) counts.set(part, (counts.get(part) ?? 0) + 1);
    for (const [position, own] of parts.entries()) {
      const [rarest = ""] = own.sort((a, b) => (counts.get(a) ?? 0) - (counts.get(b) ?? 0) || b.length - a.length);
      let branch = this.tree;
      for (const character of rarest.split("")) {
        const next = branch.next.get(character) ?? newBranch();
        branch.next.set(character, next);
        branch = next;
      }
      branch.positions.push(position);
    }
  }

  /** In their own order, since the last one that fits decides. */
  thatMayFit(path: string): string[] {
    const positions = new Set(this.tree.positions);
    for (let start = 0; start < path.length; start++) {
      let branch = this.tree.next.get(path.charAt(start));
      for (let end = start + 1; branch; branch = branch.next.get(path.charAt(end++))) {
        if (branch.positions.length > 0) for (const position of branch.positions) positions.add(position);
      }
    }
    return [...positions].sort((a, b) => a - b).map((position) => this.patterns[position] ?? "");
  }
}
