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
export class PatternIndex {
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
