import { stringValue } from "../../hcl/values/value.js";
import {
  ANY_BELOW,
  ANY_NAME,
  ANY_TEXT,
  ANYTHING,
  allOf,
  anything,
  concatenate,
  entriesOf,
  type Guess,
  group,
  isPartial,
  knownPart,
  lazy,
  listOf,
  MOST_ENTRIES,
  select,
  setOf,
  textsOf,
  union,
} from "./guess.js";

/** The names that a `fileset` pattern may give. */
export function globTexts(pattern: Guess): string[] {
  return textsOf(pattern).map((glob) =>
    glob
      .replace(/\{.*\}/s, (choice) =>
        choice.includes("..") ? ANY_TEXT : /\/|\*\*/.test(choice) ? ANY_BELOW : ANY_NAME,
      )
      .replace(/\\(.)|(\*\*\/?)|\[.*\]|[*?]/gs, (_, escaped, deep) => escaped ?? (deep ? ANY_BELOW : ANY_NAME)),
  );
}

function elements(...collections: Guess[]): (() => Guess)[] {
  return entriesOf(collections.flat()).map(({ value }) => value);
}

/** The elements of lists at any depth. An object cannot be told from a list here, so each group also stays whole. */
function flattened(list: Guess): Guess {
  const mayBeList = (option: Guess[number]): boolean =>
    option.kind === "group" ? option.written !== "object" : "items" in option;
  const found = new Set(allOf(list, "value"));
  for (const option of found) {
    if (found.size > MOST_ENTRIES) return ANYTHING;
    for (const inner of mayBeList(option) ? allOf([option], "value") : []) found.add(inner);
  }
  return union([[...found].filter((option) => !mayBeList(option) || (option.kind === "group" && !option.written))]);
}

function format(template: Guess = [], ...args: Guess[]): Guess {
  const formatOne = (text: string): Guess => {
    if (isPartial(text) || text.includes("[")) return ANYTHING;
    let next = 0;
    const parts = text.split(/(%[^a-zA-Z%]*[a-zA-Z%])/).map((piece, index) => {
      if (index % 2 === 0 || piece === "%%") return [piece.replace("%%", "%")];
      const argument = args[next++] ?? [];
      return piece === "%s" || piece === "%v" ? textsOf(argument) : [ANY_TEXT];
    });
    return concatenate(parts);
  };
  return union(textsOf(template).map(formatOne));
}

function join(separator: Guess = [], ...lists: Guess[]): Guess {
  const [list, ...others] = lists.flat();
  if (others.length > 0 || list?.kind !== "group" || list.written !== "tuple") return ANYTHING;
  return concatenate(list.entries.flatMap(({ value }) => [textsOf(separator), textsOf(value())]).slice(1));
}

function coalesce(...args: Guess[]): Guess {
  const isBlank = (option: Guess[number]): boolean =>
    option.kind === "null" || (option.kind === "string" && option.value === "");
  const mayBeBlank = (guess: Guess): boolean =>
    guess.some(isBlank) || textsOf(guess).some((text) => knownPart(text) === "");
  const last = args.findIndex((guess) => !mayBeBlank(guess));
  return union(last < 0 ? args : args.slice(0, last + 1)).filter((option) => !isBlank(option));
}

/** Whether the last name of a path may be `..`. */
function mayEndUp(text: string): boolean {
  const end = text.slice(text.lastIndexOf(ANY_TEXT) + 1);
  return /(?:^|\/)\.\.\/*$/.test(end) || (end !== text && /^\.*\/*$/.test(knownPart(end)));
}

const same = (value: Guess = []): Guess => value;
const anyOrder = (list: Guess = []): Guess => listOf(elements(list));
const anyElement = (list: Guess = []): Guess => allOf(list, "value");

/** Functions that pass values on, so that what is known of an argument is not lost. They come before the real ones. */
export const CARRIERS: Readonly<Record<string, (...args: Guess[]) => Guess>> = {
  can: anything,
  coalesce,
  concat: (...lists) => listOf(elements(...lists)),
  flatten: (list = []) => listOf([lazy(() => flattened(list))]),
  lookup: (map = [], key = [], fallback = []) => union([select(map, textsOf(key)), fallback]),
  merge: (...maps) => group(entriesOf(maps.flat())),
  nonsensitive: same,
  pathexpand: same,
  sensitive: same,
  try: (...args) => union(args),
};

/** What is left of these functions when an argument is only partly known. */
export const APPROXIMATIONS: Readonly<Record<string, (...args: Guess[]) => Guess>> = {
  abspath: same,
  basename: (path = []) => textsOf(path).map((text) => stringValue(mayEndUp(text) ? ANY_TEXT : ANY_NAME)),
  coalescelist: (...lists) => union(lists),
  compact: anyOrder,
  distinct: anyOrder,
  element: anyElement,
  fileset: (_, pattern = []) => setOf([() => globTexts(pattern).map(stringValue)]),
  format,
  join,
  keys: (map = []) => listOf(entriesOf(map).map(({ key }) => key)),
  reverse: anyOrder,
  setunion: (...sets) => setOf(elements(...sets)),
  slice: anyOrder,
  sort: anyOrder,
  tolist: anyOrder,
  tomap: same,
  toset: (list = []) => setOf(elements(list)),
  tostring: same,
  values: anyOrder,
};
