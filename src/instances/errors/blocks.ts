import type { Condition } from "../../config/blocks/condition.js";
import { failureOf } from "../../config/scope/conditions.js";
import type { BlockValues } from "../../config/scope/plan/block-values.js";
import { Names } from "../../config/scope/plan/names.js";
import type { PlanScope } from "../../config/scope/plan/plan-scope.js";

// Working a value out reports its errors, so these only ask for each value.

export function checkBody(values: BlockValues): void {
  const { layout } = values;
  for (const argument of layout.arguments) values.names.evaluateArgument(argument);
  for (const type of layout.blocks.keys()) values.blocks(type)?.forEach(checkBody);
}

/** False if one fails, which keeps the engine from reading the rest of the block. */
export function checkPreconditions(conditions: readonly Condition[], subject: string, names: Names): boolean {
  const { report } = names.scope.tree;
  let holds = true;
  for (const rule of conditions) {
    const message = failureOf(rule, (argument) => names.evaluateArgument(argument), report);
    if (message === undefined) continue;
    report("failed-precondition", rule.condition.expression, `A precondition of ${subject} fails${message}`);
    holds = false;
  }
  return holds;
}

export function checkLocalsAndOutputs(scope: PlanScope): void {
  const { locals, outputs } = scope.module;
  for (const name of locals.keys()) scope.local(name);
  for (const { name, preconditions } of outputs.values()) {
    const holds =
      preconditions.length === 0 || checkPreconditions(preconditions, `the output ${name}`, new Names(scope));
    if (holds) scope.output(name);
  }
}
