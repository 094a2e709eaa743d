// The texts of guesses. One that is known only in part is an unknown value with `text`, as the evaluator makes it. Its
// holes are the four below, which say how far a path may lead through them.
import { createBudget } from "../../hcl/values/budget.js";
import { joinText, type TextPart, textParts } from "../../hcl/values/text.js";
import { STRING } from "../../hcl/values/type.js";
import { presentValue, stringValue, type UnknownValue } from "../../hcl/values/value.js";
import { byKey, memoize } from "../../util/memoize.js";

/** A hole is a text too, of which nothing is known. */
export type Text = string | UnknownValue;
export type Hole = UnknownValue;

/** Any text without a slash, such as a number or the name of a workspace. */
export const ANY_NAME = presentValue(STRING);
/** Any text that, as a path, leads down. */
export const ANY_BELOW = presentValue(STRING);
/** A text from outside the repository. At the start of a path it may lead anywhere, and later in one it leads down. */
export const ANY_INPUT = presentValue(STRING);
/** Any text at all, `..` included. It stands where tftree has lost track of a value. */
export const ANY_TEXT = presentValue(STRING);
/** Each stands for more than the one before. */
const HOLES = [ANY_NAME, ANY_BELOW, ANY_INPUT, ANY_TEXT];

/** Two dots that stand alone, as they do in a path that leads up, or after a short option, as in `-I../src`. */
export const LEADS_UP = /(?<!\.|(?<!-)\w)\.\.(?![.\w])/;

/** Past this many, the options of a value are folded into one that stands for them all. */
export const MAX_OPTIONS = 1000;
const MAX_JOINED_CHARACTERS = 4_000_000;
/** A long template is not worth a copy for each choice, unless a path may lead up through one of them. */
const USUAL_JOINED_CHARACTERS = 200_000;

/** Equal texts are one object, so that a Set drops repeats. */
const interned = /* @__PURE__ */ memoize(byKey<UnknownValue>, { entries: 100_000, characters: 20_000_000 });

/** The known pieces and the holes, in order. An unknown of the evaluator's is a text from outside. */
export function partsOf(text: Text): readonly (string | Hole)[] {
  return typeof text === "string" ? [text] : partsOfUnknown(text);
}

const partsOfUnknown = /* @__PURE__ */ memoize((text: UnknownValue) =>
  textParts(text).map((part) => (typeof part === "string" || HOLES.includes(part) ? part : ANY_INPUT)),
);

function keyOfParts(parts: readonly (string | Hole)[]): string {
  return parts.map((part) => (isExact(part) ? `${part.length}:${part}` : `?${HOLES.indexOf(part)}`)).join();
}

export function keyOf(text: Text): string {
  return keyOfParts(partsOf(text));
}

/** Texts in a row. Holes that meet become the widest of them. */
export function join(texts: readonly Text[], separator = ""): Text {
  if (texts.every(isExact)) return texts.join(separator);
  const parts: (string | Hole)[] = [];
  const add = (part: string | Hole): void => {
    const last = parts.at(-1);
    if (last !== undefined && isExact(last) && isExact(part)) parts[parts.length - 1] = last + part;
    else if (last !== undefined && !isExact(last) && !isExact(part)) parts[parts.length - 1] = widest([last, part]);
    else if (part !== "") parts.push(part);
  };
  texts.forEach((text, index) => {
    if (index > 0) add(separator);
    partsOf(text).forEach(add);
  });
  if (parts.length === 1) return parts[0] as Hole;
  const pieces = (): TextPart[] => parts.map((part) => (isExact(part) ? stringValue(part) : part));
  return interned(keyOfParts(parts), () => joinText(pieces(), createBudget()) as UnknownValue);
}

export function isExact(text: Text): text is string {
  return typeof text === "string";
}

export function holesIn(text: Text): Hole[] {
  return partsOf(text).filter((part) => typeof part !== "string");
}

/** The known pieces around the holes: one more than there are holes, so the first or the last may be empty. */
export function piecesOf(text: Text): string[] {
  if (isExact(text)) return [text];
  const pieces = [""];
  for (const part of partsOf(text)) {
    if (typeof part === "string") pieces[pieces.length - 1] += part;
    else pieces.push("");
  }
  return pieces;
}

export function knownPart(text: Text): string {
  return piecesOf(text).join("");
}

export function knownStart(text: Text): string {
  return piecesOf(text)[0] ?? "";
}

export function knownEnd(text: Text): string {
  return piecesOf(text).at(-1) ?? "";
}

export function leadsUp(text: Text): boolean {
  return piecesOf(text).some((piece) => LEADS_UP.test(piece));
}

/** Changes each known piece, and keeps the holes. */
export function mapKnown(text: Text, change: (piece: string, isFirst: boolean, isLast: boolean) => Text): Text {
  if (isExact(text)) return change(text, true, true);
  const holes = holesIn(text);
  return join(piecesOf(text).flatMap((piece, at) => [change(piece, at === 0, at === holes.length), holes[at] ?? ""]));
}

export function mapStart(text: Text, change: (start: string) => Text): Text {
  return mapKnown(text, (piece, isFirst) => (isFirst ? change(piece) : piece));
}

