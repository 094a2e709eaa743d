import { addToGroup } from "../util/groups.js";

/** The runs of plain text in a pattern. Any path that it fits has each of them. */
function plainParts(pattern: string): string[] {
  const [beforeEscapes = ""] = pattern.replace(/^!/, "").split(/[[\\]/, 1);
  return beforeEscapes.split(/[*?/\s]/).filter((part) => part !== "");
}

/** Finds the `.gitignore` patterns that may fit a path, without trying each. */
export class PatternIndex {
  private readonly patterns: readonly string[];
  /** The positions of the patterns, by the rarest plain part of each. Those with no such part are under "". */
  private readonly byPart = new Map<string, number[]>();
  private readonly partLengths = new Set<number>();

  constructor(lines: readonly string[]) {
    this.patterns = lines.filter((line) => line.trim() !== "" && !line.startsWith("#"));
    const parts = this.patterns.map(plainParts);
    const counts = new Map<string, number>();
    for (const part of parts.flat()) counts.set(part, (counts.get(part) ?? 0) + 1);
    for (const [position, own] of parts.entries()) {
      const [rarest = ""] = own.sort((a, b) => (counts.get(a) ?? 0) - (counts.get(b) ?? 0) || b.length - a.length);
      addToGroup(this.byPart, rarest, position);
      if (rarest !== "") this.partLengths.add(rarest.length);
    }
  }

  /** In their own order, since the last one that fits decides. */
  thatMayFit(path: string): string[] {
    const positions = new Set(this.byPart.get(""));
    for (const length of this.partLengths) {
      for (let start = 0; start + length <= path.length; start++) {
        for (const position of this.byPart.get(path.slice(start, start + length)) ?? []) positions.add(position);
      }
    }
    return [...positions].sort((a, b) => a - b).map((position) => this.patterns[position] ?? "");
  }
}
