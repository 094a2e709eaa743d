import type { Expression } from "../../hcl/syntax.js";
import type { Value } from "../../hcl/values/value.js";
import { type Origin, origins } from "./evaluation.js";
import { probe } from "./explain.js";
import { textIn } from "./settings.js";

const MAX_BRANCHES = 64;

/** The known texts that a value may be, through every branch of a choice whose condition is unknown. */
export function knownAlternatives(value: Value | undefined): string[] {
  const text = textIn(value);
  const origin = value && origins.get(value);
  if (text !== undefined) return [text];
  const found: string[] = [];
  const waiting: Origin[] = origin ? [origin] : [];
  for (const [index, next] of waiting.entries()) {
    if (index > MAX_BRANCHES) break;
    const { expression } = next;
    const result = probe(next).value;
    const known = textIn(result);
    const earlier = origins.get(result);
    if (known !== undefined) found.push(known);
    else if (earlier && earlier.expression !== expression) waiting.push(earlier);
    else waiting.push(...branchesOf(expression).map((branch) => ({ ...next, expression: branch })));
  }
  return found;
}

function branchesOf(expression: Expression): readonly Expression[] {
  if (expression.kind === "conditional") return [expression.whenTrue, expression.whenFalse];
  if (expression.kind === "parentheses") return [expression.inner];
  if (expression.kind === "template" && expression.passthrough) return expression.parts;
  return expression.kind === "call" && ["try", "coalesce"].includes(expression.name) ? expression.arguments : [];
}
