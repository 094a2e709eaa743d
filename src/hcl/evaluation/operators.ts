import type { BinaryExpression, ConditionalExpression, Expression, UnaryExpression } from "../syntax.js";
import { spend } from "../values/budget.js";
import { coerce } from "../values/convert.js";
import { equals } from "../values/equality.js";
import { measure } from "../values/measure.js";
import { type ArithmeticOperator, calculate, compareNumbers, negate } from "../values/number.js";
import { ANY, BOOL, NUMBER, type Type } from "../values/type.js";
import { unify } from "../values/unify.js";
import { boolValue, describe, markIf, typeOf, unknownValue, type Value } from "../values/value.js";
import { type Context, isError, problem, required } from "./context.js";
import { evaluateNode } from "./node.js";

export function evaluateUnary(node: UnaryExpression, context: Context): Value {
  const type = node.operator === "-" ? NUMBER : BOOL;
  const value = required(context, evaluateNode(node.operand, context), type, node.operand, "an operand");
  if (value.kind === "number") return markIf(value.sensitive, negate(value));
  return value.kind === "bool" ? markIf(value.sensitive, boolValue(!value.value)) : value;
}

/** Either side can decide the result alone, and then the problems of the other side do not count. */
function applyLogic(node: BinaryExpression, givenLeft: Value, start: number, context: Context): Value {
  const { problems } = context;

  const leftProblems = problems.splice(start);
  const givenRight = evaluateNode(node.right, context);
  const rightProblems = problems.splice(start);
  const [left, right] = [coerce(givenLeft, BOOL), coerce(givenRight, BOOL)];
  const decisive = node.operator === "||";
  const decides = (side: typeof left): boolean =>
    side.kind === "bool" ? side.value === decisive : side.kind === "null" && !decisive;
  let kept = leftProblems.concat(rightProblems);
  let result = unknownValue(BOOL);
  const fits = left.kind !== "mismatch" && right.kind !== "mismatch";
  if (fits && (decides(left) || decides(right))) {
    kept = decides(left) ? leftProblems : rightProblems;
    result = boolValue(decisive);
  } else if (fits && left.kind === "unknown" && !leftProblems.some(isError)) {
    kept = kept.filter((found) => !isError(found));
  } else {
    required(context, givenLeft, BOOL, node.left, "an operand");
    required(context, givenRight, BOOL, node.right, "an operand");
    if (left.kind === "bool" && right.kind === "bool") result = boolValue(!decisive);
  }
  spend(kept.length);
  for (const found of kept) problems.push(found);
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

function applyBinary(node: BinaryExpression, left: Value, right: Value, context: Context): Value {
  const { operator } = node;
  if (operator === "==" || operator === "!=") {
    const [a, b] = [measure(left), measure(right)];
    if (left.kind !== "null" && right.kind !== "null") spend(a.size + b.size - 2);
    const same = equals(left, right);
    const result = same === undefined ? unknownValue(BOOL) : boolValue(same === (operator === "=="));
    return markIf(a.sensitive || b.sensitive, result);
  }
  const a = required(context, left, NUMBER, node.left, "an operand");
  const b = required(context, right, NUMBER, node.right, "an operand");
  const compares = operator[0] === "<" || operator[0] === ">";
  let result: Value | undefined;
  if (a.kind !== "number" || b.kind !== "number") result = unknownValue(compares ? BOOL : NUMBER);
  else if (compares) {
    const order = compareNumbers(a, b);
    result = boolValue(order === 0 ? operator.length === 2 : order < 0 === (operator[0] === "<"));
  } else result = calculate(operator as ArithmeticOperator, a, b);
  result ??= problem(context, "invalid-operand", node, "This has no answer, as with zero divided by zero.");
  return markIf(a.sensitive || b.sensitive, result);
}

function commonType(a: Value, b: Value): Type | undefined {
  spend(measure(a).size + measure(b).size - 2);
  const [left, right] = [typeOf(a), typeOf(b)];
  if (a.kind === "null" && left.kind === "any") return right;
  if (b.kind === "null" && right.kind === "any") return left;
  return left.kind === "any" || right.kind === "any" ? ANY : unify([left, right]);
}

/** Both results are evaluated, since the one not chosen has a say in the type. Its problems do not count. */
export function evaluateConditional(node: ConditionalExpression, context: Context): Value {
  const { problems } = context;
  const condition = required(context, evaluateNode(node.condition, context), BOOL, node.condition, "a condition");
  const choice = condition.kind === "bool" ? condition.value : undefined;
  let kept = problems.length;
  const whenTrue = evaluateNode(node.whenTrue, context);
  if (choice === true) kept = problems.length;
  else problems.length = kept;
  const whenFalse = evaluateNode(node.whenFalse, context);
  if (choice !== false) problems.length = kept;
  const type = commonType(whenTrue, whenFalse);
  const result = type && (choice === undefined ? unknownValue(type) : coerce(choice ? whenTrue : whenFalse, type));
  if (result && result.kind !== "mismatch") {
    return markIf(condition.sensitive || whenTrue.sensitive || whenFalse.sensitive, result);
  }
  const detail = `The two results, ${describe(whenTrue)} and ${describe(whenFalse)}, do not convert to one type.`;
  return problem(context, "invalid-operand", node.whenTrue, detail);
}
