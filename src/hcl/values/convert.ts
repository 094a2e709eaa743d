import { plural, quote } from "../../util/wording.js";
import { type Budget, createBudget, limitBehind } from "./budget.js";
import { derived } from "./derivation.js";
import { hasUnknownLength, setValue } from "./equality.js";
import { isUnordered, loosenTogether } from "./loose.js";
import { measure, sizeOfNumber } from "./measure.js";
import { numberText, parseNumber } from "./number.js";
import {
  ANY,
  type CollectionType,
  hasAny,
  innerTypes,
  mapValues,
  type ObjectType,
  sameType,
  type Type,
} from "./type.js";
import { convertType, SOURCES, unify } from "./unify.js";
import {
  boolValue,
  describe,
  innerValues,
  listValue,
  type MappingValue,
  mapValue,
  markIf,
  type NullValue,
  nullValue,
  objectValue,
  presentValue,
  type SequenceValue,
  stringValue,
  tupleValue,
  typeOf,
  UNKNOWN,
  type UnknownValue,
  unknownValue,
  type Value,
  withFacts,
} from "./value.js";

/** A converted value, or why there is none. */
export type Conversion = { value: Value } | { problem: string; isPastLimit?: true };

/** Why a value does not convert. */
class Mismatch {
  readonly kind = "mismatch";
  constructor(readonly problem: string) {}
}

function wrongKind(value: Value, type: Type): Mismatch {
  return new Mismatch(`${describe(type)} is needed, not ${describe(value)}`);
}

/** The keys of a sensitive map are as secret as its values. */
function inside(container: Value, step: string, { problem }: Mismatch): Mismatch {
  return new Mismatch(container.sensitive ? "a part of this sensitive value does not fit" : `${step}: ${problem}`);
}

function toObject(value: MappingValue, type: ObjectType, budget: Budget): Value | Mismatch {
  const entries = new Map<string, Value>();
  for (const [name, wanted] of type.attributes) {
    const given = value.entries.get(name);
    const fallback = !given || given.kind === "null" ? type.optional?.get(name) : undefined;
    if (!given && !type.optional?.has(name)) return new Mismatch(`the attribute ${quote(name)} is missing`);
    // What is filled in can be far larger than what was written.
    if (fallback || !given) budget.spend(fallback && !("value" in fallback) ? measure(fallback).size : 1);
    const item = fallback ?? (given ? coerce(given, wanted, budget) : nullValue(wanted));
    if (item.kind === "mismatch") return inside(value, `attribute ${quote(name)}`, item);
    entries.set(name, item);
  }
  return objectValue(entries);
}

function coerceItems(
  value: Value,
  items: readonly Value[],
  types: Type | readonly Type[],
  budget: Budget,
): Value[] | Mismatch {
  const result: Value[] = [];
  for (let index = 0; index < items.length; index++) {
    const item = coerce(items[index] as Value, "kind" in types ? types : (types[index] as Type), budget);
    if (item.kind === "mismatch") {
      const key = "entries" in value ? quote([...value.entries.keys()][index] as string) : index;
      return inside(value, `element ${key}`, item);
    }
    result.push(item);
  }
  return result;
}

/** Whether every value of one type stays as it is when it is converted to the other. */
function isSettled(have: Type, wanted: Type): boolean {
  const fillsIn = (type: Type): boolean =>
    (type.kind === "object" && Boolean(type.optional?.size)) || innerTypes(type).some(fillsIn);
  return sameType(have, wanted) && !hasAny(wanted) && !fillsIn(wanted);
}

function toCollection(value: SequenceValue | MappingValue, type: CollectionType, budget: Budget): Value | Mismatch {
  // A variable's value is often handed on to another variable of the same type.
  if ("element" in value && value.kind === type.kind && isSettled(value.element, type.element)) return value;
  budget.spend("items" in value ? value.items.length : value.entries.size);
  let items: readonly Value[] | Mismatch = coerceItems(value, innerValues(value), type.element, budget);
  if (items instanceof Mismatch) return items;
  let { element } = type;
  if (items.length === 0) {
    const converted = "element" in value ? convertType(value.element, element, budget) : element;
    if (!converted) return new Mismatch(`its elements cannot become ${describe(element)}`);
    element = converted;
  } else if (hasAny(element)) {
    items = loosenTogether(items);
    const types = items.map(typeOf);
    const mixed = measure(value).untyped
      ? derived(presentValue(type), "convert", [value])
      : new Mismatch(`all elements of a ${type.kind} must have the same type`);
    // A set settles `any` only where it is the whole element type.
    if (type.kind === "set" && element.kind !== "any" && !types.every((found) => sameType(found, types[0])))
      return mixed;
    // Converting can settle an inner `any`, after which the elements may differ again.
    const rough = unify(types, budget);
    const once = rough && coerceItems(value, items, rough, budget);
    if (!once || once instanceof Mismatch) return mixed;
    const unified = hasAny(rough) ? unify(once.map(typeOf), budget) : rough;
    const settled = unified && coerceItems(value, once, unified, budget);
    if (!settled || settled instanceof Mismatch) return mixed;
    const concrete = settled.map(typeOf).filter((found) => found.kind !== "any");
    element = concrete[0] ?? unified;
    if (!concrete.every((found) => sameType(element, found))) return mixed;
    if (unified.kind === "any" && concrete.length > 0 && type.kind !== "map") return mixed;
    items = unified.kind === "any" ? (coerceItems(value, settled, element, budget) as Value[]) : settled;
  }
  if (type.kind === "set") return setValue(element, items);
  if ("items" in value) {
    if (!hasUnknownLength(value)) return listValue(element, items);
    return derived(presentValue({ kind: "list", element }), "convert", [value]);
  }
  const entries = new Map<string, Value>();
  for (const key of value.entries.keys()) entries.set(key, items[entries.size] as Value);
  return mapValue(element, entries);
}

