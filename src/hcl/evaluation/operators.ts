import type {
  BinaryExpression,
  BinaryOperator,
  ConditionalExpression,
  Expression,
  UnaryExpression,
} from "../syntax.js";
import type { Budget } from "../values/budget.js";
import { coerce } from "../values/convert.js";
import { derived } from "../values/derivation.js";
import { equals } from "../values/equality.js";
import { loosely, loosenTogether } from "../values/loose.js";
import { measure, sizeOfNumber } from "../values/measure.js";
import { type ArithmeticOperator, calculate, compareNumbers, negate } from "../values/number.js";
import { ANY, BOOL, hasAny, NUMBER, STRING, type Type } from "../values/type.js";
import { unify } from "../values/unify.js";
import {
  boolValue,
  describe,
  innerValues,
  isPresent,
  markIf,
  type NumberValue,
  presentValue,
  typeOf,
  unknownValue,
  type Value,
  withFacts,
} from "../values/value.js";
import { type Context, type HeldDiagnostic, isError, problem, required } from "./context.js";
import { evaluateNode } from "./node.js";

export function evaluateUnary(node: UnaryExpression, context: Context): Value {
  const type = node.operator === "-" ? NUMBER : BOOL;
  const value = required(context, evaluateNode(node.operand, context), type, node.operand, "an operand");
  if (value.kind === "number") return markIf(value.sensitive, negate(value));
  const result = value.kind === "bool" ? boolValue(!value.value) : derived(presentValue(type), node.operator, [value]);
  return markIf(value.sensitive, result);
}

/** Either side can decide the result alone, and then the problems of the other side do not count. */
function applyLogic(node: BinaryExpression, givenLeft: Value, start: number, context: Context): Value {
  const { problems } = context;

  const leftProblems = problems.splice(start);
  const givenRight = evaluateNode(node.right, context);
  const rightProblems = problems.splice(start);
  const [left, right] = [coerce(givenLeft, BOOL, context.budget), coerce(givenRight, BOOL, context.budget)];
  const decisive = node.operator === "||";
  const decides = (side: typeof left): boolean =>
    side.kind === "bool" ? side.value === decisive : side.kind === "null" && !decisive;
  const mayDecide = (side: typeof left, found: readonly HeldDiagnostic[]): boolean =>
    side.kind === "unknown" && !found.some(isError);
  const mayKnowMore = context.scope?.engineMayKnowMore;
  let kept = leftProblems.concat(rightProblems);
  let result = unknownValue(BOOL);
  const fits = left.kind !== "mismatch" && right.kind !== "mismatch";
  if (fits && (decides(left) || decides(right))) {
    kept = decides(left) ? leftProblems : rightProblems;
    result = boolValue(decisive);
  } else if (fits && (mayDecide(left, leftProblems) || (mayKnowMore && mayDecide(right, rightProblems)))) {
    kept = kept.filter((found) => !isError(found));
  } else {
    required(context, givenLeft, BOOL, node.left, "an operand");
    required(context, givenRight, BOOL, node.right, "an operand");
    if (left.kind === "bool" && right.kind === "bool") result = boolValue(!decisive);
  }
  context.budget.spend(kept.length);
  for (const found of kept) problems.push(found);
  if (result.kind === "unknown") result = derived(result, node.operator, [givenLeft, givenRight]);
  return markIf(givenLeft.sensitive || givenRight.sensitive, result);
}

export function evaluateBinary(node: BinaryExpression, context: Context): Value {
  // A loop, since a long chain such as `a && b && c` would fill the stack.
  const chain: BinaryExpression[] = [];
  let first: Expression = node;
  for (; first.kind === "binary"; first = first.left) chain.push(first);
  const start = context.problems.length;
  let value = evaluateNode(first, context);
  for (const link of chain.reverse()) {
    value =
      link.operator === "&&" || link.operator === "||"
        ? applyLogic(link, value, start, context)
        : applyBinary(link, value, evaluateNode(link.right, context), context);
  }
  return value;
}

export function equality(operator: "==" | "!=", left: Value, right: Value, budget: Budget): Value {
  const [a, b] = [measure(left), measure(right)];
  if (left.kind !== "null" && right.kind !== "null") budget.spend(a.size + b.size - 2);
  const same = equals(left, right);
  const result =
    same === undefined ? derived(presentValue(BOOL), operator, [left, right]) : boolValue(same === (operator === "=="));
  return markIf(a.sensitive || b.sensitive, result);
}

function isComparison(operator: BinaryOperator): boolean {
  return operator === "<" || operator === "<=" || operator === ">" || operator === ">=";
}

/** Gives nothing where there is no answer. */
export function compareOrCalculate(
  operator: BinaryOperator,
  a: NumberValue,
  b: NumberValue,
  budget: Budget,
): Value | undefined {
  if (a.text || b.text) budget.spend(sizeOfNumber(a) + sizeOfNumber(b));
  if (isComparison(operator)) {
    const order = compareNumbers(a, b);
    if (order === 0) return boolValue(operator.endsWith("="));
    return boolValue(operator.startsWith(order < 0 ? "<" : ">"));
  }
  const result = calculate(operator as ArithmeticOperator, a, b);
  if (result?.text) budget.spend(sizeOfNumber(result));
  return result;
}

