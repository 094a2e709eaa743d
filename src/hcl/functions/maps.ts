import { addToGroup } from "../../util/groups.js";
import { quote } from "../../util/wording.js";
import { fail } from "../evaluation/call.js";
import type { CallSite } from "../evaluation/scope.js";
import { ANY, collectionType, mapValues, STRING, sameType, sortedEntries } from "../values/type.js";
import {
  describe,
  isKnown,
  isSensitive,
  listValue,
  type MappingValue,
  mapValue,
  markIf,
  objectValue,
  partialObject,
  type SequenceValue,
  type StringValue,
  stringValue,
  tupleValue,
  typeOf,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import { type Definitions, define, STRINGS, stringList, textsOf } from "./define.js";
import { converted, ordered, STRUCTURAL } from "./lists.js";

export function mapping(value: Value): MappingValue {
  return "entries" in value ? value : fail(`a map or object is needed, not ${describe(value)}`);
}

function keys([value]: [Value]): Value {
  const items = sortedEntries(mapping(value).entries).map(([key]) => stringValue(key));
  return value.kind === "map" ? listValue(STRING, items) : tupleValue(items);
}

function values([value]: [Value]): Value {
  const items = sortedEntries(mapping(value).entries).map(([, item]) => item);
  return value.kind === "map" ? listValue(value.element, items) : tupleValue(items);
}

function lookup([given, key, fallback]: Value[], { budget }: CallSite): Value {
  if (given?.kind === "unknown" || key?.kind === "unknown") {
    const part = given?.kind === "unknown" && key?.kind === "string" ? given.parts?.get(key.value) : undefined;
    return markIf(given?.sensitive || key?.sensitive, part ?? UNKNOWN);
  }
  const map = mapping(given as Value);
  const name = (key as StringValue).value;
  const otherwise = fallback && map.kind === "map" ? converted(fallback, map.element, budget) : fallback;
  const found = map.entries.get(name) ?? otherwise ?? fail(`there is no key ${quote(name)} and no default`, 1);
  return markIf(map.sensitive || key?.sensitive, found);
}

/** An object that is partly known may have any attribute, so what stands before it is not known to survive. */
function mergeWithUnknowns(args: Value[]): Value {
  if (args.some((value) => value.kind === "unknown" && !value.parts)) return UNKNOWN;
  const later = args.slice(args.findLastIndex((value) => value.kind === "unknown"));
  const sources = later
    .reverse()
    .flatMap((value) =>
      value.kind === "unknown" ? (value.parts ?? []) : value.kind === "null" ? [] : [mapping(value).entries],
    );
  return partialObject({
    get: (name) => sources.map((source) => source.get(name)).find((found) => found !== undefined),
    keys: () => new Set(sources.flatMap((source) => [...source.keys()])),
  });
}

function merge(args: Value[]): Value {
  if (args.some((value) => value.kind === "unknown")) return mergeWithUnknowns(args);
  const entries = new Map<string, Value>();
  // After a null with no type the engines stop checking types, so an empty list passes.
  let checked = true;
  for (const value of args) {
    if (value.kind === "null" && value.type.kind === "any") checked = false;
    if (value.kind === "null" && (!checked || /map|object/.test(value.type.kind))) continue;
    if (!checked && "items" in value && value.items.length === 0) continue;
    for (const [key, item] of mapping(value).entries) entries.set(key, item);
  }
  const type = args[0] && args[0].kind !== "object" ? typeOf(args[0]) : ANY;
  const uniform = args.every((value) => type !== ANY && sameType(type, typeOf(value)));
  if (uniform && type.kind === "object" && type.attributes.size > entries.size) fail("every argument is a null object");
  return uniform && type.kind === "map" ? mapValue(type.element, entries) : objectValue(entries);
}

function transpose([map]: [MappingValue]): Value {
  const groups = new Map<string, string[]>();
  for (const [key, list] of sortedEntries(map.entries)) {
    for (const text of textsOf(ordered(list).items)) addToGroup(groups, text, key);
  }
  return mapValue(STRINGS, mapValues(groups, stringList));
}

function zipMap([names, given]: [SequenceValue, Value], { budget }: CallSite): Value {
  const list = ordered(given);
  if (!isKnown(names)) return UNKNOWN;
  if (names.items.length !== list.items.length) fail("there must be as many keys as values");
  budget.spend(names.items.length);
  const entries = new Map(textsOf(names.items).map((name, index) => [name, list.items[index] as Value]));
  return markIf(isSensitive(names), list.kind === "tuple" ? objectValue(entries) : mapValue(list.element, entries));
}

export function mapFunctions(): Definitions {
  const lists = collectionType("map", STRINGS);
  return {
    keys: define([ANY], ANY, keys, STRUCTURAL),
    lookup: define([ANY, STRING], ANY, lookup, {
      rest: ANY,
      maxArguments: 3,
      nullableFrom: 2,
      unknowns: "anywhere",
      marks: "none",
      cheap: true,
    }),
    merge: define([], ANY, merge, { rest: ANY, nullableFrom: 0, unknowns: "anywhere", marks: "outer" }),
    transpose: define([lists], lists, transpose),
    values: define([ANY], ANY, values, STRUCTURAL),
    zipmap: define([STRINGS, ANY], ANY, zipMap, STRUCTURAL),
  };
}
