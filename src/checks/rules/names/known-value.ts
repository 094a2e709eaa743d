import type { Config } from "../../../config/config.js";
import { ignoreProblems } from "../../../diagnostics/diagnostic.js";
import { evaluate } from "../../../hcl/evaluation/evaluate.js";
import type { Expression } from "../../../hcl/syntax.js";
import type { Value } from "../../../hcl/values/value.js";
import type { RootContext } from "../../root-context.js";

export function knownValue(expression: Expression, _node: Config, _root: RootContext): Value {
  return evaluate(expression, undefined, ignoreProblems);
}