/** `length(text) > 0` is true once the start of the text is known. */
function operateOnUnknown(operator: BinaryOperator, a: Value, b: Value): Value {
  const isAbove = (high: Value, low: Value, orEqual: boolean): boolean =>
    high.kind === "unknown" &&
    low.kind === "number" &&
    (high.atLeast ?? -Infinity) + Number(orEqual) > Math.ceil(low.value);
  if (!isComparison(operator)) return derived(presentValue(NUMBER), operator, [a, b]);
  if (isAbove(a, b, operator === ">=" || operator === "<")) return boolValue(operator.startsWith(">"));
  if (isAbove(b, a, operator === "<=" || operator === ">")) return boolValue(operator.startsWith("<"));
  return derived(presentValue(BOOL), operator, [a, b]);
}

function applyBinary(node: BinaryExpression, left: Value, right: Value, context: Context): Value {
  const { operator } = node;
  if (operator === "==" || operator === "!=") return equality(operator, left, right, context.budget);
  const a = required(context, left, NUMBER, node.left, "an operand");
  const b = required(context, right, NUMBER, node.right, "an operand");
  const result =
    a.kind === "number" && b.kind === "number"
      ? compareOrCalculate(operator, a, b, context.budget)
      : operateOnUnknown(operator, a, b);
  if (result) return markIf(a.sensitive || b.sensitive, result);
  return problem(context, "invalid-operand", node, "This has no answer, as with zero divided by zero.");
}

function commonType(a: Value, b: Value, budget: Budget): Type | undefined {
  if (a.kind === b.kind && "value" in a && !b.loose) return typeOf(a);
  budget.spend(measure(a).size + measure(b).size - 2);
  const [left, right] = [typeOf(a), typeOf(b)];
  // A resource is an object, whatever its attributes are.
  const isResource = (value: Value): boolean => value.kind === "unknown" && value.parts !== undefined;
  const isPrimitive = ({ kind }: Type): boolean => kind === "string" || kind === "number" || kind === "bool";
  if ((isResource(a) && isPrimitive(right)) || (isResource(b) && isPrimitive(left))) return undefined;
  if (a.kind === "null" && left.kind === "any") return right;
  if (b.kind === "null" && right.kind === "any") return left;
  if ((a.loose && "value" in a && right.kind === "string") || (b.loose && "value" in b && left.kind === "string"))
    return STRING;
  return left.kind === "any" || right.kind === "any" ? ANY : unify([left, right], budget);
}

/** Both results are evaluated, since the one not chosen has a say in the type. Its problems do not count. */
export function evaluateConditional(node: ConditionalExpression, context: Context): Value {
  const { problems } = context;
  const condition = required(context, evaluateNode(node.condition, context), BOOL, node.condition, "a condition");
  const choice = condition.kind === "bool" ? condition.value : undefined;
  const start = problems.length;
  const whenTrue = evaluateNode(node.whenTrue, context);
  const trueProblems = problems.splice(start);
  const whenFalse = evaluateNode(node.whenFalse, context);
  const falseProblems = problems.splice(start);
  if (choice !== undefined) for (const found of choice ? trueProblems : falseProblems) problems.push(found);
  const sensitive = condition.sensitive || whenTrue.sensitive || whenFalse.sensitive;
  // A result that fails has no type for the engine either.
  const [other, ofOther] = choice ? [whenFalse, falseProblems] : [whenTrue, trueProblems];
  const hasNoSay = choice !== undefined && other.kind === "unknown" && ofOther.some(isError);
  const [a, b] = (hasNoSay ? [whenTrue, whenFalse] : loosenTogether([whenTrue, whenFalse])) as [Value, Value];
  const type = commonType(a, b, context.budget);
  if (type && choice === undefined) {
    const either = isPresent(whenTrue) && isPresent(whenFalse) ? presentValue(type) : unknownValue(type);
    return markIf(sensitive, derived(either, "?", [condition, whenTrue, whenFalse]));
  }
  const result = type && coerce(choice ? a : b, type, context.budget);
  const isUntyped = type && !hasNoSay && hasAny(type) && (measure(a).untyped || measure(b).untyped);
  if (result && result.kind !== "mismatch") {
    // No element shows that the type of an empty collection is in doubt.
    const isBlank = result.kind === "null" || ("element" in result && innerValues(result).length === 0);
    return markIf(sensitive, isUntyped && isBlank && !result.loose ? withFacts(result, { loose: "type" }) : result);
  }
  if (isUntyped) return markIf(sensitive, loosely(choice ? a : b));
  // To the engine, a call with an argument that fails has no type.
  const isFailedCall = ({ kind }: Expression, found: readonly HeldDiagnostic[]): boolean =>
    kind === "call" && found.some(isError);
  if (isFailedCall(node.whenTrue, trueProblems) || isFailedCall(node.whenFalse, falseProblems))
    return markIf(sensitive, choice === undefined ? unknownValue(ANY) : choice ? whenTrue : whenFalse);
  const detail = `The two results, ${describe(whenTrue)} and ${describe(whenFalse)}, do not convert to one type.`;
  return problem(context, "invalid-operand", node.whenTrue, detail);
}
