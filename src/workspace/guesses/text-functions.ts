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
  isPartial,
  knownEnd,
  knownPart,
  knownStart,
  LEADS_UP,
  MARK_CLASS,
  markOf,
} from "./texts.js";

/** Applies a function to each text that its first argument may be. Its other arguments must be known. */
function onTexts(change: (text: string, ...others: string[]) => string | string[]): (...args: Guess[]) => Guess {
  return (first = [], ...rest) => {
    const others = rest.map(onlyText).filter((text) => text !== undefined);
    if (others.length < rest.length) return derivedFrom(first, ...rest);
    return fromTexts(textsOf(first).flatMap((text) => change(text, ...others)));
  };
}

/** Stands for a long text that has each of these somewhere in it, as words of their own. */
function scattered(texts: readonly string[]): Guess {
  return fromTexts(["", ...texts.map((text) => `${ANY_BELOW}\n${text}\n${ANY_BELOW}`)]);
}

/** Stands for any number of these texts in a row, as a loop in a template gives them. */
export function repeated(texts: readonly string[]): Guess {
  const areApart = texts.every((text) => text === "" || /^[\s,;]|[\s,;]$/.test(text));
  return areApart ? scattered(texts) : union([fromTexts(["", ...texts]), derivedFrom(fromTexts(texts))]);
}

