import { sep } from "node:path";
import { addToGroup, firstIndexWhere } from "../../util/collections.js";
import { childPath } from "../../util/paths.js";
import { isExact, knownStart, splitKnown, type Text } from "../guesses/texts.js";
import { certainEnd, type PathPattern, partAfter, restMatcher } from "./path-pattern.js";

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