function toNumber(text: string, budget: Budget): Value | Mismatch {
  const number = parseNumber(text);
  if (number?.text) budget.spend(sizeOfNumber(number));
  return number ?? new Mismatch("this string is not a number");
}

function coerceKnown(value: Value, type: Type, budget: Budget): Value | Mismatch {
  // The engine may have made "1" of the number, which is a bool too.
  if (value.loose && value.kind === "number" && type.kind === "bool")
    return coerce(stringValue(numberText(value)), type, budget);
  if (!SOURCES[type.kind].includes(value.kind)) return wrongKind(value, type);
  if (value.kind === "number") return stringValue(numberText(value));
  if (value.kind === "bool") return stringValue(String(value.value));
  if (value.kind === "string") {
    if (type.kind === "number") return toNumber(value.value, budget);
    const index = ["false", "0", "true", "1"].indexOf(value.value);
    return index < 0 ? new Mismatch('only the strings "true" and "false" convert to a bool') : boolValue(index > 1);
  }
  if (type.kind === "object") return toObject(value as MappingValue, type, budget);
  if (type.kind !== "tuple") return toCollection(value as SequenceValue | MappingValue, type as CollectionType, budget);
  const given = innerValues(value);
  if (given.length !== type.elements.length) {
    return new Mismatch(`a tuple of ${plural(type.elements.length, "element")} is needed`);
  }
  const items = coerceItems(value, given, type.elements, budget);
  return items instanceof Mismatch ? items : tupleValue(items);
}

/** An attribute of an unknown value. */
function attributeOf(value: UnknownValue, name: string): Value {
  const part = value.parts?.get(name) ?? UNKNOWN;
  return part.kind === "unknown" && !part.from ? derived(part, "index", [value, stringValue(name)]) : part;
}

function coerceAbsent(value: NullValue | UnknownValue, type: Type, budget: Budget): Value | Mismatch {
  if (value.kind === "unknown" && value.parts && type.kind === "object") {
    // An attribute that is not known may be anything, so it gets no default.
    const attributes = objectValue(mapValues(type.attributes, (_, name) => attributeOf(value, name)));
    return toObject(attributes as MappingValue, type, budget);
  }
  if (value.kind === "unknown" && value.parts && SOURCES.string.includes(type.kind))
    return new Mismatch(`${describe(type)} is needed, not an object`);
  const converted = convertType(value.loose ? ANY : value.type, type, budget);
  if (!converted) return wrongKind(unknownValue(value.type), type);
  if (converted === value.type) return value;
  if (value.kind === "null") return nullValue(converted);
  const { notNull, from, atLeast } = value;
  return withFacts(unknownValue(converted), { notNull, from, ...(converted.kind === value.type.kind && { atLeast }) });
}

/** Converting settles the type of a loose value, but not the order of its items. */
function withKnownType(value: Value, result: Value): Value {
  if (result.kind === "unknown") return result;
  const unordered = result.kind === "set" ? result.unordered : isUnordered(value) || undefined;
  const isOpen = "element" in result ? hasAny(result.element) && innerValues(result).length === 0 : false;
  return withFacts(result, { loose: isOpen && value.loose ? "type" : undefined, unordered });
}

/** `convert` for use during an evaluation: it throws past a limit. */
export function coerce(value: Value, type: Type, budget: Budget): Value | Mismatch {
  const { kind } = value;
  if (type.kind === "any") return value;
  if (kind === type.kind && (kind === "string" || kind === "bool" || kind === "number")) {
    return value.loose ? withKnownType(value, value) : value;
  }
  const result =
    kind === "null" || kind === "unknown" ? coerceAbsent(value, type, budget) : coerceKnown(value, type, budget);
  if (result.kind === "mismatch") return result;
  return markIf(value.sensitive, value.loose || value.unordered ? withKnownType(value, result) : result);
}

/**
 * Converts a value to a type as the engines do: optional attributes get their defaults, other attributes are dropped,
 * and `any` becomes the one type that fits. A problem names the path to the part that does not fit, never its value.
 */
export function convert(value: Value, type: Type, budget = createBudget()): Conversion {
  try {
    const result = coerce(value, type, budget);
    return result.kind === "mismatch" ? { problem: result.problem } : { value: result };
  } catch (thrown) {
    return { problem: `the conversion is past a limit: ${limitBehind(thrown)}`, isPastLimit: true };
  }
}
