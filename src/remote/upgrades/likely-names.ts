import * as levenshtein from "fastest-levenshtein";

/** A variable or an output. */
export interface DescribedName {
  readonly name: string;
  readonly description: string | undefined;
}

/** Below this, two have too little in common for a guess to help. */
const MIN_LIKENESS = 0.3;

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\d]+/gu));
}

function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}

/** From 0 to 2. A rename mostly keeps the description, and adds or drops a word of the name. */
function likeness(old: DescribedName, next: DescribedName): number {
  const spelling = 1 - levenshtein.distance(old.name, next.name) / Math.max(old.name.length, next.name.length);
  const names = Math.max(overlap(wordsOf(old.name), wordsOf(next.name)), spelling > 0.75 ? spelling : 0);
  if (!old.description || !next.description) return names;
  const descriptions = overlap(wordsOf(old.description), wordsOf(next.description));
  // Two that are described in quite other words are not the same thing, unless their names nearly are.
  return descriptions >= 0.5 || names >= 0.5 ? names + descriptions : 0;
}

/** For each name that a release dropped, the likeliest of those that it added. No new name is given twice. */
export function likelyNames(dropped: readonly DescribedName[], added: readonly DescribedName[]): Map<string, string> {
  const pairs = dropped
    .flatMap((old) => added.map((next) => ({ old: old.name, next: next.name, score: likeness(old, next) })))
    .filter(({ score }) => score >= MIN_LIKENESS)
    .sort((a, b) => b.score - a.score);
  const names = new Map<string, string>();
  const taken = new Set<string>();
  for (const { old, next } of pairs) {
    if (names.has(old) || taken.has(next)) continue;
    names.set(old, next);
    taken.add(next);
  }
  return names;
}
