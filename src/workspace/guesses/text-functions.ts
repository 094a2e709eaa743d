import { elementsOf, isInOrder, listOf, splatItems } from "./collections.js";
import type { FunctionRules } from "./functions.js";
import {
  derivedFrom,
  fromTexts,
  type Guess,
  lazy,
  type Option,
  onlyText,
  textsOf,
  textsWithin,
  union,
} from "./guess.js";
import {
  ANY_BELOW,
  ANY_NAME,
  ANY_TEXT,
  concatenate,
  holeFor,
  holesIn,
  isExact,
  join,
  knownEnd,
  knownPart,
  knownStart,
  leadsUp,
  mapEnd,
  mapKnown,
  mapStart,
  partsOf,
  piecesOf,
  replaceKnown,
  splitKnown,
  type Text,
} from "./texts.js";

/** Applies a function to each text that its first argument may be. Its other arguments must be known. */
function onTexts(change: (text: Text, ...others: string[]) => Text | Text[]): (...args: Guess[]) => Guess {
  return (first = [], ...rest) => {
    const others = rest.map(onlyText).filter((text) => text !== undefined);
    if (others.length < rest.length) return derivedFrom(first, ...rest);
    return fromTexts(textsOf(first).flatMap((text) => change(text, ...others)));
  };
}

/** Stands for a document such as `jsonencode` gives: an unknown text that holds each of these as a word of its own. */
function scattered(texts: readonly Text[]): Guess {
  return fromTexts(["", ...texts.map((text) => join([ANY_BELOW, text, ANY_BELOW], "\n"))]);
}

/** Stands for any number of these texts in a row, as a loop in a template gives them. */
export function repeated(texts: readonly Text[]): Guess {
  const areApart = texts.every(
    (text) => text === "" || /^[\s,;]/.test(knownStart(text)) || /[\s,;]$/.test(knownEnd(text)),
  );
  return areApart ? scattered(texts) : union([fromTexts(["", ...texts]), derivedFrom(fromTexts(texts))]);
}

