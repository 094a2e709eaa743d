import type { Config } from "../../../config/config.js";
import { PlanScope } from "../../../config/scope/plan/plan-scope.js";
import { PlanTree } from "../../../config/scope/plan/plan-tree.js";
import { ignoreProblems } from "../../../diagnostics/diagnostic.js";
import type { Expression } from "../../../hcl/syntax.js";
import type { Value } from "../../../hcl/values/value.js";
import { validationScope } from "../../../instances/errors/validation.js";
import type { LoadedRoot } from "../../../load/root.js";
import { memoize } from "../../../util/memoize.js";
import { assumptionsFor } from "./assumptions.js";

const rootScope = memoize((config: Config, root: LoadedRoot): PlanScope => {
  const { inputs, options } = assumptionsFor(root);
  const tree = new PlanTree(config.module, inputs, ignoreProblems, { ...options, isCautious: true });
  return new PlanScope(tree, config.module, "root", config);
});

function firstInstance(node: Config, root: LoadedRoot): PlanScope | undefined {
  if (node === root.config) return rootScope(root.config, root);
  return node.parent && node.call && firstInstance(node.parent, root)?.childrenOf(node.call)?.[0];
}

/** A value that an expression is sure to have in some plan: in the node's first instance, or else whatever its inputs. */
export function certainValue(expression: Expression, node: Config, root: LoadedRoot): Value {
  const scope = firstInstance(node, root) ?? validationScope(node, rootScope(root.config, root).tree);
  return scope.evaluate(expression);
}
