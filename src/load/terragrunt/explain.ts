import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import type { Expression } from "../../hcl/syntax.js";
import { isKnown, type Value } from "../../hcl/values/value.js";
import { walkExpression } from "../../hcl/walk.js";
import { type Origin, origins, reasons, unreadFiles } from "./evaluation.js";

interface Cause {
  readonly reason: string;
  readonly range: Range;
}

/** How many expressions are searched for a cause. It only improves a message. */
const MAX_SEARCHED = 500;

/** Evaluates an expression again, and reports nothing. */
export function probe({ expression, file, scope }: Origin): { value: Value; gap: Cause | undefined } {
  let gap: Cause | undefined;
  const value = file.evaluation.quietly(() =>
    evaluate(expression, scope, (code, range, reason) => {
      if (code === "unevaluated-function") gap ??= { reason, range: range ?? expression };
    }),
  );
  return { value, gap };
}

/** The first thing that an unknown value was made from and that cannot be known. */
function findCause(start: Origin): Cause | undefined {
  let searched = 0;
  const search = (origin: Origin): Cause | undefined => {
    let cause: Cause | undefined;
    const gaps = new Map<Expression, Cause | undefined>();
    walkExpression(origin.expression, {
      enter(expression) {
        if (cause || ++searched > MAX_SEARCHED) return false;
        const { value, gap } = probe({ ...origin, expression });
        if (isKnown(value) && !gap) return false;
        const reason = reasons.get(value);
        const earlier = origins.get(value);
        if (reason) cause = { reason, range: expression };
        else if (earlier && earlier.expression !== expression) cause = search(earlier);
        else gaps.set(expression, gap);
        return gaps.has(expression);
      },
      // A cause inside an expression says more than the expression's own.
      exit(expression) {
        cause ??= gaps.get(expression);
      },
    });
    return cause;
  };
  return search(start);
}

/** The warning that an answer needs a value which is unknown. `consequence` says what is missing from the answer. */
export function unknownWarning(consequence: string, value: Value, fallback?: Range): Diagnostic {
  // All that is asked of one unread file gives the same warning, so that it is shown once.
  const file = unreadFiles.get(value);
  const lead = file ? "All that this file sets is missing from this answer." : consequence;
  const origin = origins.get(value);
  const reason = value.sensitive ? "It is sensitive." : reasons.get(value);
  if (origin && !reason) return unknownWarningAt(lead, origin);
  return diagnostic(
    "terragrunt-unknown-value",
    file ?? origin?.expression ?? fallback,
    `${lead} ${reason ?? ""}`.trim(),
  );
}

/** The same for an expression. */
export function unknownWarningAt(consequence: string, origin: Origin): Diagnostic {
  const { expression } = origin;
  const cause = findCause(origin);
  if (!cause) return diagnostic("terragrunt-unknown-value", expression, consequence);
  const { reason, range } = cause;
  const isInside = range.source === expression.source && range.start >= expression.start && range.end <= expression.end;
  const related = isInside ? [] : [{ message: "The unknown part comes from here", range }];
  return diagnostic("terragrunt-unknown-value", expression, `${consequence} ${reason}`, related);
}
