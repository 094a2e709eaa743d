import { ignoreProblems, type Report } from "../../diagnostics/diagnostic.js";
import { quotingOnly } from "../../util/wording.js";
import type { Expression } from "../syntax.js";
import { type Budget, createBudget, LimitReached, limitBehind, MAX_WORK } from "../values/budget.js";
import { certain } from "../values/loose.js";
import { measure } from "../values/measure.js";
import { UNKNOWN, type Value } from "../values/value.js";
import { type HeldDiagnostic, isError, MAY_FAIL } from "./context.js";
import { evaluateNode } from "./node.js";
import type { Scope } from "./scope.js";

export type { FunctionTable, Scope } from "./scope.js";

const MAX_VALUE_DEPTH = 1000;

/** In proportion to its text, so that a file of many runaway defaults takes no longer than its size warrants. */
function budgetForConstant({ start, end }: Expression): Budget {
  return createBudget(Math.min(200_000 + 100 * (end - start), MAX_WORK));
}

/** Shared parts make a huge value cheap to build, but the caller will walk all of it. */
function chargeForSize(value: Value, expression: Expression, budget: Budget): void {
  if ("value" in value && value.kind !== "string") return;
  const { size, depth } = measure(value);
  if (depth > MAX_VALUE_DEPTH) throw new LimitReached(`its value is nested more than ${MAX_VALUE_DEPTH} deep`);
  const written = expression.end - expression.start;
  if (size > written && (budget.depth === 1 || size > budget.remaining)) budget.spend(size - written);
}

/** Like `evaluateCertain`, which is the public form, but it keeps loose parts for what is computed from them. */
export function evaluate(expression: Expression, scope?: Scope, report: Report = ignoreProblems): Value {
  const budget = scope ? (scope.budget ?? createBudget()) : budgetForConstant(expression);
  return evaluateWithin(budget, expression, scope, report);
}

/** Evaluates again, so that the messages quote no secret. Undefined if the scope holds no secrets. */
function discreetProblems(expression: Expression, scope: Scope | undefined): HeldDiagnostic[] | undefined {
  const filter = scope ? scope.quoteFilter?.() : expression.source.confidential ? () => false : undefined;
  if (!filter) return undefined;
  const problems: HeldDiagnostic[] = [];
  quotingOnly(filter, () =>
    evaluateNode(expression, { scope, problems, budget: createBudget(Infinity), bindings: undefined }),
  );
  return problems;
}

/**
 * The value of an expression. With no scope, only constants are allowed and a JSON string is plain text.
 * Problems go to `report`; after an error the result is unknown.
 *
 * @example
 * const expression = parseExpression(new Source("sum", "1 + 2"), () => {});
 * if (expression) console.log(toPlain(evaluate(expression)));
 */
export function evaluateCertain(expression: Expression, scope?: Scope, report?: Report): Value {
  return certain(evaluate(expression, scope, report));
}

export function evaluateWithin(
  budget: Budget,
  expression: Expression,
  scope: Scope | undefined,
  report: Report,
): Value {
  let problems: HeldDiagnostic[] = [];
  const before = budget.remaining;
  if (budget.depth++ === 0) budget.isReported = false;
  let value: Value;
  try {
    value = evaluateNode(expression, { scope, problems, budget, bindings: undefined });
    if (budget.remaining !== before) chargeForSize(value, expression, budget);
    if (problems.length > 0 && report !== ignoreProblems) problems = discreetProblems(expression, scope) ?? problems;
  } catch (thrown) {
    const detail = `This expression was not evaluated, because ${limitBehind(thrown)}. Make it simpler.`;
    if (!budget.isReported) report("evaluation-limit", expression, detail);
    budget.isReported = true;
    return UNKNOWN;
  } finally {
    budget.depth--;
  }
  if (problems.length === 0) return value;
  // A loop meets the same mistake once for each element.
  const reported = new Set<string>();
  for (const [code, range, detail] of problems.filter((found) => found !== MAY_FAIL)) {
    const place = `${code} ${range?.start} ${range?.end}`;
    if (!reported.has(place)) report(code, range, detail);
    reported.add(place);
  }
  return problems.some(isError) ? UNKNOWN : value;
}
