import { compareText } from "../../util/collections.js";
import { fail } from "../evaluation/call.js";
import { MAY_FAIL } from "../evaluation/context.js";
import type { CallSite } from "../evaluation/scope.js";
import type { Budget } from "../values/budget.js";
import { coerce } from "../values/convert.js";
import { derived } from "../values/derivation.js";
import { equals, hasUnknownLength, identity } from "../values/equality.js";
import { isUnordered, loosely, loosenTogether, madeFrom, mayBeSet } from "../values/loose.js";
import { isKnown, measure } from "../values/measure.js";
import { countValue } from "../values/number.js";
import { knownPrefix } from "../values/text.js";
import { ANY, BOOL, hasAny, innerTypes, NUMBER, STRING, type Type } from "../values/type.js";
import { unify } from "../values/unify.js";
import {
  boolValue,
  describe,
  innerValues,
  isPresent,
  listValue,
  markIf,
  NULL,
  type NumberValue,
  nullValue,
  presentValue,
  type SequenceValue,
  tupleValue,
  typeOf,
  UNKNOWN,
  unknownValue,
  type Value,
  withFacts,
} from "../values/value.js";
import { characters } from "./characters.js";
import { type Definitions, define, integer, listOfType, STRINGS, stringList, TAKES_LOOSE, textsOf } from "./define.js";

export type List = Extract<SequenceValue, { element: Type }>;

/** For functions that move elements around without looking into them. */
export const STRUCTURAL = { unknowns: "inside", marks: "outer", takesLoose: true } as const;

export function sequence(value: Value): SequenceValue {
  return "items" in value ? value : fail(`a list, set or tuple is needed, not ${describe(value)}`);
}

export function ordered(value: Value): SequenceValue {
  return "items" in value && value.kind !== "set" ? value : fail(`a list or tuple is needed, not ${describe(value)}`);
}

/** The type of an argument that may be unknown. It fails, as the engines do, if that is of none of these kinds. */
export function typeAmong(value: Value, ...kinds: Type["kind"][]): Type {
  const type = typeOf(value);
  if (type.kind === "any" || kinds.includes(type.kind)) return type;
  return fail(`a ${kinds.join(" or ")} is needed, not ${describe(value)}`);
}

/** An unknown result, which has a type if `given` is a collection. */
export function unknownLike(given: Type, typeFor: (element: Type) => Type): Value {
  return "element" in given ? unknownValue(typeFor(given.element)) : UNKNOWN;
}

/** For the functions that refuse a set. What they take is then in the order in which it is written. */
export function asList(value: Value, { context }: CallSite): SequenceValue {
  if (!mayBeSet(value)) return ordered(value);
  context?.problems.push(MAY_FAIL);
  return withFacts(ordered(value), { loose: "type" });
}

function withItems(like: SequenceValue, items: readonly Value[]): Value {
  return madeFrom([like], like.kind === "tuple" ? tupleValue(items) : listValue(like.element, items));
}

export function commonType(types: readonly Type[], budget: Budget): Type {
  return unify(types, budget) ?? fail("the arguments do not convert to one type");
}

export function converted(value: Value, type: Type, budget: Budget): Value {
  const result = coerce(value, type, budget);
  return result.kind === "mismatch" ? fail(result.problem) : result;
}

function coalesce(given: Value[], { budget }: CallSite): Value {
  const args = loosenTogether(given);
  const types = args.map(typeOf);
  const type = args.some((value) => measure(value).untyped) ? (unify(types, budget) ?? ANY) : commonType(types, budget);
  for (const [index, argument] of args.entries()) {
    const value = coerce(argument, type, budget);
    // The engines pass over an argument that does not convert.
    if (value.kind === "mismatch" || value.kind === "null" || (value.kind === "string" && value.value === "")) continue;
    const mayBeBlank = value.kind === "unknown" && !value.parts && !(isPresent(value) && knownPrefix(value));
    return mayBeBlank ? derived(presentValue(type), "coalesce", args.slice(index)) : value;
  }
  return fail("every argument is null or an empty string");
}

function coalesceList(args: Value[], site: CallSite): Value {
  for (const value of args) {
    if (value.kind === "unknown") break;
    if (value.kind !== "null" || !(value.loose || /list|tuple/.test(value.type.kind))) asList(value, site);
  }
  const first = args.find((value) => value.kind === "unknown" || innerValues(value).length > 0);
  return first?.kind === "unknown" ? UNKNOWN : asList(first ?? fail("every argument is empty"), site);
}