/** Stands for the data in a document that is known only in part. Any part of it may be one of the paths in its text. */
export function decoded(document: Guess = []): Guess {
  const words = textsWithin(document).flatMap((text) => text.split(/[\s"',:=[\]{}]+/));
  const paths = words.filter((word) => word.includes("/") || LEADS_UP.test(word));
  const parts: Option[] = [
    ...fromTexts(paths),
    ...derivedFrom(fromTexts(words.filter((word) => !LEADS_UP.test(word)))),
  ];
  parts.push({ kind: "group", shape: "object", entries: () => [], others: parts });
  return document.length > 0 ? parts : [];
}

function format(template: Guess = [], ...args: Guess[]): Guess {
  const formatOne = (text: string): Guess => {
    let next = 0;
    const parts = text.split(/(%[^a-zA-Z%]*[a-zA-Z%])/).map((piece, index) => {
      if (index % 2 === 0 || piece === "%%") return [piece.replace("%%", "%")];
      const [, position] = /\[(\d+)\]/.exec(piece) ?? [];
      if (position) next = Number(position) - 1;
      const argument = args[next++] ?? [];
      const verb = piece.replace(/\[\d+\]/, "");
      if (verb === "%q") return textsOf(argument).map((inner) => `"${inner}"`);
      const isText = verb === "%s" || (verb === "%v" && textsOf(argument).length === argument.length);
      return textsOf(isText ? argument : derivedFrom(argument));
    });
    return fromTexts(concatenate(parts));
  };
  // An unknown part of the template may hold verbs of its own.
  return union(textsOf(template).map((text) => (isPartial(text) ? formatPartial(text, args) : formatOne(text))));
}

function formatPartial(template: string, args: readonly Guess[]): Guess {
  const any = textsOf(derivedFrom(...args)).join("");
  return fromTexts([template.replace(/%[^a-zA-Z%]*[a-zA-Z%]/g, (verb) => (verb === "%%" ? "%" : any))]);
}

function formatlist(template: Guess = [], ...args: Guess[]): Guess {
  return listOf(() => [lazy(() => format(template, ...args.map(splatItems)))]);
}

function join(separator: Guess = [], ...lists: Guess[]): Guess {
  const separators = textsOf(separator);
  const joinOne = (list: Guess): Guess => {
    const elements = elementsOf(list).map((element) => textsOf(element()));
    if (isInOrder(list)) {
      return fromTexts(concatenate(elements.flatMap((texts) => [separators, texts]).slice(1)));
    }
    const texts = elements.flat();
    // Paths in a row name nothing, so the separator either parts them or there is only one.
    if (separators.every((text) => /^$|[\s,;:]/.test(text))) return union([fromTexts(texts), scattered(texts)]);
    return derivedFrom(list, fromTexts(separators.map((text) => ANY_NAME + text)));
  };
  return lists.length === 1 ? union(lists.flat().map((option) => joinOne([option]))) : derivedFrom(separator, ...lists);
}

function basename(text: string): string {
  const name = text.replace(/\/+$/, "").replace(/^.*\//s, "");
  if (!isPartial(name)) return name;
  const mayBeUp = /\.\.\/*$/.test(knownPart(text)) || (name.includes(ANY_TEXT) && /^\.*$/.test(knownEnd(name)));
  return mayBeUp ? ANY_TEXT : ANY_NAME;
}

function dirname(text: string): string | string[] {
  const [, folder = "", name = ""] = /^(.*\/)?([^/]*)$/s.exec(text) ?? [];
  const parent = folder.slice(0, -1) || folder || ".";
  return markOf(name) === ANY_NAME || !isPartial(name) ? parent : [parent, folder + markOf(name)];
}

function trimprefix(text: string, prefix = ""): string | string[] {
  const start = knownStart(text);
  if (start.startsWith(prefix)) return text.slice(prefix.length);
  if (!prefix.startsWith(start) || start === text) return text;
  // The prefix ends in an unknown part or, if it has what comes after that, maybe even later.
  const rest = text.slice(start.length);
  return prefix.includes(knownPart(rest).charAt(0) || ANY_TEXT) ? [text, markOf(rest)] : [text, rest];
}

const backwards = (text: string): string => [...text].reverse().join("");

function trimsuffix(text: string, suffix = ""): string[] {
  return [trimprefix(backwards(text), backwards(suffix))].flat().map(backwards);
}

function replace(whole: Guess = [], search: Guess = [], replacement: Guess = []): Guess {
  const wanted = onlyText(search) ?? "";
  const added = textsOf(replacement);
  // What goes in may also go into an unknown part, whose mark must then stand for it too.
  const isHarmless = added.every((text) => markOf(text) === ANY_NAME);
  const canReplace = (text: string): boolean => !isPartial(text) || (isHarmless && !mayMatchAcrossMark(text, wanted));
  const isPlain = wanted !== "" && !/^\/.*\/$/s.test(wanted);
  const replaceIn = (text: string): Guess =>
    isPlain && canReplace(text)
      ? fromTexts(added.map((other) => text.split(wanted).join(other)))
      : derivedFrom(fromTexts([text, ...added.map((other) => ANY_NAME + other)]));
  return union(textsOf(whole).map(replaceIn));
}

/** Whether a match could take in both an unknown part and a known letter beside it. */
function mayMatchAcrossMark(text: string, wanted: string): boolean {
  const pieces = text.split(new RegExp(MARK_CLASS));
  const mayStartBefore = pieces
    .slice(0, -1)
    .some((piece) => piece !== "" && wanted.slice(0, -1).includes(piece.slice(-1)));
  const mayEndAfter = pieces.slice(1).some((piece) => piece !== "" && wanted.slice(1).includes(piece.charAt(0)));
  return mayStartBefore || mayEndAfter;
}

function split(separator: Guess = [], whole: Guess = []): Guess {
  const wanted = onlyText(separator);
  const pieces = (text: string): string[] => {
    if (!wanted || wanted.length > 1) return [markOf(text)];
    // An unknown part may hold the separator, and so end or start a piece.
    return text.split(wanted).flatMap((piece) => (isPartial(piece) ? [piece, markOf(piece)] : piece));
  };
  return listOf(() => [lazy(() => fromTexts(textsOf(whole).flatMap(pieces)))]);
}

const encoded = (value: Guess = []): Guess => scattered(textsWithin(value));
const cutFromFirst = (whole: Guess = []): Guess => derivedFrom(whole);
const cutFromSecond = (_: Guess = [], whole: Guess = []): Guess => derivedFrom(whole);

/** What is left of the functions on texts when an argument is known only in part. */
export const TEXT_FUNCTIONS: FunctionRules = {
  abspath: (path: Guess = []) => path,
  basename: onTexts(basename),
  chomp: onTexts((text) => text.replace(/[\r\n]+$/, "")),
  csvdecode: decoded,
  dirname: onTexts(dirname),
  format,
  formatlist,
  indent: (_: Guess = [], text: Guess = []) => text,
  join,
  jsondecode: decoded,
  jsonencode: encoded,
  lower: onTexts((text) => text.toLowerCase()),
  regex: cutFromSecond,
  regexall: cutFromSecond,
  replace,
  split,
  substr: cutFromFirst,
  trim: cutFromFirst,
  trimprefix: onTexts(trimprefix),
  trimspace: onTexts((text) => text.trim()),
  trimsuffix: onTexts(trimsuffix),
  upper: onTexts((text) => text.toUpperCase()),
  yamldecode: decoded,
  yamlencode: encoded,
};
