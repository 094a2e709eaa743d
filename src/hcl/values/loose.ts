// The engine converts some values to a type that tftree cannot see: that of a provider's argument, or that of an
// unknown value beside them. `true ? 80 : random_pet.name.id` is "80". Such a value is kept as it is written and marked
// `loose`. What is the same either way stays known, such as "port ${x}" or x + 1, and the rest is unknown, such as x == 80.
import { addToGroup, compareText } from "../../util/collections.js";
import { derived } from "./derivation.js";
import { hasUnknownLength, identity } from "./equality.js";
import { measure } from "./measure.js";
import { compareNumbers, numberText, parseNumber } from "./number.js";
import { ANY, hasAny, sameType, type Type } from "./type.js";
import { innerValues, markIf, presentValue, type SequenceValue, typeOf, type Value, withFacts } from "./value.js";

/** Whether values of this type stay as they are, whatever they are unified with. */
function isWidest(type: Type): boolean {
  return type.kind === "string" || ((type.kind === "list" || type.kind === "map") && isWidest(type.element));
}

/** The same collection with other elements, in the order of `innerValues`. */
export function withElements(value: Value, elements: readonly Value[]): Value {
  const keys = "entries" in value ? [...value.entries.keys()] : undefined;
  const content = keys
    ? { entries: new Map(keys.map((key, at) => [key, elements[at] as Value])) }
    : { items: elements };
  if (!("element" in value)) return withFacts(value, content);
  const [first = isWidest(value.element) ? value.element : ANY, ...others] = elements.map(typeOf);
  return withFacts(value, { ...content, element: others.every((type) => sameType(first, type)) ? first : ANY });
}

function inDoubt(value: Value): Value {
  return markIf(measure(value).sensitive, derived(presentValue(ANY), "convert", [value]));
}

function textOf(value: Value): string | undefined {
  if (value.kind === "number") return numberText(value);
  return "value" in value ? String(value.value) : undefined;
}

/** Whether a set would keep these items in their order, as numbers and as strings. */
function areSorted(items: readonly Value[]): boolean {
  return items.slice(1).every((next, index) => {
    const item = items[index] as Value;
    const [a, b] = [textOf(item), textOf(next)];
    if (a === undefined || b === undefined || compareText(a, b) >= 0) return false;
    const [low, high] = item.loose ? [parseNumber(a), parseNumber(b)] : [];
    return !low || !high || compareNumbers(low, high) < 0;
  });
}

function looseSequence(value: SequenceValue, items: readonly Value[], byProvider: boolean): Value {
  const known = items.filter((item) => measure(item).known);
  const mayBeSet = byProvider || value.kind !== "list";
  const distinct = (): number => new Set(known.map((item) => textOf(item) ?? identity(item))).size;
  if (hasUnknownLength(value) || (mayBeSet && distinct() < known.length)) return inDoubt(value);
  const isSorted = value.kind === "set" || areSorted(items);
  const loose = !mayBeSet ? "type" : isSorted ? "set" : "unsorted";
  // As a list, a set that the engine may have made a list of can be indexed.
  return withFacts(withElements(value, items), { loose, kind: value.kind === "set" ? "list" : value.kind });
}

/**
 * A value that the engine may have converted. Unification only widens, as from a number to a string. A provider may
 * also make a number or a bool of a string, and a set of a list.
 */
export function loosely(value: Value, byProvider = false): Value {
  if (value.kind === "string") {
    const number = byProvider ? parseNumber(value.value) : undefined;
    if (number && numberText(number) !== value.value) return inDoubt(value);
    return number || (byProvider && /^(true|false)$/.test(value.value)) ? withFacts(value, { loose: "type" }) : value;
  }
  if (value.kind === "unknown") {
    const stays = value.type.kind === "any" || value.text || value.encodes || (!byProvider && isWidest(value.type));
    return stays ? value : withFacts(value, { type: ANY });
  }
  if (!byProvider && value.kind !== "tuple" && value.kind !== "object" && isWidest(typeOf(value))) return value;
  if (!("items" in value || "entries" in value)) return value.loose ? value : withFacts(value, { loose: "type" });
  const elements = innerValues(value).map((element) => loosely(element, byProvider));
  if ("items" in value) return looseSequence(value, elements, byProvider);
  return withFacts(withElements(value, elements), { loose: "type" });
}

