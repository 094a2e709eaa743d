import { compareText } from "../../util/order.js";
import { fail } from "../evaluation/call.js";
import type { CallSite } from "../evaluation/scope.js";
import type { Budget } from "../values/budget.js";
import { coerce } from "../values/convert.js";
import { equals, hasUnknownLength, identity } from "../values/equality.js";
import { measure } from "../values/measure.js";
import { countValue } from "../values/number.js";
import { ANY, BOOL, NUMBER, STRING, type Type } from "../values/type.js";
import { unify } from "../values/unify.js";
import {
  boolValue,
  describe,
  innerValues,
  isKnown,
  listValue,
  loosely,
  markIf,
  type NumberValue,
  nullValue,
  type SequenceValue,
  tupleValue,
  typeOf,
  UNKNOWN,
  unknownValue,
  type Value,
} from "../values/value.js";
import { characters } from "./characters.js";
import { type Definitions, define, integer, listOfType, STRINGS, stringList, textsOf } from "./define.js";

export type List = Extract<SequenceValue, { element: Type }>;

/** For functions that move elements around without looking into them. */
export const STRUCTURAL = { unknowns: "inside", marks: "outer" } as const;

export function sequence(value: Value): SequenceValue {
  return "items" in value ? value : fail(`a list, set or tuple is needed, not ${describe(value)}`);
}

export function ordered(value: Value): SequenceValue {
  return "items" in value && value.kind !== "set" ? value : fail(`a list or tuple is needed, not ${describe(value)}`);
}

function withItems(like: SequenceValue, items: readonly Value[]): Value {
  return like.kind === "tuple" ? tupleValue(items) : listValue(like.element, items);
}

export function commonType(types: readonly Type[], budget: Budget): Type {
  return unify(types, budget) ?? fail("the arguments do not convert to one type");
}

export function converted(value: Value, type: Type, budget: Budget): Value {
  const result = coerce(value, type, budget);
  return result.kind === "mismatch" ? fail(result.problem) : result;
}

function coalesce(args: Value[], { budget }: CallSite): Value {
  const types = args.map(typeOf);
  const type = args.some((value) => measure(value).untyped) ? (unify(types, budget) ?? ANY) : commonType(types, budget);
  for (const argument of args) {
    const value = converted(argument, type, budget);
    if (value.kind !== "null" && (value.kind !== "string" || value.value !== "")) return value;
  }
  return fail("every argument is null or an empty string");
}

function coalesceList(args: Value[]): Value {
  for (const value of args) {
    if (value.kind === "unknown") break;
    if (value.kind !== "null" || !/list|tuple/.test(value.type.kind)) ordered(value);
  }
  return (
    args.find((value) => value.kind === "unknown" || innerValues(value).length > 0) ?? fail("every argument is empty")
  );
}

function concat(args: Value[], { budget }: CallSite): Value {
  const type = args.every((value) => ordered(value).kind === "list") ? unify(args.map(typeOf), budget) : undefined;
  const items = args.flatMap((value) => ordered(type ? converted(value, type, budget) : value).items);
  return type && "element" in type ? listValue(type.element, items) : tupleValue(items);
}

function flatten([list]: [Value]): Value {
  const items: Value[] = [];
  let known = true;
  let sensitive = false;
  const visit = (value: Value): void => {
    const nested =
      "items" in value || (value.kind === "unknown" && !value.parts && /any|list|set|tuple/.test(value.type.kind));
    if (!nested) items.push(value);
    else if (value.sensitive) sensitive = true;
    if ("items" in value && !hasUnknownLength(value)) value.items.forEach(visit);
    else if (nested) known = false;
  };
  visit(sequence(list));
  return markIf(sensitive, known ? tupleValue(items) : UNKNOWN);
}

function length([value]: [Value], { budget }: CallSite): Value {
  if (value.kind === "string") return countValue(characters(value.value, budget).length);
  if ("entries" in value) return countValue(value.entries.size);
  if (!("items" in value)) fail(`${describe(value)} has no length`, 0);
  return hasUnknownLength(value) ? unknownValue(NUMBER) : countValue(value.items.length);
}

function chunkList([list, given]: [List, NumberValue]): Value {
  if (integer(given) < 0) fail("the size is negative", 1);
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
  return define([listOfType(BOOL)], BOOL, call, { unknowns: "inside" });
}

