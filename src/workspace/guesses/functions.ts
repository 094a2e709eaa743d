import type { FunctionName } from "../../hcl/functions/traits.js";
import { NULL } from "../../hcl/values/value.js";
import { allOf, elementsOf, group, isList, listOf, select, setOf } from "./collections.js";
import { entriesOf, type Guess, LOST, lazy, MAX_ENTRIES, type Option, textsOf, union } from "./guess.js";
import { knownPart } from "./texts.js";

/** What a function may give, from what its arguments may be. */
export type FunctionRules = Partial<Record<FunctionName, (...args: Guess[]) => Guess>>;

/** The elements of lists at any depth. */
function flattened(list: Guess): Guess {
  const found = new Set(allOf(list, "value"));
  for (const option of found) {
    if (found.size > MAX_ENTRIES) return LOST;
    if (isList(option)) for (const inner of allOf([option], "value")) found.add(inner);
  }
  return union([[...found].filter((option) => !isList(option))]);
}

function coalesce(...args: Guess[]): Guess {
  const isBlank = (option: Option): boolean =>
    option.kind === "null" || (option.kind === "string" && option.value === "");
  const mayBeBlank = (guess: Guess): boolean =>
    guess.some(isBlank) || textsOf(guess).some((text) => knownPart(text) === "");
  const last = args.findIndex((guess) => !mayBeBlank(guess));
  return union(last < 0 ? args : args.slice(0, last + 1)).filter((option) => !isBlank(option));
}

function zipmap(keys: Guess = [], values: Guess = []): Guess {
  const key = lazy(() => allOf(keys, "value"));
  return group("object", () => elementsOf(values).map((value) => ({ key, value })));
}

function transpose(map: Guess = []): Guess {
  return zipmap(
    allOf(map, "value"),
    listOf(() => [() => keys(map)]),
  );
}

const keys = (map: Guess = []): Guess => listOf(() => entriesOf(map).map(({ key }) => key));
const anyOrder = (list: Guess = []): Guess => listOf(() => elementsOf(list));
const anyElement = (list: Guess = []): Guess => allOf(list, "value");
const asSet = (list: Guess = []): Guess => setOf(() => elementsOf(list));
const listsOf = (...lists: Guess[]): Guess => listOf(() => [() => listOf(() => elementsOf(...lists))]);

/** Functions that only pass values on. The real ones are never run, since they would need all of each argument. */
export const PASSING_FUNCTIONS: FunctionRules = {
  assumeequal: (_: Guess = [], expected: Guess = []) => expected,
  coalesce,
  ephemeralasnull: (value: Guess = []) => [...value, NULL],
  flatten: (list: Guess = []) => listOf(() => [lazy(() => flattened(list))]),
  lookup: (map: Guess = [], key: Guess = [], fallback: Guess = []) => union([select(map, textsOf(key)), fallback]),
  merge: (...maps: Guess[]) => group("object", () => entriesOf(maps.flat())),
  pathexpand: (path: Guess = []) => path.filter(({ kind }) => kind !== "null"),
  try: (...args: Guess[]) => union(args),
};

/** What is left of the functions on collections when an argument is known only in part. */
export const COLLECTION_FUNCTIONS: FunctionRules = {
  chunklist: (list: Guess = []) => listsOf(list),
  coalescelist: (...lists: Guess[]) => union(lists),
  compact: anyOrder,
  concat: (...lists: Guess[]) => listOf(() => elementsOf(...lists)),
  distinct: anyOrder,
  element: anyElement,
  keys,
  matchkeys: anyOrder,
  one: (list: Guess = []) => [...anyElement(list), NULL],
  reverse: anyOrder,
  setintersection: asSet,
  setproduct: listsOf,
  setsubtract: asSet,
  setunion: (...sets: Guess[]) => asSet(sets.flat()),
  slice: anyOrder,
  sort: anyOrder,
  tolist: anyOrder,
  toset: asSet,
  transpose,
  values: anyOrder,
  zipmap,
};
