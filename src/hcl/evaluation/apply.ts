// Functions and operators on values that are already at hand, for callers that have no expression to evaluate.
import type { BinaryOperator } from "../syntax.js";
import { type Budget, limitBehind } from "../values/budget.js";
import { coerce } from "../values/convert.js";
import { negate } from "../values/number.js";
import { BOOL, NUMBER } from "../values/type.js";
import { boolValue, markIf, UNKNOWN, type Value } from "../values/value.js";
import { CallStopped, callWith } from "./call.js";
import { compareOrCalculate, equality } from "./operators.js";
import type { FunctionDefinition } from "./scope.js";

/** Nothing if the engine fails. Unknown past a limit, and for a function such as `try` that needs its expressions. */
export function applyFunction(
  definition: FunctionDefinition,
  args: readonly Value[],
  budget: Budget,
): Value | undefined {
  if (definition.lazy) return UNKNOWN;
  return withinLimits(() => {
    const result = callWith(definition, args, { budget });
    if (!(result instanceof CallStopped)) return result;
    return result.code === "unevaluated-function" ? UNKNOWN : undefined;
  });
}

/** Takes one operand for `!` and for negation, and else two. Nothing if the engine fails. */
export function applyOperator(
  operator: BinaryOperator | "!",
  operands: readonly Value[],
  budget: Budget,
): Value | undefined {
  return withinLimits(() => {
    if (operator === "==" || operator === "!=") {
      return equality(operator, operands[0] ?? UNKNOWN, operands[1] ?? UNKNOWN, budget);
    }
    const isLogic = operator === "!" || operator === "&&" || operator === "||";
    const [a, b] = operands.map((operand) => coerce(operand, isLogic ? BOOL : NUMBER, budget));
    if (a?.kind === "mismatch" || b?.kind === "mismatch") return undefined;
    let result: Value | undefined = UNKNOWN;
    if (!isLogic) {
      if (a?.kind === "null" || b?.kind === "null") return undefined;
      if (a?.kind === "number" && !b) result = negate(a);
      if (a?.kind === "number" && b?.kind === "number") result = compareOrCalculate(operator, a, b, budget);
    } else if (a?.kind === "bool" && operator === "!") result = boolValue(!a.value);
    else if (a?.kind === "bool" && b?.kind === "bool") {
      result = boolValue(operator === "&&" ? a.value && b.value : a.value || b.value);
    }
    return result && markIf(a?.sensitive || b?.sensitive, result);
  });
}

function withinLimits(work: () => Value | undefined): Value | undefined {
  try {
    return work();
  } catch (thrown) {
    limitBehind(thrown);
    return UNKNOWN;
  }
}