function contains([list, wanted]: [Value, Value]): Value {
  const answers = sequence(list).items.map((item) => equals(item, wanted));
  if (answers.includes(true)) return boolValue(true);
  return answers.includes(undefined) ? unknownValue(BOOL) : boolValue(false);
}

function indexOf([list, wanted]: [Value, Value]): Value {
  const { items } = ordered(list);
  const index = items.findIndex((item) => equals(item, wanted) !== false);
  if (index < 0) fail("no element equals the value");
  return equals(items[index] as Value, wanted) ? countValue(index) : unknownValue(NUMBER);
}

function element([list, index]: [Value, NumberValue]): Value {
  const { items } = ordered(list);
  return items.at(integer(index) % (items.length || 1)) ?? fail("the list is empty", 0);
}

function one([list]: [Value]): Value {
  const { items } = sequence(list);
  if (hasUnknownLength(list)) return UNKNOWN;
  if (items.length > 1) fail("there is more than one element", 0);
  return items[0] ?? nullValue("element" in list ? list.element : ANY);
}

/** A plan knows the list of a data source. Whatever it holds, the slice has this many elements. */
function sliceOfUnknown(from: Value, to: Value, { context }: CallSite): Value {
  if (!context?.scope?.engineMayKnowMore || from.kind !== "number" || to.kind !== "number") return UNKNOWN;
  const length = integer(to) - integer(from);
  if (length < 1) return UNKNOWN;
  context.budget.spend(length);
  return loosely(tupleValue(Array(length).fill(UNKNOWN)));
}

function slice([list, from, to]: [Value, Value, Value], site: CallSite): Value {
  if (list.kind === "unknown") return sliceOfUnknown(from, to, site);
  if (from.kind !== "number" || to.kind !== "number") return UNKNOWN;
  const [whole, start, end] = [ordered(list), integer(from), integer(to)];
  if (start < 0 || start > end || end > whole.items.length) fail("the indexes must be in order and inside the list");
  return withItems(whole, whole.items.slice(start, end));
}

export function listFunctions(containsTakesNull: boolean): Definitions {
  const LIST = listOfType(ANY);
  const partial = { unknowns: "inside" } as const;
  return {
    alltrue: quantifier(false),
    anytrue: quantifier(true),
    chunklist: define([LIST, NUMBER], listOfType(LIST), chunkList, STRUCTURAL),
    coalesce: define([ANY], ANY, coalesce, { rest: ANY, nullableFrom: 0, unknowns: "anywhere" }),
    coalescelist: define([ANY], ANY, coalesceList, { rest: ANY, nullableFrom: 0, unknowns: "anywhere" }),
    compact: define([STRINGS], STRINGS, ([list]: [List]) =>
      withItems(
        list,
        list.items.filter((item) => item.kind === "string" && item.value !== ""),
      ),
    ),
    concat: define([ANY], ANY, concat, { rest: ANY, ...STRUCTURAL }),
    contains: define([ANY, ANY], BOOL, contains, { ...partial, nullableFrom: containsTakesNull ? 1 : 2 }),
    distinct: define([LIST], LIST, ([list]: [List]) =>
      withItems(list, [...new Map(list.items.map((item) => [identity(item), item])).values()]),
    ),
    element: define([ANY, NUMBER], ANY, element, { cheap: true, ...STRUCTURAL }),
    flatten: define([ANY], ANY, flatten, STRUCTURAL),
    index: define([ANY, ANY], NUMBER, indexOf, partial),
    length: define([ANY], NUMBER, length, { cheap: true, ...STRUCTURAL }),
    matchkeys: define([LIST, LIST, LIST], LIST, matchKeys),
    one: define([ANY], ANY, one, partial),
    reverse: define(
      [ANY],
      ANY,
      ([list]: [Value]) =>
        hasUnknownLength(list) ? UNKNOWN : withItems(sequence(list), sequence(list).items.toReversed()),
      STRUCTURAL,
    ),
    slice: define([ANY, NUMBER, NUMBER], ANY, slice, { unknowns: "anywhere", marks: "outer" }),
    sort: define(
      [STRINGS],
      STRINGS,
      ([list]: [List]) =>
        isKnown(list)
          ? stringList(textsOf(list.items).sort(compareText))
          : withItems(
              list,
              list.items.map(() => unknownValue(STRING)),
            ),
      partial,
    ),
  };
}
