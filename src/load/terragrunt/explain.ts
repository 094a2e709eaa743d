import { type Diagnostic, diagnostic, ignoreProblems } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { jsonTemplate } from "../../hcl/json-string.js";
import type { Expression } from "../../hcl/syntax.js";
import { isKnown, type Value } from "../../hcl/values/value.js";
import { childrenOf } from "../../hcl/walk.js";
import { type Origin, origins, reasons } from "./evaluation.js";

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

function partsOf(expression: Expression): readonly Expression[] {
  if (expression.kind !== "json-string") return childrenOf(expression);
  const template = jsonTemplate(expression, ignoreProblems);
  return template ? childrenOf(template) : [];
}

/** The first thing that an unknown value was made from and that cannot be known. */
function findCause(start: Origin): Cause | undefined {
  let searched = 0;
  const search = (origin: Origin): Cause | undefined => {
    if (++searched > MAX_SEARCHED) return undefined;
    const { expression } = origin;
    const { value, gap } = probe(origin);
    if (isKnown(value) && !gap) return undefined;
    const reason = reasons.get(value);
    if (reason) return { reason, range: expression };
    const earlier = origins.get(value);
    if (earlier && earlier.expression !== expression) return search(earlier);
    for (const part of partsOf(expression)) {
      const cause = search({ ...origin, expression: part });
      if (cause) return cause;
    }
    return gap;
  };
  return search(start);
}

/** The warning that an answer needs a value which is unknown. `consequence` says what is missing from the answer. */
export function unknownWarning(consequence: string, value: Value | Origin, fallback?: Range): Diagnostic {
  const origin = "kind" in value ? origins.get(value) : value;
  const cause = origin && findCause(origin);
  const given = "kind" in value && value.sensitive ? "It is sensitive." : undefined;
  const reason = given ?? ("kind" in value ? reasons.get(value) : undefined) ?? cause?.reason;
  const range = origin?.expression ?? fallback;
  const isElsewhere =
    cause &&
    range &&
    (cause.range.source !== range.source || cause.range.start < range.start || cause.range.end > range.end);
  const related = isElsewhere ? [{ message: "The unknown part comes from here", range: cause.range }] : [];
  return diagnostic("terragrunt-unknown-value", range, reason ? `${consequence} ${reason}` : consequence, related);
}
