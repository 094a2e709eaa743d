// The engines look at values twice. Validation takes each module alone, with unknown variables, whether or not it has
// instances. A plan then takes each instance. An error counts only if one of the two would certainly meet it.

import type { Condition } from "../config/blocks/condition.js";
import type { ModuleCall } from "../config/blocks/module-call.js";
import type { Resource } from "../config/blocks/resource.js";
import type { Variable } from "../config/blocks/variable.js";
import type { Config } from "../config/config.js";
import { checkValidations, failureOf } from "../config/scope/conditions.js";
import { BlockValues } from "../config/scope/plan/block-values.js";
import { ANY_TURN, type Turn } from "../config/scope/plan/expansion.js";
import { Names } from "../config/scope/plan/names.js";
import { PlanScope } from "../config/scope/plan/plan-scope.js";
import { type PlanOptions, PlanTree } from "../config/scope/plan/plan-tree.js";
import type { RootInputs } from "../config/scope/variables.js";
import type { Report } from "../diagnostics/diagnostic.js";
import type { Body } from "../hcl/syntax.js";
import { UNKNOWN, type Value } from "../hcl/values/value.js";
import { withLateFiles } from "./late-files.js";
import { withoutTfvarsText } from "./tfvars-text.js";

/** A module as validation sees it: nothing is known of its variables, resources and calls. */
class ValidationScope extends PlanScope {
  protected override given(): Value {
    return UNKNOWN;
  }

  protected override resource(): Value {
    return UNKNOWN;
  }

  protected override call(): Value {
    return UNKNOWN;
  }
}

export function validationScope(config: Config, tree: PlanTree): PlanScope {
  return new ValidationScope(tree, config.module, "root", config);
}

function checkBody(values: BlockValues): void {
  const { layout } = values;
  for (const argument of layout.arguments) values.names.evaluateArgument(argument);
  for (const type of layout.blocks.keys()) values.blocks(type)?.forEach(checkBody);
}

function checkPreconditions(conditions: readonly Condition[], subject: string, names: Names): boolean {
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

function checkVariable(variable: Variable, scope: PlanScope): void {
  const value = scope.variable(variable.name);
  if (value.kind === "unknown") return;
  checkValidations(variable, scope, (argument) => scope.evaluate(scope.tree.expressionOf(argument)));
}

function checkInstance(resource: Resource, turn: Turn, scope: PlanScope): void {
  const names = new Names(scope, turn);
  // A failed precondition keeps the engine from reading the arguments.
  if (checkPreconditions(resource.lifecycle?.preconditions ?? [], resource.address, names)) {
    checkBody(new BlockValues(names, resource.body));
  }
}

function checkNamedValues(scope: PlanScope): void {
  const { locals, outputs } = scope.module;
  for (const name of locals.keys()) scope.local(name);
  for (const { name, preconditions } of outputs.values()) {
    if (checkPreconditions(preconditions, `the output "${name}"`, new Names(scope))) scope.output(name);
  }
}

function checkModuleInstance(scope: PlanScope): void {
  const { variables, resources } = scope.module;
  for (const variable of variables.values()) checkVariable(variable, scope);
  checkNamedValues(scope);
  for (const resource of resources.values()) {
    for (const turn of scope.turnsOf(resource) ?? []) checkInstance(resource, turn, scope);
  }
}

/** The errors that a plan meets in the instances that are known to exist. */
export function planErrors(config: Config, inputs: RootInputs, options: PlanOptions, report: Report): void {
  withoutTfvarsText(inputs, report, (someInputs, someReport) => walkPlan(config, someInputs, options, someReport));
}

/** A data source such as `archive_file` makes a file during the plan, which a function may then read. */
function writesFiles(config: Config): boolean {
  const isWriter = ({ mode, type }: Resource): boolean =>
    mode === "data" && (type === "archive_file" || type === "external");
  return [...config].some(({ module }) => [...module.resources.values()].some(isWriter));
}

function walkPlan(config: Config, inputs: RootInputs, options: PlanOptions, report: Report): void {
  const files = inputs.files && writesFiles(config) ? withLateFiles(inputs.files, () => true) : inputs.files;
  const tree = new PlanTree(config.module, { ...inputs, files }, report, {
    ...options,
    schemas: undefined,
    isCautious: true,
  });
  const waiting = [new PlanScope(tree, config.module, "root", config)];
  for (let scope = waiting.pop(); scope && !tree.isFull; scope = waiting.pop()) {
    const { module } = scope;
    // With no inputs, a library module's own blocks show little that validation has not.
    if (scope.caller !== "root" || !options.unknownRootFolder || inputs.variables?.size) checkModuleInstance(scope);
    for (const call of module.calls.values()) for (const child of scope.childrenOf(call) ?? []) waiting.push(child);
  }
}

function provisionerBodies({ provisioners, connection }: Resource): Body[] {
  if (provisioners.length === 0) return [];
  const connections = [connection, ...provisioners.map((provisioner) => provisioner.connection)];
  return [...provisioners, ...connections].flatMap((block) => block?.body ?? []);
}

/** The call's own arguments are all that is known of the called module's variables. */
function validateCall(call: ModuleCall, scope: PlanScope): void {
  scope.turnsOf(call);
  const child = scope.config?.children.get(call.name)?.module;
  for (const given of call.body.attributes) {
    const value = scope.evaluate(scope.tree.expressionOf(given), ANY_TURN);
    const variable = child?.variables.get(given.name);
    if (!child || !variable || (value.kind === "unknown" && value.type.kind === "any")) continue;
    const argument = (wanted: Variable): Value => (wanted === variable ? value : UNKNOWN);
    checkVariable(variable, new CalledScope(scope.tree, child, { call, argument }));
  }
}

class CalledScope extends PlanScope {
  protected override resource(): Value {
    return UNKNOWN;
  }
}

/** The errors that validation meets in one module, whoever calls it. */
export function validationErrors(config: Config, inputs: RootInputs, options: PlanOptions, report: Report): void {
  const { module } = config;
  const tree = new PlanTree(config.root.module, inputs, report, { ...options, unknownWorkspace: true });
  const scope = validationScope(config, tree);
  checkNamedValues(scope);
  const names = new Names(scope, ANY_TURN);
  for (const resource of module.resources.values()) {
    scope.turnsOf(resource);
    for (const body of [resource.body, ...provisionerBodies(resource)]) checkBody(new BlockValues(names, body));
  }
  for (const call of module.calls.values()) validateCall(call, scope);
}
