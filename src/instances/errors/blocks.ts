// The walk of one module, for both validation and the plan. Evaluating a value reports its errors, so it mostly only
// asks for each value.

import type { Action } from "../../config/blocks/action.js";
import type { Condition } from "../../config/blocks/condition.js";
import type { Resource } from "../../config/blocks/resource.js";
import type { Variable } from "../../config/blocks/variable.js";
import { failureOf } from "../../config/scope/conditions.js";
import { BlockValues } from "../../config/scope/plan/block-values.js";
import type { Turn } from "../../config/scope/plan/expansion.js";
import { InstanceScope } from "../../config/scope/plan/names.js";
import { argumentOf } from "../../config/scope/scope.js";
import type { Code } from "../../diagnostics/codes.js";
import type { Range } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import { isSensitive } from "../../hcl/values/measure.js";
import { quote } from "../../util/wording.js";
import { isProviderUsed } from "../resource-instance.js";
import { holdsMark, isStored } from "./marks.js";
import { checkProvisioners } from "./provisioners.js";
import type { CheckScope } from "./scope.js";
import { mayFail } from "./shortcuts.js";
import { checkOwnReferences, checkTargets } from "./targets.js";
import { EVERYTHING, type Selection } from "./variation.js";

/** `owner` is given where ephemeral values are looked for, and `path` leads from it to this body. */
function checkBody(values: BlockValues, scope: CheckScope, owner?: Resource | Action, path: string[] = []): void {
  const { layout, nested, names } = values;
  const refuse = (range: Range, name: string): void => {
    if (!owner || !isStored(owner, [...path, name])) return;
    const detail = `This is ephemeral, but ${owner.address} keeps ${quote(name)}. Only a write-only argument can take it.`;
    scope.tree.report("misplaced-ephemeral", range, detail);
  };
  if (nested?.isExpanded) scope.tree.options.onMet?.(nested.header);
  // Of a dynamic block whose collection is not known, validation reads only the dynamic blocks inside.
  for (const argument of nested?.isExpanded === false ? [] : layout.arguments) {
    if (!mayFail(argument, scope)) continue;
    const value = names.evaluateArgument(argument);
    if (owner && (values.isSensitive || isSensitive(value))) refuse(argument.expression, argument.name);
  }
  for (const type of layout.blocks.keys()) {
    for (const block of values.blocksWithUnexpanded(type)) {
      const isRead = nested?.isExpanded === false ? !block.nested?.isExpanded : true;
      if (isRead && (block.nested?.isExpanded || scope.isValidation))
        checkBody(block, scope, owner, owner && [...path, type]);
    }
  }
}

/** False if one fails, which keeps the engine from reading the rest of the block. With no code, that is no error. */
function checkConditions(
  conditions: readonly Condition[],
  names: InstanceScope,
  subject: string,
  code?: Code,
): boolean {
  let holds = true;
  for (const rule of conditions) {
    const message = failureOf(rule, names.scope, (argument) => names.evaluateArgument(argument));
    if (message === undefined || !code) continue;
    names.scope.tree.report(code, rule.condition.expression, `A ${rule.block.type} of ${subject} fails${message}`);
    holds = false;
  }
  return holds;
}

function checkArguments(block: Resource | Action, turn: Turn, scope: CheckScope): void {
  const owner = scope.tree.mark === "ephemeral" ? block : undefined;
  if (block.body) checkBody(new BlockValues(new InstanceScope(scope, turn), block.body), scope, owner);
}

/** Validation only evaluates a resource's conditions. Their results count for an instance. */
function validateResource(resource: Resource, turn: Turn, scope: CheckScope): void {
  const { preconditions = [], postconditions = [] } = resource.lifecycle ?? {};
  const names = new InstanceScope(scope, turn);
  for (const { condition, errorMessage } of [...preconditions, ...postconditions]) {
    names.evaluateArgument(condition);
    names.evaluateArgument(errorMessage);
  }
  checkArguments(resource, turn, scope);
  checkProvisioners(resource, names);
}

