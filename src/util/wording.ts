import { distance as editDistance } from "fastest-levenshtein";

const MAX_QUOTE_LENGTH = 200;
/** Keeps many mistakes among many names from taking quadratic time. */
const MAX_CANDIDATES = 2000;

/** Whether a message may show a text. */
export type QuoteFilter = (text: string) => boolean;

let mayQuote: QuoteFilter | undefined;

/** Runs synchronous work whose messages may show only some texts. All of a user's text gets into them through `quote`. */
export function quotingOnly<T>(filter: QuoteFilter, work: () => T): T {
  const outer = mayQuote;
  mayQuote = filter;
  try {
    return work();
  } finally {
    mayQuote = outer;
  }
}

/** A user's text inside a message: quoted, on one line and of bounded length. */
export function quote(text: string): string {
  if (mayQuote?.(text) === false) return "(hidden)";
  return JSON.stringify(text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}…` : text);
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

const sortedLetters = (text: string): string => [...text].sort().join("");

/** Two swapped letters are two edits, but one typo. */
function typoDistance(a: string, b: string): number {
  const edits = editDistance(a, b);
  return edits === 2 && sortedLetters(a) === sortedLetters(b) ? 1 : edits;
}

/** A sentence to append to a detail, with a leading space, or nothing if no candidate is close. */
export function didYouMean(given: string, candidates: Iterable<string>): string {
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.ceil(given.length / 2));
  let looked = 0;
  for (const candidate of candidates) {
    if (++looked > MAX_CANDIDATES || given.length > MAX_QUOTE_LENGTH) break;
    if (Math.abs(candidate.length - given.length) >= bestDistance) continue;
    const distance = typoDistance(given.toLowerCase(), candidate.toLowerCase());
    if (distance < bestDistance && candidate !== given) [best, bestDistance] = [candidate, distance];
  }
  return best === undefined || mayQuote?.(best) === false ? "" : ` Did you mean ${quote(best)}?`;
}

/** The first few of a list, for a sentence: `a, b, c and 4 more` */
export function someOf<T>(items: readonly T[], describe: (item: T) => string, most = 3): string {
  const more = items.length > most ? ` and ${items.length - most} more` : "";
  return items.slice(0, most).map(describe).join(", ") + more;
}

/** Why a text could not be parsed. The message is a full sentence that says what to write instead. */
export class Problem {
  constructor(readonly message: string) {}
}
