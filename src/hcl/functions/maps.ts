import { addToGroup } from "../../util/collections.js";
import { quote } from "../../util/wording.js";
import { fail } from "../evaluation/call.js";
import type { CallSite } from "../evaluation/scope.js";
import { loosely, madeFrom } from "../values/loose.js";
import { isKnown, isSensitive, measure } from "../values/measure.js";
import { ANY, collectionType, hasAny, mapValues, STRING, sameType, sortedEntries } from "../values/type.js";
import {
  describe,
  listValue,
  type MappingValue,
  mapValue,
  markIf,
  objectValue,
  partialObject,
  presentValue,
  type SequenceValue,
  stringValue,
  tupleValue,
  typeOf,
  UNKNOWN,
  unknownValue,
  type Value,
} from "../values/value.js";
import { type Definitions, define, listOfType, STRINGS, stringList, TAKES_LOOSE, textsOf } from "./define.js";
import { asList, converted, ordered, STRUCTURAL, typeAmong, typed, unknownLike } from "./lists.js";

export function mapping(value: Value): MappingValue {
  return "entries" in value ? value : fail(`a map or object is needed, not ${describe(value)}`);
}

function keys([value]: [Value]): Value {
  const items = sortedEntries(mapping(value).entries).map(([key]) => stringValue(key));
  return madeFrom([value], value.kind === "map" ? listValue(STRING, items) : tupleValue(items));
}

function values([value]: [Value]): Value {
  const items = sortedEntries(mapping(value).entries).map(([, item]) => item);
  return madeFrom([value], value.kind === "map" ? listValue(value.element, items) : tupleValue(items));
}

function lookupInUnknown([map, key, fallback]: [Value, Value, ...Value[]], { budget }: CallSite): Value {
  const type = typeAmong(map, "map", "object");
  if (type.kind === "map" && fallback) converted(fallback, type.element, budget);
  if (type.kind === "map") return unknownValue(type.element);
  if (map.kind !== "unknown" || key.kind !== "string") return UNKNOWN;
  if (type.kind === "object" && !type.attributes.has(key.value) && !fallback)
    fail(`there is no key ${quote(key.value)}`, 1);
  return map.parts?.get(key.value) ?? UNKNOWN;
}

function lookup(args: [Value, Value, ...Value[]], site: CallSite): Value {
  const [given, key, fallback] = args;
  const isSecret = given.sensitive || key.sensitive;
  if (given.kind === "unknown" || key.kind !== "string") return markIf(isSecret, lookupInUnknown(args, site));
  const map = mapping(given);
  // The default of a map is converted to the type of its elements.
  const isTypeHidden = map.loose || (map.kind === "map" && hasAny(map.element) && measure(map).untyped);
  const otherwise =
    fallback &&
    (isTypeHidden ? loosely(fallback) : map.kind === "map" ? converted(fallback, map.element, site.budget) : fallback);
  return markIf(
    isSecret,
    map.entries.get(key.value) ?? otherwise ?? fail(`there is no key ${quote(key.value)} and no default`, 1),
  );
}

/** An object that is partly known may have any attribute, so what stands before it is not known to survive. */
function mergeWithUnknowns(args: Value[]): Value {
  const [type = ANY, ...others] = args.map((value) =>
    value.kind === "unknown" ? typeAmong(value, "map", "object") : typeOf(value),
  );
  const isOneMap = type.kind === "map" && others.every((other) => sameType(type, other));
  if (args.some((value) => value.kind === "unknown" && !value.parts)) return isOneMap ? presentValue(type) : UNKNOWN;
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
    if (value.kind === "null" && typeOf(value).kind === "any") checked = false;
    if (value.kind === "null" && (!checked || /map|object/.test(value.type.kind))) continue;
    if (!checked && "items" in value && value.items.length === 0) continue;
    for (const [key, item] of mapping(value).entries) entries.set(key, item);
  }
  const type = args[0] && args[0].kind !== "object" ? typeOf(args[0]) : ANY;
  const uniform = args.every((value) => type !== ANY && sameType(type, typeOf(value)));
  if (uniform && type.kind === "object" && type.attributes.size > entries.size) fail("every argument is a null object");
  const merged = uniform && type.kind === "map" ? mapValue(type.element, entries) : objectValue(entries);
  return args.every((value) => value.loose || value.kind !== "object") ? madeFrom(args, merged) : merged;
}

function transpose([map]: [MappingValue]): Value {
  const groups = new Map<string, string[]>();
  for (const [key, list] of sortedEntries(map.entries)) {
    for (const text of textsOf(ordered(list).items)) addToGroup(groups, text, key);
  }
  return mapValue(STRINGS, mapValues(groups, stringList));
}

function zipMap([names, given]: [SequenceValue, Value], site: CallSite): Value {
  const list = asList(given, site);
  if (!isKnown(names) || names.unordered || list.unordered) return UNKNOWN;
  if (names.items.length !== list.items.length) fail("there must be as many keys as values");
  site.budget.spend(names.items.length);
  const entries = new Map(textsOf(names.items).map((name, index) => [name, list.items[index] as Value]));
  const map = list.kind === "tuple" ? objectValue(entries) : mapValue(list.element, entries);
  return markIf(isSensitive(names), madeFrom([list], map));
}

export function mapFunctions(): Definitions {
  const lists = collectionType("map", STRINGS);
  return {
    keys: define([ANY], ANY, keys, { ...STRUCTURAL, ...typed(["map", "object"], () => STRINGS) }),
    lookup: define([ANY, STRING], ANY, lookup, {
      rest: ANY,
      maxArguments: 3,
      nullableFrom: 2,
      unknowns: "anywhere",
      marks: "none",
      cheap: true,
      takesLoose: true,
    }),
    merge: define([], ANY, merge, {
      rest: ANY,
      nullableFrom: 0,
      unknowns: "anywhere",
      marks: "outer",
      takesLoose: true,
    }),
    transpose: define([lists], lists, transpose, TAKES_LOOSE),
    values: define([ANY], ANY, values, { ...STRUCTURAL, ...typed(["map", "object"], listOfType) }),
    zipmap: define([STRINGS, ANY], ANY, zipMap, {
      ...STRUCTURAL,
      onUnknown: ([, list]) =>
        unknownLike(typeAmong(list as Value, "list", "tuple"), (type) => collectionType("map", type)),
    }),
  };
}
