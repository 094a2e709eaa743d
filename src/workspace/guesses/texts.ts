// A text that is known only in part holds marks, each of which stands for any text of some sort. No real path has one.

/** Any text without a slash, such as a number or the name of a workspace. */
export const ANY_NAME = "\u0001";
/** Any text that, as a path, leads down. */
export const ANY_BELOW = "\u0002";
/** A text from outside the repository. At the start of a path it may lead anywhere, and later in one it leads down. */
export const ANY_INPUT = "\u0003";
/** Any text at all, `..` included. It stands where tftree has lost track of a value. */
export const ANY_TEXT = "\0";

/** Each stands for more than the one before. */
const MARKS = [ANY_NAME, ANY_BELOW, ANY_INPUT, ANY_TEXT] as const;
export type Mark = (typeof MARKS)[number];

/** For use in a regular expression. */
export const MARK_CLASS = `[${MARKS.join("")}]`;
const MARK = new RegExp(MARK_CLASS);
const MARK_RUNS = new RegExp(`${MARK_CLASS}+`, "g");

/** Two dots that stand alone, as they do in a path that leads up, or after a short option, as in `-I../src`. */
export const LEADS_UP = /(?<!\.|(?<!-)\w)\.\.(?![.\w])/;

/** Past this many, the options of a value are folded into one that stands for them all. */
export const MAX_OPTIONS = 1000;
const MAX_JOINED_CHARACTERS = 4_000_000;

export function isPartial(text: string): boolean {
  return MARK.test(text);
}

export function knownPart(text: string): string {
  return text.replace(MARK_RUNS, "");
}

/** The text before the first mark. */
export function knownStart(text: string): string {
  return text.split(MARK, 1)[0] ?? "";
}

/** The text after the last mark. */
export function knownEnd(text: string): string {
  return text.split(MARK).at(-1) ?? "";
}

/** Whether an unknown part of a text may lead out of the folder that its known start names. */
export function mayLeadAnywhere(text: string): boolean {
  return text.includes(ANY_TEXT) || text.startsWith(ANY_INPUT);
}

export function widest(marks: readonly Mark[]): Mark {
  return MARKS.findLast((mark) => marks.includes(mark)) ?? ANY_NAME;
}

/** The mark that stands for a text, and for whatever is cut from it. */
export function markOf(text: string): Mark {
  if (text.includes(ANY_TEXT) || LEADS_UP.test(text)) return ANY_TEXT;
  if (text.includes(ANY_INPUT) || /^(?:\/|[a-z]:[/\\])/i.test(text)) return ANY_INPUT;
  return text.includes(ANY_BELOW) || text.includes("/") ? ANY_BELOW : ANY_NAME;
}

/** One text that stands for many: the start that they share, and a mark for the rest. */
export function fold(texts: readonly string[]): string {
  let start = knownStart(texts[0] ?? "");
  for (const text of texts) while (!text.startsWith(start)) start = start.slice(0, -1);
  start = start.replace(/\.+$/, "");
  return start + widest(texts.map((text) => markOf(text.slice(start.length))));
}

/** Each way to join one text of each part. If there are too many, the parts that lose least by it are folded. */
export function concatenate(parts: readonly (readonly string[])[]): string[] {
  const kept = [...parts];
  const count = (): number => kept.reduce((product, part) => product * part.length, 1);
  const length = (): number => kept.reduce((sum, part) => sum + Math.max(0, ...part.map((text) => text.length)), 0);
  const isTooMuch = (): boolean => count() > MAX_OPTIONS || count() * length() > MAX_JOINED_CHARACTERS;
  if (parts.some((part) => part.length === 0)) return [];
  if (isTooMuch()) {
    const choices = parts.flatMap((part, index) => (part.length > 1 ? { part, index, folded: fold(part) } : []));
    const loss = ({ folded }: { folded: string }): number => Number(folded.endsWith(ANY_TEXT));
    for (const { index, folded } of choices.sort((a, b) => loss(a) - loss(b) || b.part.length - a.part.length)) {
      if (isTooMuch()) kept[index] = [folded];
    }
    if (isTooMuch()) return [ANY_TEXT];
  }
  return kept.reduce<string[]>((starts, ends) => starts.flatMap((start) => ends.map((end) => start + end)), [""]);
}

/** The paths that a glob may fit. */
export function globTexts(glob: string): string[] {
  // The odd pieces are the choices between braces.
  const pieces = glob.split(/\{([^{}]*)\}/).map((piece, index) => (index % 2 === 0 ? [piece] : piece.split(",")));
  return concatenate(pieces).map((text) =>
    text.replace(
      /\\(.)|(\*\*\/?|\{.*\})|\[[^\]]*\]|[*?]/gs,
      (_, escaped, deep) => escaped ?? (deep ? ANY_BELOW : ANY_NAME),
    ),
  );
}
