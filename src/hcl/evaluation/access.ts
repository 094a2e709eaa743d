import type { Range } from "../../diagnostics/source.js";
import { didYouMean, plural, quote } from "../../util/wording.js";
import type { GetAttributeExpression, IndexExpression, SplatExpression } from "../syntax.js";
import { coerce } from "../values/convert.js";
import { derived } from "../values/derivation.js";
import { hasUnknownLength } from "../values/equality.js";
import { madeFrom, mayBeSet } from "../values/loose.js";
import { ANY, collectionType, mapValues, NUMBER, STRING } from "../values/type.js";
import {
  describe,
  listValue,
  markIf,
  objectValue,
  presentValue,
  stringValue,
  tupleValue,
  typeOf,
  UNKNOWN,
  unknownValue,
  type Value,
} from "../values/value.js";
import { bind, boundValue, type Context, later, MAY_FAIL, problem, SPLAT_ITEM } from "./context.js";
import { evaluateNode } from "./node.js";

/** The element, or why there is none. */
function select(target: Value, key: Value, byName: boolean, context: Context): Value | string {
  if (target.kind === "null") return "This value is null, so it has no attributes or elements.";
  if (key.kind === "null") return "A key cannot be null.";
  if (target.kind === "unknown" && target.parts && (key.kind === "string" || key.kind === "number"))
    return target.parts.get(String(key.value)) ?? UNKNOWN;
  const { kind } = target.kind === "unknown" ? target.type : target;
  if (mayBeSet(target)) context.problems.push(MAY_FAIL);
  if (kind === "any" || (key.kind === "unknown" && key.type.kind === "any")) return UNKNOWN;
  const positional = kind === "list" || kind === "tuple";
  if (kind === "set") return "The elements of a set have no keys. Use a for expression, or tolist().";
  if (positional ? byName : kind !== "map" && kind !== "object") {
    return `This value is ${describe(target)}, which has no ${byName ? "attributes" : "elements"}.`;
  }
  const wanted = coerce(key, positional ? NUMBER : STRING, context.budget);
  if (wanted.kind === "mismatch") return `This key does not suit ${describe(target)}: ${wanted.problem}.`;
  let known: Value = target;
  if (target.kind === "unknown") {
    const { type } = target;
    if ("element" in type) return unknownValue(type.element);
    if (type.kind === "tuple") known = tupleValue(type.elements.map(unknownValue));
    if (type.kind === "object") known = objectValue(mapValues(type.attributes, unknownValue));
    context.budget.spend("items" in known ? known.items.length : "entries" in known ? known.entries.size : 0);
  }
  const secret = target.sensitive || key.sensitive;
  if ("items" in known && wanted.kind === "number") {
    const extent = secret ? "" : `, which has ${plural(known.items.length, "element")}`;
    const found = wanted.text ? undefined : known.items[wanted.value];
    if (found && known.unordered) return UNKNOWN;
    return found ?? `This is not an index of the ${kind}${extent}.`;
  }
  if ("entries" in known && wanted.kind === "string") {
    const found = known.entries.get(wanted.value);
    if (found || secret) return found ?? `This ${kind} has no such key.`;
    context.budget.spend(Math.min(known.entries.size, 2000) / 4);
    return `This ${kind} has no key ${quote(wanted.value)}.${didYouMean(wanted.value, known.entries.keys())}`;
  }
  return unknownValue("element" in known ? known.element : ANY);
}

/** From the end of the target on: the step that failed. */
function stepRange({ source, target, end }: GetAttributeExpression | IndexExpression): Range {
  return { source, start: Math.min(target.end, end), end };
}

export function evaluateAccess(node: GetAttributeExpression | IndexExpression, context: Context): Value {
  const key = node.kind === "index" ? evaluateNode(node.key, context) : stringValue(node.name);
  const root = node.target;
  const secretKey = key.sensitive || (context.bindings?.secret && node.kind === "index" && node.key.kind !== "string");
  if (root.kind === "variable" && key.kind === "string" && !secretKey && !boundValue(context, root.name)) {
    context.budget.spend(1);
    const found = context.scope?.attribute?.(root.name, key.value, node);
    if (found) return found;
  }
  const target = evaluateNode(root, context);
  const result = select(target, key, node.kind === "get-attribute", context);
  if (typeof result === "string") return problem(context, "invalid-index", stepRange(node), result);
  const element = result.kind === "unknown" && !result.from ? derived(result, "index", [target, key]) : result;
  return markIf(target.sensitive || (key.sensitive && target.kind !== "object"), element);
}

/** Only where the type of the elements is known can the steps fail, or give the result a type. */
function splatOfUnknown(node: SplatExpression, target: Value, context: Context): Value {
  const type = typeOf(target);
  const element = type.kind === "list" || type.kind === "set" ? type.element : ANY;
  const item = derived(unknownValue(element), "element", [target]);
  const each = (inner: Context): Value => evaluateNode(node.each, bind(inner, SPLAT_ITEM, item, target.sensitive));
  if (element.kind === "any") {
    const inputs = later(node, context, (quiet) => [each(quiet)]);
    return derived(UNKNOWN, "splat", inputs);
  }
  const result = each(context);
  return derived(presentValue(collectionType("list", typeOf(result))), "splat", [result]);
}

export function evaluateSplat(node: SplatExpression, context: Context): Value {
  const target = evaluateNode(node.target, context);
  const each = (item: Value): Value => evaluateNode(node.each, bind(context, SPLAT_ITEM, item, target.sensitive));
  let result: Value;
  if (target.kind === "null") {
    result = ["list", "set", "tuple"].includes(typeOf(target).kind)
      ? problem(context, "invalid-operand", node.target, `This ${target.type.kind} is null, so [*] cannot visit it.`)
      : tupleValue([]);
  } else if (target.kind === "unknown" && target.parts) {
    result = tupleValue([each(target)]);
  } else if (target.kind === "unknown" || hasUnknownLength(target)) {
    result = splatOfUnknown(node, target, context);
  } else if (target.kind === "list" || target.kind === "set") {
    const items = target.items.map(each);
    result = listValue(typeOf(items[0] ?? each(unknownValue(target.element))), items);
  } else {
    result = tupleValue(target.kind === "tuple" ? target.items.map(each) : [each(target)]);
  }
  return markIf(target.sensitive, "items" in target ? madeFrom([target], result) : result);
}
