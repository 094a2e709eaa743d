import { convert } from "../../hcl/values/convert.js";
import type { Type } from "../../hcl/values/type.js";
import { NULL, stringValue } from "../../hcl/values/value.js";
import { addToGroup } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import {
  entriesOf,
  type Guess,
  type GuessEntry,
  type GuessGroup,
  isOpen,
  LOST,
  lazily,
  lazy,
  MAX_ENTRIES,
  type Option,
  onlyText,
  PLAIN,
  textsOf,
  union,
} from "./guess.js";
import { ANY_TEXT, isExact, type Text } from "./texts.js";

const LOST_ENTRIES: readonly GuessEntry[] = [{ key: () => LOST, value: () => LOST }];

export function group(shape: GuessGroup["shape"], list: () => readonly GuessEntry[]): Guess {
  const entries = lazily(() => {
    const all = list();
    return all.length > MAX_ENTRIES ? LOST_ENTRIES : all;
  }, LOST_ENTRIES);
  return [{ kind: "group", shape, entries }];
}

/** A list of these elements, in an unknown order. */
export function listOf(elements: () => readonly (() => Guess)[]): Guess {
  return group("list", () => elements().map((value) => ({ key: () => PLAIN, value })));
}

/** A set, whose elements are also its keys. */
export function setOf(elements: () => readonly (() => Guess)[]): Guess {
  return group("list", () => elements().map((value) => ({ key: value, value })));
}

export function namedEntry(name: string, value: () => Guess): GuessEntry {
  return { key: () => [stringValue(name)], value };
}

export function elementsOf(...collections: Guess[]): (() => Guess)[] {
  return entriesOf(collections.flat()).map(({ value }) => value);
}

/** All keys, or all elements, as one guess. */
export function allOf(collection: Guess, part: keyof GuessEntry): Guess {
  return union(entriesOf(collection).map((entry) => entry[part]()));
}

/** Every turn of a loop at once. */
export function anyEntry(collection: () => Guess): GuessEntry {
  const whole = lazy(collection);
  return { key: lazy(() => allOf(whole(), "key")), value: lazy(() => allOf(whole(), "value")) };
}

export function isList(option: Option): boolean {
  return "items" in option || (option.kind === "group" && option.shape === "list");
}

/** Whether a guess is one list, with just these elements in this order. */
export function isInOrder([option, other]: Guess): boolean {
  return option !== undefined && !other && isList(option) && (option.kind !== "group" || option.exact === true);
}

/** The elements of a list. What is not a list counts as a list of one, as in a splat. */
export function splatItems(guess: Guess): Guess {
  return union([allOf(guess.filter(isList), "value"), guess.filter((option) => !isList(option))]);
}

/** Entries whose key is not known in full are under ANY_TEXT. */
const entriesByKey = /* @__PURE__ */ memoize((whole: GuessGroup): ReadonlyMap<Text, readonly GuessEntry[]> => {
  const index = new Map<Text, GuessEntry[]>();
  for (const entry of whole.entries()) {
    const texts = textsOf(entry.key());
    for (const key of texts.every(isExact) ? texts : [ANY_TEXT]) addToGroup(index, key, entry);
  }
  return index;
});

/** `target[key]` for each of `keys`. */
export function select(target: Guess, keys: readonly Text[]): Guess {
  if (!keys.every(isExact)) return allOf(target, "value");
  const found: Guess[] = [];
  for (const option of target) {
    if (isOpen(option)) found.push([option]);
    else if (option.kind === "group") {
      const index = entriesByKey(option);
      for (const key of [...keys, ANY_TEXT]) for (const { value } of index.get(key) ?? []) found.push(value());
      if (option.others && keys.some((key) => !index.has(key))) found.push(option.others);
    } else if ("items" in option) found.push(keys.flatMap((key) => option.items[Number(key)] ?? []));
    else if ("entries" in option) found.push(keys.flatMap((key) => option.entries.get(key) ?? []));
  }
  return union(found);
}

/** A guess, with `fallback` in place of null. What is unknown may be null too. */
export function orElse(guess: Guess, fallback: () => Guess): Guess {
  const mayBeNull = guess.some((option) => option.kind === "null" || isOpen(option));
  return mayBeNull ? union([guess.filter(({ kind }) => kind !== "null"), fallback()]) : guess;
}

/** What a guess becomes as a variable of some type, whose optional attributes may add values of their own. */
export function conform(guess: Guess, type: Type | undefined): Guess {
  return !type || type.kind === "any" ? guess : union(guess.map((option) => conformOption(option, type)));
}

function conformOption(option: Option, type: Type): Guess {
  if (option.kind === "unknown" && !isOpen(option)) return type.kind === "string" ? [option] : PLAIN;
  if (option.kind !== "group" && option.kind !== "wildcard" && option.kind !== "unknown") {
    const converted = convert(option, type);
    return "value" in converted ? [converted.value] : [];
  }
  if (type.kind === "number" || type.kind === "bool") return option.kind === "group" ? [] : [...PLAIN, NULL];
  const converted = conformCollection(option, type);
  return converted && option.kind !== "group" ? [...converted, NULL] : (converted ?? [option]);
}

function conformCollection(option: Option, type: Type): Guess | undefined {
  if (type.kind === "object") {
    const attribute = (name: string, inner: Type): Guess => {
      const given = conform(select([option], [name]), inner);
      if (!type.optional?.has(name)) return given;
      const isGiven =
        option.kind === "group" && option.exact && option.entries().some(({ key }) => onlyText(key()) === name);
      return orElse(isGiven ? given : [...given, NULL], () => [type.optional?.get(name) ?? NULL]);
    };
    return group("object", () =>
      Array.from(type.attributes, ([name, inner]) =>
        namedEntry(
          name,
          lazy(() => attribute(name, inner)),
        ),
      ),
    );
  }
  if (!("element" in type)) return undefined;
  // The order of a written list is worth keeping, for `join` and for indexes.
  if (type.kind === "list" && type.element.kind === "string" && isList(option) && "exact" in option) return [option];
  const entries = (): GuessEntry[] =>
    entriesOf([option]).map(({ key, value }) => ({ key, value: lazy(() => conform(value(), type.element)) }));
  if (type.kind === "set") return setOf(() => entries().map(({ value }) => value));
  return group(type.kind === "list" ? "list" : "object", entries);
}
