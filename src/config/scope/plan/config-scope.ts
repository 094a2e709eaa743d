import { ignoreProblems } from "../../../diagnostics/diagnostic.js";
import type { Scope } from "../../../hcl/evaluation/scope.js";
import { MAX_WORK } from "../../../hcl/values/budget.js";
import { memoize } from "../../../util/memoize.js";
import type { Config } from "../../config.js";
import { Names } from "./names.js";
import { PlanScope } from "./plan-scope.js";
import { PlanTree } from "./plan-tree.js";

const planScopeOf = /* @__PURE__ */ memoize((config: Config): PlanScope => {
  const { parent, call, module, inputs } = config;
  return parent && call
    ? planScopeOf(parent).anyChild(config, call)
    : new PlanScope(new PlanTree(module, inputs, ignoreProblems), module, "root", config);
});

/** The names that hold for every instance of a node. */
export function scopeOf(config: Config): Scope {
  const scope = planScopeOf(config);
  // An editor keeps a tree for a long time, and asks many questions.
  const { budget } = scope.tree;
  budget.remaining = Math.max(budget.remaining, MAX_WORK);
  return new Names(scope);
}