function planResource(resource: Resource, turn: Turn, scope: CheckScope): void {
  const { address, lifecycle } = resource;
  const holds = (code: Code, conditions: readonly Condition[] = []): boolean =>
    conditions.length === 0 || checkConditions(conditions, scope.namesOfConditions(resource, turn), address, code);
  if (!holds("failed-precondition", lifecycle?.preconditions)) return;
  checkArguments(resource, turn, scope);
  holds("failed-postcondition", lifecycle?.postconditions);
  checkTargets(resource, turn, scope);
}

/** False for a variable that takes any value. */
export function isPicky({ type, nullable, validations }: Variable): boolean {
  return (type !== undefined && type.kind !== "any") || !nullable || validations.length > 0;
}

function mayBeRefused(variable: Variable, { caller }: CheckScope): boolean {
  if (variable.validations.length > 0 || caller === "root") return true;
  const given = caller.call && argumentOf(caller.call, variable.name);
  return given !== undefined && (isPicky(variable) || mayFail(given, caller.scope as CheckScope));
}

/** All of a module but its calls. */
export function checkModule(scope: CheckScope, { takes }: Selection = EVERYTHING): void {
  const { variables, locals, outputs, resources, actions, checks, providerConfigurations } = scope.module;
  for (const variable of variables.values())
    if (takes(`var.${variable.name}`) && mayBeRefused(variable, scope)) scope.variable(variable.name);
  const takesAll = scope.isValidation && scope.tree.options.findsCycles;
  for (const { name, attribute } of locals.values())
    if (takes(`local.${name}`) && (takesAll || mayFail(attribute, scope))) scope.local(name);
  const names = scope.namesOfConditions();
  for (const { name, preconditions, type, value } of outputs.values()) {
    if (!takes(`output.${name}`)) continue;
    const holds = checkConditions(preconditions, names, `the output ${name}`, "failed-precondition");
    if (holds && value && (type || mayFail(value, scope))) scope.output(name);
  }
  for (const resource of resources.values()) {
    if (!takes(resource.address)) continue;
    const turns = scope.turnsToCheck(resource);
    for (const turn of turns) (scope.isValidation ? validateResource : planResource)(resource, turn, scope);
    if (turns.length > 1) checkOwnReferences(resource, scope);
  }
  for (const action of actions.values())
    for (const turn of takes(action.address) ? scope.turnsToCheck(action) : []) checkArguments(action, turn, scope);
  if (scope.isValidation) return;
  // An assertion that is false only warns, but an error in it stops the plan.
  for (const { name, asserts } of checks.values()) if (takes(`check.${name}`)) checkConditions(asserts, names, name);
  for (const [address, block] of providerConfigurations) {
    if (!takes(`provider.${address}`) || !scope.config || !isProviderUsed(block, scope.config)) continue;
    for (const turn of scope.turnsToCheck(block))
      checkBody(new BlockValues(new InstanceScope(scope, turn), block.body), scope);
  }
}

/** A root's outputs are stored and shown, and have no caller to warn. */
export function checkRootOutputs(root: CheckScope, { takes }: Selection): void {
  const { outputs, engine } = root.module;
  const { report } = root.tree;
  for (const { name, range, value, sensitive, ephemeral, deprecated } of outputs.values()) {
    if (!takes(`output.${name}`)) continue;
    if (ephemeral) report("invalid-root-output", range, "A root's outputs are stored, so none can be ephemeral.");
    else if (deprecated !== undefined && ENGINES[engine].refuses.includes("deprecated-root-output"))
      report("invalid-root-output", range, 'A root has no caller to warn. Remove "deprecated".');
    else if (!sensitive && value && holdsMark(root.output(name))) {
      const detail = `The output ${quote(name)} would show a sensitive value. Add "sensitive = true".`;
      report("sensitive-output", value.expression, detail);
    }
  }
}