/** Prepares values for being converted to one type: where one hides its type, all are loose. */
export function loosenTogether(values: readonly Value[]): readonly Value[] {
  if (!values.some((value) => measure(value).untyped)) return values;
  if (values.some((value) => value.loose || (value.kind === "unknown" && hasAny(value.type))))
    return values.map((value) => loosely(value));
  // Tuples of one length, and objects with the same keys, are unified part by part. Others share one element type.
  const shapes = values.flatMap((value) => (value.kind === "null" && value.type.kind === "any" ? [] : shapeOf(value)));
  const byPart = shapes.every((shape) => shape !== "" && shape === shapes[0]);
  const partsOf = (value: Value): unknown[] =>
    [...("entries" in value ? value.entries : innerValues(value)).keys()].map((key) => (byPart ? key : ""));
  const columns = new Map<unknown, Value[]>();
  for (const value of values) {
    const elements = innerValues(value);
    partsOf(value).forEach((part, index) => void addToGroup(columns, part, elements[index] as Value));
  }
  const loosened = new Map(Array.from(columns, ([part, column]) => [part, loosenTogether(column).values()]));
  return values.map((value) => {
    if (!("items" in value || "entries" in value)) return "type" in value ? loosely(value) : value;
    return withElements(
      value,
      partsOf(value).map((part) => loosened.get(part)?.next().value as Value),
    );
  });
}

function shapeOf(value: Value): string {
  if (value.kind === "tuple") return String(value.items.length);
  return value.kind === "object" ? JSON.stringify([...value.entries.keys()].sort()) : "";
}

/** Whether the engine may visit the items of a sequence in another order. */
export function isUnordered(value: Value): boolean {
  return value.unordered === true || value.loose === "unsorted";
}

export function mayBeSet(value: Value): boolean {
  return value.loose === "set" || value.loose === "unsorted";
}

/** A collection that is made of others, whose kind and order are as much in doubt as theirs. */
export function madeFrom(others: readonly Value[], result: Value): Value {
  if (result.kind === "unknown" || !others.some(({ loose, unordered }) => loose || unordered)) return result;
  const unordered = "items" in result && result.items.length > 1 && others.some(isUnordered);
  return withFacts(result, {
    loose: others.some(({ loose }) => loose) ? "type" : undefined,
    unordered: unordered || undefined,
  });
}

/** A value with each part unknown that JSON would show in another way, had the engine converted it. */
export function certain(value: Value): Value {
  if (value.kind === "null" || !measure(value).loose) return value;
  return "value" in value || isUnordered(value) ? inDoubt(value) : withElements(value, innerValues(value).map(certain));
}

/** Whether two values differ, whatever the engine has converted. */
export function differAnyway(a: Value, b: Value): boolean {
  if (a.kind === "unknown" || b.kind === "unknown" || hasUnknownLength(a) || hasUnknownLength(b)) return false;
  if ("items" in a && "items" in b) {
    if (a.items.length !== b.items.length) return true;
    return !isUnordered(a) && !isUnordered(b) && a.items.some((item, at) => differAnyway(item, b.items[at] as Value));
  }
  if ("entries" in a && "entries" in b) {
    const differs = ([key, item]: [string, Value]): boolean =>
      !b.entries.has(key) || differAnyway(item, b.entries.get(key) as Value);
    return a.entries.size !== b.entries.size || [...a.entries].some(differs);
  }
  if (!("value" in a && "value" in b)) return a.kind !== b.kind;
  // A provider takes "1" for true.
  const spelling = (value: Value, other: Value): string | undefined =>
    value.kind === "bool" && other.kind === "string" && /^[01]$/.test(other.value)
      ? String(+value.value)
      : textOf(value);
  return a.loose || b.loose ? spelling(a, b) !== spelling(b, a) : identity(a) !== identity(b);
}
