import type { Config } from "../../../config/config.js";
import type { PlanScope } from "../../../config/scope/plan/plan-scope.js";
import { ignoreProblems } from "../../../diagnostics/diagnostic.js";
import type { Expression } from "../../../hcl/syntax.js";
import type { Value } from "../../../hcl/values/value.js";
import { CheckScope, CheckTree } from "../../../instances/errors/scope.js";
import type { LoadedRoot } from "../../../load/root.js";
import { memoize } from "../../../util/memoize.js";
import { assumptionsFor } from "./assumptions.js";

const scopeOf = /* @__PURE__ */ memoize((node: Config, root: LoadedRoot): PlanScope => {
  const { parent, call, module } = node;
  if (parent && call) return scopeOf(parent, root).childrenOf(call)?.[0] ?? scopeOf(parent, root).anyChild(node, call);
  const { inputs, options } = assumptionsFor(root);
  return new CheckScope(new CheckTree(module, inputs, ignoreProblems, options, "sensitive"), module, "root", node);
});

/** A value that an expression is sure to have in some plan: in the node's first instance, or else in any. */
export function certainValue(expression: Expression, node: Config, root: LoadedRoot): Value {
  return scopeOf(node, root).evaluate(expression);
}
