import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { callsIn, referencesIn } from "../../hcl/references.js";
import type { Expression } from "../../hcl/syntax.js";

/** Whether the value of an expression needs a reference or a function, which older releases allow in fewer places. */
export function isComputed(expression: Expression): boolean {
  if (expression.kind === "string" || expression.kind === "literal") return false;
  if (referencesIn(expression).length === 0 && callsIn(expression).length === 0) return false;
  // Where only constants are allowed, a JSON template is taken for plain text, which is never what was meant.
  if (expression.source.isJson) return true;
  // The branch of a conditional that is not taken needs nothing.
  let fails = false;
  evaluate(expression, undefined, () => {
    fails = true;
  });
  return fails;
}
