// A guess is an abstract value: the set of all that an expression may be, over all inputs and instances. context.ts is
// its evaluator, scope.ts gives it the names of a module, and calls.ts runs the real function wherever the arguments are
// known. For the rest, functions.ts and text-functions.ts have a rule for each function.

import { isKnown } from "../../hcl/values/measure.js";
import { countValue, numberText } from "../../hcl/values/number.js";
import { objectValue, stringValue, tupleValue, type Value } from "../../hcl/values/value.js";
import { memoize } from "../../util/memoize.js";
import {
  ANY_INPUT,
  ANY_NAME,
  ANY_TEXT,
  fold,
  type Hole,
  holeFor,
  isExact,
  join,
  MAX_OPTIONS,
  type Text,
  widest,
} from "./texts.js";

/**
 * All that an expression may come to in a plan. It may hold too much, never too little, and it is empty for an
 * expression that always fails.
 */
export type Guess = readonly Option[];
export type Option = Value | GuessGroup | Wildcard;

/** A collection whose elements are worked out only when they are asked for. */
export interface GuessGroup {
  readonly kind: "group";
  /** Each may be absent or come several times, unless the group is `exact`. */
  entries(): readonly GuessEntry[];
  readonly shape: "list" | "object";
  /** True if the entries are just those of a tuple or an object in the source. */
  readonly exact?: true;
  /** What any key gives that is not among the entries. */
  readonly others?: Guess;
}

export interface GuessEntry {
  key(): Guess;
  value(): Guess;
}

/** A value of any type, of which only this is known: `hole` stands for each text in it. */
interface Wildcard {
  readonly kind: "wildcard";
  readonly hole: Hole;
}

export const wildcard = /* @__PURE__ */ memoize((hole: Hole): Guess => [{ kind: "wildcard", hole }]);

/** A value that tftree has lost track of. */
export const LOST = wildcard(ANY_TEXT);
/** A value from outside the repository: from a provider, a remote module or the person who plans. */
export const OUTSIDE = wildcard(ANY_INPUT);
/** A number, a boolean or a plain name. */
export const PLAIN = wildcard(ANY_NAME);

/** Past this many elements, nothing is known of a collection. */
export const MAX_ENTRIES = 10_000;
const MAX_NESTING = 100;

/** Works something out once. If it turns out to depend on itself, `whileOpen` stands for it there. */
export function lazily<T>(compute: () => T, whileOpen: T): () => T {
  let result: T | undefined;
  return () => {
    if (result !== undefined) return result;
    result = whileOpen;
    try {
      result = compute();
      return result;
    } catch (postponed) {
      // A long chain of references drops work and does it again.
      result = undefined;
      throw postponed;
    }
  };
}

export function lazy(compute: () => Guess): () => Guess {
  return lazily(compute, LOST);
}

/** The texts that a guess may become inside a template. */
export function textsOf(guess: Guess): Text[] {
  const texts = guess.flatMap((option): Text | [] => {
    if (option.kind === "string" || option.kind === "bool") return String(option.value);
    if (option.kind === "number") return numberText(option);
    if (option.kind === "wildcard") return option.hole;
    return option.kind === "unknown" ? join([option]) : [];
  });
  return texts.length > 1 ? [...new Set(texts)] : texts;
}

export function fromTexts(texts: readonly Text[]): Guess {
  return union([texts.map(asValue)]);
}

function asValue(text: Text): Value {
  return isExact(text) ? stringValue(text) : text;
}

/** Whether an option may be anything, such as null or a collection. An unknown that is a text may not. */
export function isOpen(option: Option): boolean {
  return (
    option.kind === "wildcard" || (option.kind === "unknown" && !(option.notNull && option.type.kind === "string"))
  );
}