function concat(args: Value[], site: CallSite): Value {
  const given = args.map((value) => asList(value, site));
  // The elements are converted to one type only if all arguments are lists.
  const mayUnify = given.every((list) => list.kind === "list" || list.loose);
  if (mayUnify && given.some(({ loose }) => loose))
    return madeFrom(given, tupleValue(given.flatMap(({ items }) => items.map((item) => loosely(item)))));
  const lists = mayUnify ? loosenTogether(given) : given;
  const type = mayUnify ? unify(lists.map(typeOf), site.budget) : undefined;
  const items = lists.flatMap((list) => ordered(type ? converted(list, type, site.budget) : list).items);
  return madeFrom(given, type && "element" in type ? listValue(type.element, items) : tupleValue(items));
}

function concatUnknown(args: readonly Value[], { budget }: CallSite): Value {
  const types = args.map((value) => typeAmong(value, "list", "tuple"));
  const type = types.every((found) => found.kind === "list" && !hasAny(found)) ? unify(types, budget) : undefined;
  return type ? presentValue(type) : UNKNOWN;
}

function flatten([list]: [Value]): Value {
  const items: Value[] = [];
  let known = true;
  let sensitive = false;
  let unordered: true | undefined;
  const visit = (value: Value): void => {
    const nested =
      "items" in value || (value.kind === "unknown" && !value.parts && /any|list|set|tuple/.test(value.type.kind));
    if (!nested) items.push(value);
    else if (value.sensitive) sensitive = true;
    if (isUnordered(value)) unordered = true;
    if ("items" in value && !hasUnknownLength(value)) value.items.forEach(visit);
    else if (nested) known = false;
  };
  visit(sequence(list));
  return markIf(
    sensitive,
    !known ? UNKNOWN : unordered ? withFacts(tupleValue(items), { unordered }) : tupleValue(items),
  );
}

function length([value]: [Value], { budget }: CallSite): Value {
  if (value.loose && "value" in value) return unknownValue(NUMBER);
  if (value.kind === "string") return countValue(characters(value.value, budget).length);
  if ("entries" in value) return countValue(value.entries.size);
  if (!("items" in value)) fail(`${describe(value)} has no length`, 0);
  return hasUnknownLength(value) ? withFacts(presentValue(NUMBER), { atLeast: 1 }) : countValue(value.items.length);
}

function lengthOfUnknown([value]: readonly Value[]): Value {
  const type = typeAmong(value as Value, "string", "list", "set", "tuple", "map", "object");
  if (type.kind === "tuple" || type.kind === "object") return countValue(innerTypes(type).length);
  const atLeast = value?.kind === "unknown" ? (value.atLeast ?? Number(knownPrefix(value) !== "")) : 0;
  return withFacts(presentValue(NUMBER), { atLeast });
}

function chunkList([list, given]: [List, NumberValue]): Value {
  if (integer(given) < 0) fail("the size is negative", 1);
  if (list.unordered) return UNKNOWN;
  const size = given.value || list.items.length;
  const chunks: Value[] = [];
  for (let start = 0; start < list.items.length; start += size) {
    chunks.push(withItems(list, list.items.slice(start, start + size)));
  }
  return listValue(typeOf(list), chunks);
}

function matchKeys([values, keys, search]: [List, List, List], { budget }: CallSite): Value {
  const type = commonType([typeOf(keys), typeOf(search)], budget);
  if (values.items.length !== keys.items.length) fail("there must be as many keys as values");
  const wanted = new Set(sequence(converted(search, type, budget)).items.map(identity));
  const matched = sequence(converted(keys, type, budget)).items.map((key) => wanted.has(identity(key)));
  return withItems(
    values,
    values.items.filter((_, index) => matched[index]),
  );
}

/** `alltrue` and `anytrue` */
function quantifier(decisive: boolean) {
  const call = ([{ items }]: [List]): Value => {
    const unknown = items.findIndex((item) => item.kind === "unknown");
    const decided = items.findIndex(
      (item) => item.kind !== "unknown" && (item.kind === "bool" && item.value) === decisive,
    );
    if (unknown >= 0 && (decided < 0 || (!decisive && unknown < decided))) return unknownValue(BOOL);
    return boolValue(decided >= 0 === decisive);
  };
  return define([listOfType(BOOL)], BOOL, call, { unknowns: "inside", takesLoose: true });
}

function contains([list, wanted]: [Value, Value]): Value {
  const answers = sequence(list).items.map((item) => equals(item, wanted));
  if (answers.includes(true)) return boolValue(true);
  return answers.includes(undefined) ? unknownValue(BOOL) : boolValue(false);
}

function indexOf([list, wanted]: [Value, Value], site: CallSite): Value {
  const { items, unordered } = asList(list, site);
  const index = items.findIndex((item) => equals(item, wanted) !== false);
  if (index < 0) fail("no element equals the value");
  return !unordered && equals(items[index] as Value, wanted) ? countValue(index) : unknownValue(NUMBER);
}

