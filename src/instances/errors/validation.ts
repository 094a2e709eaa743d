// Before every plan the engines validate: they take each module alone, with unknown variables, whether or not it has
// any instances.
import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Resource } from "../../config/blocks/resource.js";
import type { Variable } from "../../config/blocks/variable.js";
import type { Config } from "../../config/config.js";
import { BlockValues } from "../../config/scope/plan/block-values.js";
import { ANY_TURN } from "../../config/scope/plan/expansion.js";
import { Names } from "../../config/scope/plan/names.js";
import { PlanScope } from "../../config/scope/plan/plan-scope.js";
import { type PlanOptions, PlanTree } from "../../config/scope/plan/plan-tree.js";
import type { RootInputs } from "../../config/scope/variables.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import type { Body } from "../../hcl/syntax.js";
import { UNKNOWN, type Value } from "../../hcl/values/value.js";
import { checkBody, checkLocalsAndOutputs } from "./blocks.js";

/** A module as validation sees it: nothing is known of its resources and calls. */
class ValidationScope extends PlanScope {
  protected override resource(): Value {
    return UNKNOWN;
  }

  protected override call(): Value {
    return UNKNOWN;
  }
}

/** The scope of a module whose variables are all unknown. */
export function validationScope(config: Config, tree: PlanTree): PlanScope {
  return new ValidationScope(tree, config.module, { argument: () => UNKNOWN }, config);
}

function provisionerBodies({ provisioners, connection }: Resource): Body[] {
  if (provisioners.length === 0) return [];
  const connections = [connection, ...provisioners.map((provisioner) => provisioner.connection)];
  return [...provisioners, ...connections].flatMap((block) => block?.body ?? []);
}

/** Each argument is held against its variable alone. */
function validateCall(call: ModuleCall, scope: PlanScope): void {
  const { tree } = scope;
  const child = scope.config?.children.get(call.name)?.module;
  scope.turnsOf(call);
  for (const given of call.body.attributes) {
    const value = scope.evaluate(tree.expressionOf(given), ANY_TURN);
    if (value === UNKNOWN || !child?.variables.has(given.name)) continue;
    const argument = ({ name }: Variable): Value => (name === given.name ? value : UNKNOWN);
    new ValidationScope(tree, child, { call, argument }).variable(given.name);
  }
}

/** The errors that validation meets in one module, whoever calls it. */
export function validationErrors(config: Config, inputs: RootInputs, options: PlanOptions, report: Report): void {
  const { module, root } = config;
  const tree = new PlanTree(root.module, inputs, report, { ...options, isCautious: true, unknownWorkspace: true });
  const scope = validationScope(config, tree);
  checkLocalsAndOutputs(scope);
  const names = new Names(scope, ANY_TURN);
  for (const resource of module.resources.values()) {
    scope.turnsOf(resource);
    for (const body of [resource.body, ...provisionerBodies(resource)]) checkBody(new BlockValues(names, body));
  }
  for (const call of module.calls.values()) validateCall(call, scope);
}
