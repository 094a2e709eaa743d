import { addToGroup } from "../../util/groups.js";
import { quote } from "../../util/wording.js";
import type { ForExpression, TemplateForExpression } from "../syntax.js";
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
} from "../values/value.js";
import { bind, type Context, problem, required } from "./context.js";
import { evaluateNode } from "./node.js";

/** Visits each element with the loop's names bound. Gives the collection, which is unknown if it cannot be visited. */
export function forEachElement(
  node: ForExpression | TemplateForExpression,
  context: Context,
  visit: (inner: Context) => void,
): Value {
  const collection = evaluateNode(node.collection, context);

  const step = (key: Value, value: Value): void => {
    context.budget.spend(1);
    const keyed = node.keyName ? bind(context, node.keyName, key) : context;
    visit(bind(keyed, node.valueName, value, collection.sensitive));
  };
  if ("items" in collection) {
    collection.items.forEach((item, index) => void step(collection.kind === "set" ? item : countValue(index), item));
  } else if ("entries" in collection) {
    context.budget.spend(collection.entries.size);
    for (const [key, item] of sortedEntries(collection.entries)) step(stringValue(key), item);
  } else if (collection.kind !== "unknown" || ["string", "number", "bool"].includes(collection.type.kind)) {
    return problem(context, "invalid-operand", node.collection, `A for cannot visit ${describe(collection)}.`);
  }
  return collection;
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
  const collection = take(forEachElement(node, context, visit));
  if (
    node.condition &&
    known &&
    !("items" in collection ? collection.items[0] : (collection as MappingValue).entries.size)
  ) {
    // A condition that can never work is an error even with nothing to visit.
    const inner = bind(bind(context, node.keyName ?? "", UNKNOWN), node.valueName, UNKNOWN);
    required(inner, evaluateNode(node.condition, inner), BOOL, node.condition, "a condition");
  }
  const result = node.key ? objectValue(node.groups ? mapValues(groups, tupleValue) : entries) : tupleValue(items);
  return markIf(sensitive, known ? result : UNKNOWN);
}
