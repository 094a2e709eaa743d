import { quote } from "../../util/wording.js";
import { jsonTemplate } from "../json/string.js";
import type {
  Expression,
  NumberExpression,
  ObjectExpression,
  TemplateExpression,
  VariableExpression,
} from "../syntax.js";
import { derived } from "../values/derivation.js";
import { isUnordered } from "../values/loose.js";
import { parseNumber } from "../values/number.js";
import { joinText, type TextPart } from "../values/text.js";
import { BOOL, STRING } from "../values/type.js";
import {
  boolValue,
  markIf,
  NULL,
  objectValue,
  presentValue,
  stringValue,
  tupleValue,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import { evaluateAccess, evaluateSplat } from "./access.js";
import { evaluateCall } from "./call.js";
import { boundValue, type Context, later, problem, required, SPLAT_ITEM } from "./context.js";
import { collectionOf, evaluateFor, turnsOf } from "./loops.js";
import { evaluateBinary, evaluateConditional, evaluateUnary } from "./operators.js";

export function evaluateNode(node: Expression, context: Context): Value {
  if (context.bindings) context.budget.spend(node.kind === "string" ? 1 + node.value.length / 256 : 1);
  switch (node.kind) {
    case "string":
      return stringValue(node.value);
    case "key":
      return stringValue(node.name);
    case "literal":
      return node.value === null ? NULL : boolValue(node.value);
    case "number":
      return evaluateNumber(node, context);
    case "tuple":
      return tupleValue(node.items.map((item) => evaluateNode(item, context)));
    case "object":
      return evaluateObject(node, context);
    case "json-string": {
      if (!context.scope) return stringValue(node.value);
      const template = jsonTemplate(node, (code, range, detail) => void problem(context, code, range, detail));
      return template ? evaluateNode(template, context) : UNKNOWN;
    }
    case "template":
    case "template-if":
    case "template-for":
      return evaluateTemplate(node, context);
    case "variable":
      return evaluateVariable(node, context);
    case "splat-item":
      return boundValue(context, SPLAT_ITEM) ?? UNKNOWN;
    case "get-attribute":
    case "index":
      return evaluateAccess(node, context);
    case "splat":
      return evaluateOnce(node, context, evaluateSplat);
    case "call":
      return evaluateOnce(node, context, evaluateCall);
    case "unary":
      return evaluateUnary(node, context);
    case "binary":
      return evaluateBinary(node, context);
    case "conditional":
      return evaluateOnce(node, context, evaluateConditional);
    case "for":
      return evaluateOnce(node, context, evaluateFor);
    case "parentheses":
      return evaluateNode(node.inner, context);
    case "error":
      // The parser has reported what is wrong here.
      return UNKNOWN;
  }
}

/** For the nodes whose work can grow with their values: see `Invariants`. */
function evaluateOnce<T extends Expression>(
  node: T,
  context: Context,
  work: (node: T, context: Context) => Value,
): Value {
  const invariants = context.bindings ? undefined : context.scope?.invariants;
  if (!invariants) return work(node, context);
  const known = invariants.values.get(node);
  if (known) return known;
  const uses = invariants.varyingUses;
  const problems = context.problems.length;
  const value = work(node, context);
  if (invariants.varyingUses === uses && context.problems.length === problems) invariants.values.set(node, value);
  return value;
}

function evaluateNumber(node: NumberExpression, context: Context): Value {
  const number = parseNumber(node.text);
  if (!number) return problem(context, "invalid-operand", node, "This is not a number.");
  // An exponent makes a number much longer than it is written.
  if (number.text && (context.bindings || number.text.length > node.text.length))
    context.budget.spendOnText(number.text.length);
  return number;
}

function evaluateVariable(node: VariableExpression, context: Context): Value {
  context.budget.spend(1);
  const value = boundValue(context, node.name) ?? context.scope?.variable(node.name, node);
  if (value) return value;
  return context.scope
    ? problem(context, "unknown-variable", node, `${quote(node.name)} is not defined here.`)
    : problem(context, "variable-not-allowed", node, `Write a constant: ${quote(node.name)} cannot be used here.`);
}

function evaluateObject(node: ObjectExpression, context: Context): Value {
  const entries = new Map<string, Value>();
  const unknownKeys: Value[] = [];
  let sensitive = false;
  for (const item of node.items) {
    let key = evaluateNode(item.key, context);
    if (key.kind !== "string") key = required(context, key, STRING, item.key, "an object key");
    if (key.sensitive) sensitive = true;
    const value = evaluateNode(item.value, context);
    if (key.kind !== "string") unknownKeys.push(key, value);
    else if (item.key.kind === "json-string" && entries.has(key.value)) {
      problem(context, "duplicate-argument", item.key, "This object already has this key. Remove one of the two.");
    } else entries.set(key.value, value);
  }
  if (context.bindings) context.budget.spend(3);
  const known = objectValue(entries);
  return markIf(sensitive, unknownKeys.length === 0 ? known : derived(UNKNOWN, "object", [known, ...unknownKeys]));
}

type TemplateNode = TemplateExpression | Extract<Expression, { kind: "template-if" | "template-for" }>;

function evaluateTemplate(node: TemplateNode, context: Context): Value {
  if (node.kind === "template") {
    return node.passthrough && node.parts[0] ? evaluateNode(node.parts[0], context) : joinParts(node.parts, context);
  }
  const { budget } = context;
  if (node.kind === "template-for") {
    const collection = collectionOf(node, context);
    const turns = (inner: Context): TextPart[] =>
      turnsOf(node, collection, inner).map((turn) => joinParts(node.parts, turn));
    if (collection.kind !== "unknown" && !isUnordered(collection))
      return markIf(collection.sensitive, joinText(turns(context), budget));
    const inputs = later(node, context, (quiet) => [collection, ...turns(quiet)]);
    return markIf(collection.sensitive, derived(presentValue(STRING), "%{for}", inputs));
  }
  const condition = required(context, evaluateNode(node.condition, context), BOOL, node.condition, "a condition");
  if (condition.kind === "bool")
    return markIf(condition.sensitive, joinParts(condition.value ? node.whenTrue : node.whenFalse, context));
  const inputs = later(node, context, (quiet) => [
    condition,
    joinParts(node.whenTrue, quiet),
    joinParts(node.whenFalse, quiet),
  ]);
  return markIf(condition.sensitive, derived(presentValue(STRING), "?", inputs));
}

function joinParts(parts: readonly Expression[], context: Context): TextPart {
  const pieces = parts.map((part) => {
    const piece = required(context, evaluateNode(part, context), STRING, part, "part of a string") as TextPart;
    if (piece.kind === "string" && (context.bindings || part.kind !== "string"))
      context.budget.spendOnText(piece.value.length);
    return piece;
  });
  return joinText(pieces, context.budget) as TextPart;
}
