import type { Report } from "../../diagnostics/diagnostic.js";
import type { Expression } from "../syntax.js";
import {
  activeBudget,
  type Budget,
  createBudget,
  LimitReached,
  limitBehind,
  setActiveBudget,
  spend,
} from "../values/budget.js";
import { measure } from "../values/measure.js";
import { UNKNOWN, type Value } from "../values/value.js";
import { isError, type Problem } from "./context.js";
import { evaluateNode } from "./node.js";
import type { Scope } from "./scope.js";

export type { FunctionTable, Scope } from "./scope.js";

const DEEPEST_VALUE = 1000;

/** In proportion to its text, so that a file of many runaway defaults takes no longer than its size warrants. */
function budgetForConstant({ start, end }: Expression): Budget {
  return createBudget(Math.min(200_000 + 100 * (end - start), createBudget().remaining));
}

/** Evaluations that a scope starts run out together with the outer one, and one report is enough. */
let limitReported = false;

/**
 * The value of an expression. With no scope, only constants are allowed and a JSON string is plain text.
 * Problems go to `report`; after an error the result is unknown.
 */
export function evaluate(expression: Expression, scope: Scope | undefined, report: Report): Value {
  const problems: Problem[] = [];
  const outer = activeBudget();
  const budget = scope?.budget ?? outer ?? (scope ? createBudget() : budgetForConstant(expression));
  const before = budget.remaining;
  if (!outer) limitReported = false;
  setActiveBudget(budget);
  let value: Value;
  try {
    value = evaluateNode(expression, { scope, problems, bindings: undefined });
    if (budget.remaining !== before) {
      // Shared parts make a huge value cheap to build, but the caller will walk all of it.
      const { size, depth } = measure(value);
      if (depth > DEEPEST_VALUE) throw new LimitReached(`its value is nested more than ${DEEPEST_VALUE} deep`);
      const written = expression.end - expression.start;
      if (size > written && (!outer || size > budget.remaining)) spend(size - written);
    }
  } catch (thrown) {
    const detail = `This expression was not evaluated, because ${limitBehind(thrown)}. Make it simpler.`;
    if (!limitReported) report("evaluation-limit", expression, detail);
    limitReported = true;
    return UNKNOWN;
  } finally {
    setActiveBudget(outer);
  }
  if (problems.length === 0) return value;
  // A loop meets the same mistake once for each element.
  const reported = new Map<Problem[1], Problem[0]>();
  for (const found of problems) {
    if (reported.get(found[1]) !== found[0]) report(...found);
    reported.set(found[1], found[0]);
  }
  return problems.some(isError) ? UNKNOWN : value;
}
