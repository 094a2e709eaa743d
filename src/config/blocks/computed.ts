import { callsIn, referencesIn } from "../../hcl/references.js";
import type { Expression } from "../../hcl/syntax.js";

/** Whether an expression refers to anything or calls a function, which older releases allow in fewer places. */
export function isComputed(expression: Expression): boolean {
  if (expression.kind === "string" || expression.kind === "literal") return false;
  return referencesIn(expression).length > 0 || callsIn(expression).length > 0;
}
