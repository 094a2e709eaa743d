import { convert } from "../../hcl/values/convert.js";
import { countValue, numberText } from "../../hcl/values/number.js";
import type { Type } from "../../hcl/values/type.js";
import { isKnown, NULL, objectValue, stringValue, tupleValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { addToGroup } from "../../util/groups.js";

/**
 * All that an expression may come to in a plan. It may hold too much, never too little, and it is empty for an
 * expression that always fails. Unlike a Value, its strings may be partly known, with the marks below in them.
 */
export type Guess = readonly (Value | Group)[];

/** Stands for any text. No path can hold it. */
export const ANY_TEXT = "\0";
/** Stands for any text that does not lead up with `..`. */
export const ANY_BELOW = "\u0002";
/** Stands for any text without a slash. */
export const ANY_NAME = "\u0001";

/** A collection whose elements are worked out only when they are asked for. */
export interface Group {
  readonly kind: "group";
  /** Each of them may be absent, unless the group is `written`. */
  readonly entries: readonly Entry[];
  /** Set if the entries are exactly those of a tuple or an object in the source. */
  readonly written?: "tuple" | "object";
  /** True if it has further entries of which nothing is known. */
  readonly open?: boolean;
}

export interface Entry {
  key(): Guess;
  value(): Guess;
}

export const ANYTHING: Guess = [UNKNOWN];
export const anything = (): Guess => ANYTHING;
const UNKNOWN_ENTRY: Entry = { key: anything, value: anything };

/** Past this many, the options of a guess are folded into one. */
export const MOST_OPTIONS = 1000;
/** Past these, nothing is known of a collection. */
export const MOST_ENTRIES = 10_000;
const DEEPEST_GROUP = 100;

/** Works a guess out once. One that depends on itself may be anything. */
export function lazy(compute: () => Guess): () => Guess {
  let guess: Guess | undefined;
  return () => {
    if (!guess) {
      guess = ANYTHING;
      guess = compute();
    }
    return guess;
  };
}

export function group(entries: readonly Entry[]): Guess {
  return entries.length > MOST_ENTRIES ? ANYTHING : [{ kind: "group", entries }];
}

/** A list of these elements, in an unknown order. */
export function listOf(elements: readonly (() => Guess)[]): Guess {
  return group(elements.map((value) => ({ key: anything, value })));
}

/** A set, whose elements are also its keys. */
export function setOf(elements: readonly (() => Guess)[]): Guess {
  return group(elements.map((value) => ({ key: value, value })));
}

export function isPartial(text: string): boolean {
  return text.includes(ANY_TEXT) || text.includes(ANY_BELOW) || text.includes(ANY_NAME);
}

export function knownPart(text: string): string {
  return text.replaceAll(ANY_TEXT, "").replaceAll(ANY_BELOW, "").replaceAll(ANY_NAME, "");
}

/** The texts that a guess may become inside a template. */
export function textsOf(guess: Guess): string[] {
  const texts = guess.flatMap((option) => {
    if (option.kind === "string" || option.kind === "bool") return String(option.value);
    if (option.kind === "number") return numberText(option);
    return option.kind === "unknown" ? ANY_TEXT : [];
  });
  return texts.length > 1 ? [...new Set(texts)] : texts;
}

/** Keeps of many texts only the start that they share. */
function fold(texts: readonly string[]): string[] {
  let start = texts[0] ?? "";
  for (const text of texts) while (!text.startsWith(start)) start = start.slice(0, -1);
  const leadsUp = (text: string): boolean => text.includes(ANY_TEXT) || text.includes("..", start.length - 1);
  return [start + (texts.some(leadsUp) ? ANY_TEXT : ANY_BELOW)];
}

/** Each way to join one text of each part. */
export function concatenate(parts: readonly (readonly string[])[]): Guess {
  let texts = [""];
  for (const part of parts) {
    if (texts.length * part.length > MOST_OPTIONS && texts.length > 1) texts = fold(texts);
    const ends = part.length > MOST_OPTIONS ? fold(part) : part;
    texts = texts.flatMap((start) => ends.map((end) => start + end));
  }
  return texts.map((text) => stringValue(text.length > 4096 ? text.slice(0, 4096) + ANY_TEXT : text));
}

export function union(guesses: readonly Guess[]): Guess {
  const options = new Map<unknown, Value | Group>();
  for (const guess of guesses) {
    for (const option of guess) options.set(option.kind === "string" ? option.value : option, option);
  }
  const all = [...options.values()];
  if (all.length <= MOST_OPTIONS) return all;
  return all.every(({ kind }) => kind === "string") ? concatenate([textsOf(all)]) : ANYTHING;
}

/** The values of a guess, if each is known in full. */
export function exactValues(guess: Guess, depth = 0): Value[] | undefined {
  const values: Value[] = [];
  for (const option of guess) {
    const value = option.kind === "group" ? exactGroup(option, depth) : option;
    if (!value || !isKnown(value) || (value.kind === "string" && isPartial(value.value))) return undefined;
    values.push(value);
  }
  return values;
}

function onlyValue(guess: Guess, depth = 0): Value | undefined {
  return guess.length === 1 ? exactValues(guess, depth)?.[0] : undefined;
}

function onlyText(guess: Guess): string | undefined {
  const value = onlyValue(guess);
  return value && textsOf([value])[0];
}

/** A group that holds itself, through a loop of locals, has no value. */
const exactGroups = new WeakMap<Group, Value | undefined>();

function exactGroup(whole: Group, depth: number): Value | undefined {
  if (!whole.written || depth > DEEPEST_GROUP || exactGroups.has(whole)) return exactGroups.get(whole);
  exactGroups.set(whole, undefined);
  const entries = new Map<string, Value>();
  for (const entry of whole.entries) {
    const key = onlyText(entry.key());
    const value = key === undefined ? undefined : onlyValue(entry.value(), depth + 1);
    if (key === undefined || !value) return undefined;
    entries.set(key, value);
  }
  exactGroups.set(whole, whole.written === "tuple" ? tupleValue([...entries.values()]) : objectValue(entries));
  return exactGroups.get(whole);
}

/** What a loop over a guess may meet. */
export function entriesOf(guess: Guess): Entry[] {
  const entry = (key: Value, value: Value): Entry => ({ key: () => [key], value: () => [value] });
  return guess.flatMap((option) => {
    if (option.kind === "group") return option.open ? [...option.entries, UNKNOWN_ENTRY] : option.entries;
    if ("items" in option) {
      return option.items.map((item, index) => entry(option.kind === "set" ? item : countValue(index), item));
    }
    if ("entries" in option) return Array.from(option.entries, ([key, value]) => entry(stringValue(key), value));
    return option.kind === "unknown" ? UNKNOWN_ENTRY : [];
  });
}

/** All keys, or all elements, as one guess. */
export function allOf(collection: Guess, part: keyof Entry): Guess {
  return union(entriesOf(collection).map((entry) => entry[part]()));
}

const indexes = new WeakMap<Group, ReadonlyMap<string, readonly Entry[]>>();

/** Entries whose key is not known in full are under ANY_TEXT. */
function byKey(whole: Group): ReadonlyMap<string, readonly Entry[]> {
  const known = indexes.get(whole);
  if (known) return known;
  const index = new Map<string, Entry[]>();
  for (const entry of whole.entries) {
    const texts = textsOf(entry.key());
    for (const key of texts.some(isPartial) ? [ANY_TEXT] : texts) addToGroup(index, key, entry);
  }
  indexes.set(whole, index);
  return index;
}

/** `target[key]` for each of `keys`. */
export function select(target: Guess, keys: readonly string[]): Guess {
  if (keys.some(isPartial)) return allOf(target, "value");
  return union(
    target.flatMap((option): Guess[] => {
      if (option.kind === "unknown") return [ANYTHING];
      if ("items" in option) return [keys.flatMap((key) => option.items[Number(key)] ?? [])];
      if (option.kind !== "group")
        return "entries" in option ? [keys.flatMap((key) => option.entries.get(key) ?? [])] : [];
      const found = [...keys, ANY_TEXT].flatMap((key) => byKey(option).get(key) ?? []).map(({ value }) => value());
      return option.open && found.length < keys.length ? [...found, ANYTHING] : found;
    }),
  );
}

/** A guess, with `fallback` in place of null. */
export function orElse(guess: Guess, fallback: Guess): Guess {
  return guess.some(({ kind }) => kind === "null")
    ? union([guess.filter(({ kind }) => kind !== "null"), fallback])
    : guess;
}

/** What a guess becomes as a variable of some type, whose optional attributes may add values of their own. */
export function conform(guess: Guess, type: Type | undefined): Guess {
  if (!type || type.kind === "any") return guess;
  return guess.flatMap((option): Guess => {
    if (option.kind !== "group") {
      const converted = convert(option, type);
      return "value" in converted ? [converted.value] : ANYTHING;
    }
    if (type.kind === "object") {
      return group(
        Array.from(type.attributes, ([name, inner]) => {
          const value = lazy(() => {
            const fallback = [type.optional?.get(name) ?? NULL];
            const given = conform(select([option], [name]), inner);
            if (!type.optional?.has(name)) return given;
            const isGiven = option.written && option.entries.some(({ key }) => onlyText(key()) === name);
            return orElse(isGiven ? given : [...given, NULL], fallback);
          });
          return { key: () => [stringValue(name)], value };
        }),
      );
    }
    if (!("element" in type)) return ANYTHING;
    const entries = entriesOf([option]).map(({ key, value }) => ({
      key,
      value: lazy(() => conform(value(), type.element)),
    }));
    return type.kind === "set" ? setOf(entries.map(({ value }) => value)) : group(entries);
  });
}