function element([list, index]: [Value, NumberValue], site: CallSite): Value {
  const { items, unordered } = asList(list, site);
  const item = items.at(integer(index) % (items.length || 1)) ?? fail("the list is empty", 0);
  return unordered ? UNKNOWN : item;
}

function one([list]: [Value]): Value {
  const { items } = sequence(list);
  if (hasUnknownLength(list)) return UNKNOWN;
  if (items.length > 1) fail("there is more than one element", 0);
  return items[0] ?? (list.loose ? loosely(NULL) : nullValue("element" in list ? list.element : ANY));
}

function sliceOfUnknown([list, from, to]: readonly Value[], { context }: CallSite): Value {
  const type = typeAmong(list as Value, "list", "tuple");
  const length = from?.kind === "number" && to?.kind === "number" ? integer(to) - integer(from) : 0;
  if (!context?.scope?.engineMayKnowMore || length < 1) return unknownLike(type, listOfType);
  // A plan knows the list of a data source. Whatever it holds, the slice has this many elements.
  context.budget.spend(length);
  const item = (_: unknown, index: number): Value =>
    derived(
      unknownLike(type, (element) => element),
      "index",
      [list as Value, countValue(integer(from as NumberValue) + index)],
    );
  return withFacts(tupleValue(Array.from({ length }, item)), { loose: "type" });
}

function slice([list, from, to]: [Value, NumberValue, NumberValue], site: CallSite): Value {
  const [whole, start, end] = [asList(list, site), integer(from), integer(to)];
  if (start < 0 || start > end || end > whole.items.length) fail("the indexes must be in order and inside the list");
  return whole.unordered ? UNKNOWN : withItems(whole, whole.items.slice(start, end));
}

function sort([list]: [List]): Value {
  if (isKnown(list)) return stringList(textsOf(list.items).sort(compareText));
  const item = (_: Value, index: number): Value => derived(unknownValue(STRING), "sort", [list, countValue(index)]);
  return listValue(STRING, list.items.map(item));
}

/** For a function whose first argument must be of these kinds, and whose result has a type that follows from it. */
export function typed(kinds: Type["kind"][], typeFor: (element: Type) => Type) {
  return { onUnknown: ([first]: readonly Value[]) => unknownLike(typeAmong(first as Value, ...kinds), typeFor) };
}

export function listFunctions(containsTakesNull: boolean): Definitions {
  const LIST = listOfType(ANY);
  const partial = { unknowns: "inside", takesLoose: true } as const;
  const anything = { rest: ANY, nullableFrom: 0, unknowns: "anywhere", takesLoose: true } as const;
  return {
    alltrue: quantifier(false),
    anytrue: quantifier(true),
    chunklist: define([LIST, NUMBER], listOfType(LIST), chunkList, STRUCTURAL),
    coalesce: define([ANY], ANY, coalesce, anything),
    coalescelist: define([ANY], ANY, coalesceList, anything),
    compact: define(
      [STRINGS],
      STRINGS,
      ([list]: [List]) =>
        withItems(
          list,
          list.items.filter((item) => item.kind === "string" && item.value !== ""),
        ),
      TAKES_LOOSE,
    ),
    concat: define([ANY], ANY, concat, { rest: ANY, ...STRUCTURAL, onUnknown: concatUnknown }),
    contains: define([ANY, ANY], BOOL, contains, { ...partial, nullableFrom: containsTakesNull ? 1 : 2 }),
    distinct: define(
      [LIST],
      LIST,
      ([list]: [List]) => withItems(list, [...new Map(list.items.map((item) => [identity(item), item])).values()]),
      TAKES_LOOSE,
    ),
    element: define([ANY, NUMBER], ANY, element, {
      cheap: true,
      ...STRUCTURAL,
      ...typed(["list", "tuple"], (type) => type),
    }),
    flatten: define([ANY], ANY, flatten, STRUCTURAL),
    index: define([ANY, ANY], NUMBER, indexOf, partial),
    length: define([ANY], NUMBER, length, { cheap: true, ...STRUCTURAL, onUnknown: lengthOfUnknown }),
    matchkeys: define([LIST, LIST, LIST], LIST, matchKeys),
    one: define([ANY], ANY, one, { ...partial, ...typed(["list", "set", "tuple"], (type) => type) }),
    reverse: define(
      [ANY],
      ANY,
      ([list]: [Value]) =>
        hasUnknownLength(list) ? UNKNOWN : withItems(sequence(list), sequence(list).items.toReversed()),
      { ...STRUCTURAL, ...typed(["list", "set", "tuple"], listOfType) },
    ),
    slice: define([ANY, NUMBER, NUMBER], ANY, slice, { ...STRUCTURAL, onUnknown: sliceOfUnknown }),
    sort: define([STRINGS], STRINGS, sort, partial),
  };
}
