// Before every plan the engines validate: they take each module alone, with unknown variables, whether or not it has
// any instances.

import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Resource } from "../../config/blocks/resource.js";
import type { Variable } from "../../config/blocks/variable.js";
import type { Config } from "../../config/config.js";
import { ANY_TURN, type Repeatable, type Turn } from "../../config/scope/plan/expansion.js";
import { argumentOf } from "../../config/scope/scope.js";
import type { RootInputs } from "../../config/scope/variables.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import { ENGINES } from "../../engines/engines.js";
import type { Expression } from "../../hcl/syntax.js";
import { LazyMap } from "../../hcl/values/lazy-map.js";
import { objectValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { checkModule, isPicky } from "./blocks.js";
import { marksIn } from "./marks.js";
import { ANY_RESOURCE, CheckScope, CheckTree, type ErrorSearchOptions } from "./scope.js";
import { mayFail } from "./shortcuts.js";

const EVERY_TURN = [ANY_TURN];

/** A module as validation sees it: of its resources and calls, little more is known than that they are objects. */
class ValidationScope extends CheckScope {
  override readonly isValidation = true;

  override turnsToCheck(block: Repeatable): readonly Turn[] {
    // Only the root is known to have an instance.
    if (this.config?.parent) this.turnsOf(block);
    else super.turnsToCheck(block);
    return EVERY_TURN;
  }

  /** OpenTofu lets a secret decide the instances of a block as long as its module has none, as with an empty `for_each`. */
  override evaluate(expression: Expression, iteration?: Turn): Value {
    const value = super.evaluate(expression, iteration);
    const isLenient = this.tree.mark === "sensitive" && !ENGINES[this.module.engine].refuses.includes("idle-secrets");
    return value.sensitive && isLenient && this.config?.parent ? UNKNOWN : value;
  }

  protected override resource({ mode, count, forEach, enabled }: Resource): Value {
    const value = count || forEach || enabled ? UNKNOWN : ANY_RESOURCE;
    return mode === "ephemeral" ? this.conceal(value, true) : value;
  }

  protected override call({ name, count, forEach, enabled }: ModuleCall): Value {
    // The plan shows the same of a called module, but does not look into a library that is checked alone.
    const child = this.config?.parent ? undefined : this.config?.children.get(name);
    if (count || forEach || enabled || child?.status !== "loaded" || !child.module.complete) return UNKNOWN;
    return objectValue(new LazyMap(child.module.outputs, () => UNKNOWN));
  }
}

/** Each argument, and each default that it leaves in force, is held against its variable alone. */
function validateCall(call: ModuleCall, scope: CheckScope): void {
  const { tree } = scope;
  const child = scope.config?.children.get(call.name)?.module;
  const validate = (name: string, value: Value | undefined): void => {
    const argument = (variable: Variable): Value | undefined => (variable.name === name ? value : UNKNOWN);
    if (child?.variables.has(name))
      new ValidationScope(tree, child, { call, argument, scope, iteration: ANY_TURN }).variable(name);
  };
  scope.turnsToCheck(call);
  for (const given of call.body.attributes) {
    const variable = child?.variables.get(given.name);
    if (!(variable && isPicky(variable)) && !mayFail(given, scope)) continue;
    const value = scope.evaluate(tree.expressionOf(given), ANY_TURN);
    if (value !== UNKNOWN) validate(given.name, value);
  }
  // The plan meets the defaults of any other call.
  if (call.body.truncated || !(call.count || call.forEach || call.enabled)) return;
  for (const { name, validations, default: fallback } of child?.variables.values() ?? []) {
    if (fallback && validations.length > 0 && !argumentOf(call, name)) validate(name, undefined);
  }
}

/** The errors that validation meets in one module, whoever calls it. */
export function validationErrors(
  config: Config,
  inputs: RootInputs,
  options: ErrorSearchOptions,
  report: Report,
): void {
  const { module, root } = config;
  for (const mark of marksIn([module])) {
    const tree = new CheckTree(root.module, inputs, report, { ...options, unknownWorkspace: true }, mark);
    const scope = new ValidationScope(tree, module, { argument: () => UNKNOWN }, config);
    checkModule(scope);
    for (const call of module.calls.values()) validateCall(call, scope);
  }
}