export function union(guesses: readonly Guess[]): Guess {
  const [first] = guesses;
  if (guesses.length === 1 && first && first.length < 2) return first;
  const options = new Map<unknown, Option>();
  for (const guess of guesses) for (const option of guess) options.set(identityOf(option), option);
  const all = [...options.values()];
  if (all.length <= MAX_OPTIONS) return all;
  const texts = textsOf(all);
  const rest = all.filter((option) => textsOf([option]).length === 0);
  if (rest.length > MAX_ENTRIES) return LOST;
  // A wildcard may be a collection too, so a text cannot stand for it.
  const wild = all.filter(isOpen);
  return texts.length > MAX_OPTIONS ? [asValue(fold(texts)), ...wild, ...rest] : all;
}

function identityOf(option: Option): unknown {
  if (option.kind === "string") return option.value;
  if (option.kind === "number") return option.text === undefined ? option.value : option;
  return option.kind === "null" ? null : option;
}

/** What a loop over a guess may meet. */
export function entriesOf(guess: Guess): GuessEntry[] {
  const entry = (key: Guess, value: Guess): GuessEntry => ({ key: () => key, value: () => value });
  return guess.flatMap((option) => {
    if (option.kind === "group") {
      return option.others ? [...option.entries(), entry(PLAIN, option.others)] : option.entries();
    }
    if ("items" in option) {
      return option.items.map((item, index) => entry([option.kind === "set" ? item : countValue(index)], [item]));
    }
    if ("entries" in option) return Array.from(option.entries, ([key, value]) => entry([stringValue(key)], [value]));
    return isOpen(option) ? entry([option], [option]) : [];
  });
}

/** The texts of a value, and of the keys and elements in it at any depth. */
export function textsWithin(guess: Guess): Text[] {
  const options = new Set(guess);
  for (const option of options) {
    if (options.size > 10 * MAX_ENTRIES) return [ANY_TEXT];
    for (const { key, value } of entriesOf([option])) for (const inner of [...key(), ...value()]) options.add(inner);
  }
  return textsOf([...options]);
}

/** Stands for whatever a function makes of these values, if it adds no text of its own. */
export function derivedFrom(...guesses: Guess[]): Guess {
  return wildcard(widest(textsWithin(guesses.flat()).map(holeFor)));
}

/** The values of a guess, if each is known in full. */
export function exactValues(guess: Guess, depth = 0): Value[] | undefined {
  const values: Value[] = [];
  for (const option of guess) {
    if (option.kind === "wildcard") return undefined;
    const value = option.kind === "group" ? exactGroup(option, depth) : option;
    if (!value || !isKnown(value)) return undefined;
    values.push(value);
  }
  return values;
}

function onlyValue(guess: Guess, depth = 0): Value | undefined {
  return guess.length === 1 ? exactValues(guess, depth)?.[0] : undefined;
}

export function onlyText(guess: Guess): string | undefined {
  const value = onlyValue(guess);
  return value && textsOf([value]).find(isExact);
}

/** A group that holds itself, through a loop of locals, has no value. */
const exactGroups = new WeakMap<GuessGroup, Value | undefined>();

function exactGroup(whole: GuessGroup, depth: number): Value | undefined {
  if (!whole.exact || depth > MAX_NESTING || exactGroups.has(whole)) return exactGroups.get(whole);
  exactGroups.set(whole, undefined);
  const entries = new Map<string, Value>();
  for (const entry of whole.entries()) {
    const key = onlyText(entry.key());
    const value = key === undefined ? undefined : onlyValue(entry.value(), depth + 1);
    if (key === undefined || !value) return undefined;
    entries.set(key, value);
  }
  exactGroups.set(whole, whole.shape === "list" ? tupleValue([...entries.values()]) : objectValue(entries));
  return exactGroups.get(whole);
}

/** Whether a condition may come out this way. One that seems to fail may only lack a file, so it may go either way. */
export function mayBe(condition: Guess, side: boolean): boolean {
  const texts = textsOf(condition);
  return texts.length === 0 || texts.some((text) => text !== String(!side));
}