/** Stands for the data in a document that is known only in part. Any part of it may be one of the paths in its text. */
export function decoded(document: Guess = []): Guess {
  const words = textsWithin(document).flatMap((text) => splitKnown(text, /[\s"',:=[\]{}]+/));
  const paths = words.filter((word) => knownPart(word).includes("/") || leadsUp(word));
  const parts: Option[] = [...fromTexts(paths), ...derivedFrom(fromTexts(words.filter((word) => !leadsUp(word))))];
  parts.push({ kind: "group", shape: "object", entries: () => [], others: parts });
  return document.length > 0 ? parts : [];
}

const VERB = /(%[^a-zA-Z%]*[a-zA-Z%])/;

function format(template: Guess = [], ...args: Guess[]): Guess {
  const formatOne = (text: string): Guess => {
    let next = 0;
    const parts = text.split(VERB).map((piece, index): Text[] => {
      if (index % 2 === 0 || piece === "%%") return [piece.replace("%%", "%")];
      const [, position] = /\[(\d+)\]/.exec(piece) ?? [];
      if (position) next = Number(position) - 1;
      const argument = args[next++] ?? [];
      const verb = piece.replace(/\[\d+\]/, "");
      if (verb === "%q") return textsOf(argument).map((inner) => join(['"', inner, '"']));
      const isText = verb === "%s" || (verb === "%v" && textsOf(argument).length === argument.length);
      return textsOf(isText ? argument : derivedFrom(argument));
    });
    return fromTexts(concatenate(parts));
  };
  // An unknown part of the template may hold verbs of its own.
  return union(textsOf(template).map((text) => (isExact(text) ? formatOne(text) : formatPartial(text, args))));
}

function formatPartial(template: Text, args: readonly Guess[]): Guess {
  const any = join(textsOf(derivedFrom(...args)));
  return fromTexts([replaceKnown(template, VERB, (verb) => (verb === "%%" ? "%" : any))]);
}

function formatlist(template: Guess = [], ...args: Guess[]): Guess {
  return listOf(() => [lazy(() => format(template, ...args.map(splatItems)))]);
}

function joinLists(separator: Guess = [], ...lists: Guess[]): Guess {
  const separators = textsOf(separator);
  const joinOne = (list: Guess): Guess => {
    const elements = elementsOf(list).map((element) => textsOf(element()));
    if (isInOrder(list)) {
      return fromTexts(concatenate(elements.flatMap((texts) => [separators, texts]).slice(1)));
    }
    const texts = elements.flat();
    // With a separator such as " " or ",", each element stays a word of its own. With "", "../a../b" would name nothing,
    // so only a list of one element can give a path. Any other separator, such as "/", may build a new path.
    if (separators.every((text) => text === "" || /[\s,;:]/.test(knownPart(text))))
      return union([fromTexts(texts), scattered(texts)]);
    return derivedFrom(list, fromTexts(separators.map((text) => join([ANY_NAME, text]))));
  };
  return lists.length === 1 ? union(lists.flat().map((option) => joinOne([option]))) : derivedFrom(separator, ...lists);
}

function basename(text: Text): Text {
  const name = splitKnown(text, "/").findLast((found) => found !== "") ?? "";
  if (isExact(name)) return name;
  const mayBeUp =
    /\.\.\/*$/.test(knownPart(text)) || (holesIn(name).includes(ANY_TEXT) && /^\.*$/.test(knownEnd(name)));
  return mayBeUp ? ANY_TEXT : ANY_NAME;
}

function dirname(text: Text): Text[] {
  const folders = splitKnown(text, "/");
  const name = folders.pop() ?? "";
  const parent = folders.length === 0 ? "." : join(folders, "/") || "/";
  return holeFor(name) === ANY_NAME || isExact(name) ? [parent] : [parent, join([...folders, holeFor(name)], "/")];
}

function trimprefix(text: Text, prefix = ""): Text[] {
  const start = knownStart(text);
  if (start.startsWith(prefix)) return [mapStart(text, () => start.slice(prefix.length))];
  if (!prefix.startsWith(start) || isExact(text)) return [text];
  // The prefix ends in a hole or, if it has what comes after that, maybe even later.
  const rest = mapStart(text, () => "");
  const [next] = knownPart(rest);
  return [text, next && prefix.includes(next) ? holeFor(rest) : rest];
}

function backwards(text: Text): Text {
  return join(
    partsOf(text)
      .map((part) => (isExact(part) ? [...part].reverse().join("") : part))
      .reverse(),
  );
}

function trimsuffix(text: Text, suffix = ""): Text[] {
  return trimprefix(backwards(text), knownPart(backwards(suffix))).map(backwards);
}

function replace(whole: Guess = [], search: Guess = [], replacement: Guess = []): Guess {
  const wanted = onlyText(search) ?? "";
  const added = textsOf(replacement);
  // What goes in may also go into a hole, which must then stand for it too.
  const isHarmless = added.every((text) => holeFor(text) === ANY_NAME);
  const canReplace = (text: Text): boolean => isExact(text) || (isHarmless && !mayMatchAcrossHole(text, wanted));
  const isPlain = wanted !== "" && !/^\/.*\/$/s.test(wanted);
  const replaceIn = (text: Text): Guess =>
    isPlain && canReplace(text)
      ? fromTexts(
          added.map((other) =>
            join(
              splitKnown(text, wanted)
                .flatMap((piece) => [other, piece])
                .slice(1),
            ),
          ),
        )
      : derivedFrom(fromTexts([text, ...added.map((other) => join([ANY_NAME, other]))]));
  return union(textsOf(whole).map(replaceIn));
}

/** Whether a match could take in both an unknown part and a known letter beside it. */
function mayMatchAcrossHole(text: Text, wanted: string): boolean {
  const pieces = piecesOf(text);
  const mayStartBefore = pieces
    .slice(0, -1)
    .some((piece) => piece !== "" && wanted.slice(0, -1).includes(piece.slice(-1)));
  const mayEndAfter = pieces.slice(1).some((piece) => piece !== "" && wanted.slice(1).includes(piece.charAt(0)));
  return mayStartBefore || mayEndAfter;
}

function split(separator: Guess = [], whole: Guess = []): Guess {
  const wanted = onlyText(separator);
  const pieces = (text: Text): Text[] => {
    if (!wanted || wanted.length > 1) return [holeFor(text)];
    // An unknown part may hold the separator, and so end or start a piece.
    return splitKnown(text, wanted).flatMap((piece): Text[] => (isExact(piece) ? [piece] : [piece, holeFor(piece)]));
  };
  return listOf(() => [lazy(() => fromTexts(textsOf(whole).flatMap(pieces)))]);
}

export function trimmed(text: Text): Text {
  return mapEnd(
    mapStart(text, (start) => start.trimStart()),
    (end) => end.trimEnd(),
  );
}

const encoded = (value: Guess = []): Guess => scattered(textsWithin(value));
const cutFromFirst = (whole: Guess = []): Guess => derivedFrom(whole);
const cutFromSecond = (_: Guess = [], whole: Guess = []): Guess => derivedFrom(whole);

/** What is left of the functions on texts when an argument is known only in part. */
export const TEXT_FUNCTIONS: FunctionRules = {
  abspath: (path: Guess = []) => path,
  basename: onTexts(basename),
  chomp: onTexts((text) => mapEnd(text, (end) => end.replace(/[\r\n]+$/, ""))),
  csvdecode: decoded,
  dirname: onTexts(dirname),
  format,
  formatlist,
  indent: (_: Guess = [], text: Guess = []) => text,
  join: joinLists,
  jsondecode: decoded,
  jsonencode: encoded,
  lower: onTexts((text) => mapKnown(text, (piece) => piece.toLowerCase())),
  regex: cutFromSecond,
  regexall: cutFromSecond,
  replace,
  split,
  substr: cutFromFirst,
  trim: cutFromFirst,
  trimprefix: onTexts(trimprefix),
  trimspace: onTexts(trimmed),
  trimsuffix: onTexts(trimsuffix),
  upper: onTexts((text) => mapKnown(text, (piece) => piece.toUpperCase())),
  yamldecode: decoded,
  yamlencode: encoded,
};
