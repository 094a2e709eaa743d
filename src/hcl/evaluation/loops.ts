import { addToGroup } from "../../util/collections.js";
import { quote } from "../../util/wording.js";
import type { ForExpression, TemplateForExpression } from "../syntax.js";
import { derived } from "../values/derivation.js";
import { isUnordered, mayBeSet } from "../values/loose.js";
import { countValue } from "../values/number.js";
import { BOOL, mapValues, STRING, sortedEntries } from "../values/type.js";
import {
  describe,
  type MappingValue,
  markIf,
  objectValue,
  stringValue,
  tupleValue,
  UNKNOWN,
  type Value,
  withFacts,
} from "../values/value.js";
import { bind, type Context, later, problem, required } from "./context.js";
import { evaluateNode } from "./node.js";

/** The key and the value of each element of a collection, in the order in which a loop visits them. */
export function keyedElements(collection: Value): [key: Value, value: Value][] | undefined {
  if ("entries" in collection) return sortedEntries(collection.entries).map(([key, item]) => [stringValue(key), item]);
  if (!("items" in collection)) return undefined;
  const isKeyKnown = !mayBeSet(collection) && !collection.unordered;
  return collection.items.map((item, index) => {
    if (collection.kind === "set") return [item, item];
    return [isKeyKnown ? countValue(index) : derived(UNKNOWN, "key", [collection, item]), item];
  });
}

/** The context of each turn of a loop. Over an unknown collection, one turn stands for all. */
export function turnsOf(node: ForExpression | TemplateForExpression, collection: Value, context: Context): Context[] {
  const unknown = (part: string): Value => derived(UNKNOWN, part, [collection]);
  const elements = keyedElements(collection) ?? [[unknown("key"), unknown("element")]];
  context.budget.spend(elements.length * ("entries" in collection ? 2 : 1));
  return elements.map(([key, value]) =>
    bind(node.keyName ? bind(context, node.keyName, key) : context, node.valueName, value, collection.sensitive),
  );
}

/** What a loop visits. It is unknown after an error. */
export function collectionOf(node: ForExpression | TemplateForExpression, context: Context): Value {
  const collection = evaluateNode(node.collection, context);
  const { kind } = collection.kind === "unknown" ? collection.type : collection;
  if (kind !== "string" && kind !== "number" && kind !== "bool" && kind !== "null") return collection;
  return problem(context, "invalid-operand", node.collection, `A for cannot visit ${describe(collection)}.`);
}

/** A `for` whose elements are not known. It is derived from all that each turn computes. */
function unknownFor(node: ForExpression, collection: Value, context: Context): Value {
  const parts = [node.condition, node.key, node.value].filter((part) => part !== undefined);
  const inputs = later(node, context, (quiet) => [
    ...(collection.kind === "unknown" ? [collection] : []),
    ...turnsOf(node, collection, quiet).flatMap((turn) => parts.map((part) => evaluateNode(part, turn))),
  ]);
  return derived(
    UNKNOWN,
    `for${node.key ? " =>" : ""}${node.groups ? " ..." : ""}${node.condition ? " if" : ""}`,
    inputs,
  );
}

/** Empty, or unknown but of a known type. Over a value of no known type, the engines look at nothing in a loop. */
function hasNoTurns(collection: Value): boolean {
  if (collection.kind === "unknown") return collection.type.kind !== "any";
  return ("items" in collection ? collection.items.length : (collection as MappingValue).entries.size) === 0;
}

export function evaluateFor(node: ForExpression, context: Context): Value {
  const items: Value[] = [];
  const entries = new Map<string, Value>();
  const groups = new Map<string, Value[]>();
  let known = true;
  let sensitive = false;
  const take = (value: Value): Value => {
    if (value.sensitive) sensitive = true;
    if (value.kind === "unknown") known = false;
    return value;
  };
  const visit = (inner: Context): void => {
    if (node.condition) {
      const keep = take(required(inner, evaluateNode(node.condition, inner), BOOL, node.condition, "a condition"));
      if (keep.kind !== "bool" || !keep.value) return;
    }
    const key = node.key && take(required(inner, evaluateNode(node.key, inner), STRING, node.key, "an object key"));
    if (key && key.kind !== "string") return;
    const value = evaluateNode(node.value, inner);
    if (!key) items.push(value);
    else if (node.groups) addToGroup(groups, key.value, value);
    else if (entries.has(key.value)) {
      const shown = key.sensitive ? "same key" : `key ${quote(key.value)}`;
      problem(
        inner,
        "invalid-operand",
        node.key,
        `Two elements have the ${shown}. To group them, add ... after the value.`,
      );
    } else entries.set(key.value, value);
    if (key) context.budget.spend(2);
  };
  const collection = take(collectionOf(node, context));
  if (known) turnsOf(node, collection, context).forEach(visit);
  if (node.condition && hasNoTurns(collection)) {
    // A condition that can never work is an error even with nothing to visit.
    const inner = bind(bind(context, node.keyName ?? "", UNKNOWN), node.valueName, UNKNOWN);
    required(inner, evaluateNode(node.condition, inner), BOOL, node.condition, "a condition");
  }
  if (!known) return markIf(sensitive, unknownFor(node, collection, context));
  const tuple = (values: readonly Value[]): Value =>
    values.length > 1 && isUnordered(collection)
      ? withFacts(tupleValue(values), { unordered: true })
      : tupleValue(values);
  return markIf(sensitive, node.key ? objectValue(node.groups ? mapValues(groups, tuple) : entries) : tuple(items));
}
