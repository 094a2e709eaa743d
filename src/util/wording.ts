import * as levenshtein from "fastest-levenshtein";

const LONGEST_QUOTE = 200;
/** Keeps many mistakes among many names from taking quadratic time. */
const MOST_CANDIDATES = 2000;

/** A user's text inside a message: quoted, on one line and of bounded length. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

/** `"a", "b" or "c"` */
export function listOf(items: Iterable<string>, conjunction: "and" | "or" = "or"): string {
  const quoted = [...items].map(quote);
  const last = quoted.pop() ?? "";
  return quoted.length > 0 ? `${quoted.join(", ")} ${conjunction} ${last}` : last;
}

/** `1 module`, `2 modules` */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A sentence to append to a detail, with a leading space, or nothing if no candidate is close. */
export function didYouMean(given: string, candidates: Iterable<string>): string {
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.ceil(given.length / 2));
  let looked = 0;
  for (const candidate of candidates) {
    if (++looked > MOST_CANDIDATES || given.length > LONGEST_QUOTE) break;
    if (Math.abs(candidate.length - given.length) >= bestDistance) continue;
    const distance = levenshtein.distance(given.toLowerCase(), candidate.toLowerCase());
    if (distance < bestDistance && candidate !== given) [best, bestDistance] = [candidate, distance];
  }
  return best === undefined ? "" : ` Did you mean ${quote(best)}?`;
}