export function mapEnd(text: Text, change: (end: string) => Text): Text {
  return mapKnown(text, (piece, _, isLast) => (isLast ? change(piece) : piece));
}

/** Replaces the matches in the known pieces. `pattern` has one group, around all of it. */
export function replaceKnown(text: Text, pattern: RegExp, by: (match: string) => Text): Text {
  return mapKnown(text, (piece) => join(piece.split(pattern).map((part, index) => (index % 2 ? by(part) : part))));
}

/** Splits at the separators in the known pieces. */
export function splitKnown(text: Text, separator: string | RegExp): Text[] {
  if (isExact(text)) return text.split(separator);
  const groups: Text[][] = [[]];
  for (const part of partsOf(text)) {
    const [first = "", ...others] = typeof part === "string" ? part.split(separator) : [part];
    groups.at(-1)?.push(first);
    for (const other of others) groups.push([other]);
  }
  return groups.map((group) => join(group));
}

/** A path without the names that are empty or ".". A slash at its start stays. */
export function tidyPath(path: Text): Text {
  return join(
    splitKnown(path, "/").filter((name, index) => name !== "." && (name !== "" || index === 0)),
    "/",
  );
}

/** Whether an unknown part of a text may lead out of the folder that its known start names. */
export function mayLeadAnywhere(text: Text): boolean {
  return holesIn(text).includes(ANY_TEXT) || partsOf(text)[0] === ANY_INPUT;
}

export function widest(holes: readonly Hole[]): Hole {
  return HOLES.findLast((hole) => holes.includes(hole)) ?? ANY_NAME;
}

/** The hole that stands for a text, and for whatever is cut from it. */
export function holeFor(text: Text): Hole {
  if (leadsUp(text)) return ANY_TEXT;
  const isAbsolute = /^(?:\/|[a-z]:[/\\])/i.test(knownStart(text));
  return widest([...holesIn(text), isAbsolute ? ANY_INPUT : knownPart(text).includes("/") ? ANY_BELOW : ANY_NAME]);
}

/** One text that stands for many: the start that they share, and a hole for the rest. */
export function fold(texts: readonly Text[]): Text {
  let start = knownStart(texts[0] ?? "");
  for (const other of texts.map(knownStart)) while (!other.startsWith(start)) start = start.slice(0, -1);
  start = start.replace(/\.+$/, "");
  return join([start, widest(texts.map((text) => holeFor(mapStart(text, (own) => own.slice(start.length)))))]);
}

/** Each way to join one text of each part. If there are too many, the parts that lose least by it are folded. */
export function concatenate(parts: readonly (readonly Text[])[]): Text[] {
  const kept = [...parts];
  const count = (): number => kept.reduce((product, part) => product * part.length, 1);
  const longest = memoize((part: readonly Text[]) => Math.max(0, ...part.map((text) => knownPart(text).length)));
  const length = (): number => kept.reduce((sum, part) => sum + longest(part), 0);
  const isTooMuch = (limit = MAX_JOINED_CHARACTERS): boolean => count() > MAX_OPTIONS || count() * length() > limit;
  if (parts.some((part) => part.length === 0)) return [];
  if (isTooMuch(USUAL_JOINED_CHARACTERS)) {
    const choices = parts.flatMap((part, index) => (part.length > 1 ? { part, index, folded: fold(part) } : []));
    const loss = ({ folded }: { folded: Text }): number => Number(holesIn(folded).includes(ANY_TEXT));
    for (const { index, folded } of choices.sort((a, b) => loss(a) - loss(b) || b.part.length - a.part.length)) {
      if (isTooMuch(loss({ folded }) ? MAX_JOINED_CHARACTERS : USUAL_JOINED_CHARACTERS)) kept[index] = [folded];
    }
    if (isTooMuch()) return [ANY_TEXT];
  }
  const choose = (row: number): Text[] => {
    let rest = row;
    return kept.map((part) => {
      const text = part[rest % part.length] as Text;
      rest = Math.floor(rest / part.length);
      return text;
    });
  };
  return Array.from({ length: count() }, (_, row) => join(choose(row)));
}

const BRACES = /\{([^{}]*)\}/;
const WILDCARD = /(\\.|\*\*\/?|\{.*\}|\[[^\]]*\]|[*?])/s;
/** Braces with a hole between them. */
const HALF_BRACES = /(\{[^}]*$|^[^{]*\})/;

/** The paths that a glob may fit. */
export function globTexts(glob: Text): Text[] {
  if (!/[*?[{\\]/.test(knownPart(glob))) return [glob];
  // The odd pieces are the choices between braces.
  const choicesIn = (piece: string): Text[][] =>
    piece.split(BRACES).map((inner, at) => (at % 2 ? inner.split(",") : [inner]));
  const plain = concatenate(partsOf(glob).flatMap((part) => (typeof part === "string" ? choicesIn(part) : [[part]])));
  const meaning = (token: string): Text =>
    token.startsWith("\\") ? token.slice(1) : /^(\*\*|\{)/.test(token) ? ANY_BELOW : ANY_NAME;
  return plain.map((text) =>
    replaceKnown(isExact(text) ? text : replaceKnown(text, HALF_BRACES, () => ANY_BELOW), WILDCARD, meaning),
  );
}
