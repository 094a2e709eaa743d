import type { Resource } from "../../config/blocks/resource.js";
import type { Config } from "../../config/config.js";
import type { ProviderConfiguration } from "../../config/module.js";
import { BlockValues } from "../../config/scope/plan/block-values.js";
import { Names } from "../../config/scope/plan/names.js";
import { PlanScope } from "../../config/scope/plan/plan-scope.js";
import { type PlanOptions, PlanTree } from "../../config/scope/plan/plan-tree.js";
import type { RootInputs } from "../../config/scope/variables.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import { isProviderUsed } from "../provider-instance.js";
import { checkBody, checkLocalsAndOutputs, checkPreconditions } from "./blocks.js";
import { checkImports } from "./imports.js";
import { withLateFiles } from "./late-files.js";
import { checkMoves } from "./moves.js";
import { withoutTfvarsText } from "./tfvars-text.js";

function checkResource(resource: Resource, scope: PlanScope): void {
  const { address, lifecycle, body } = resource;
  for (const turn of scope.turnsOf(resource) ?? []) {
    const names = new Names(scope, turn);
    if (checkPreconditions(lifecycle?.preconditions ?? [], address, names)) checkBody(new BlockValues(names, body));
  }
}

function checkProvider(block: ProviderConfiguration, scope: PlanScope): void {
  if (!scope.config || !isProviderUsed(block, scope.config)) return;
  for (const turn of scope.turnsOf(block) ?? []) checkBody(new BlockValues(new Names(scope, turn), block.body));
}

function checkModuleInstance(scope: PlanScope): void {
  const { variables, resources, providerConfigurations } = scope.module;
  for (const name of variables.keys()) scope.variable(name);
  checkLocalsAndOutputs(scope);
  for (const resource of resources.values()) checkResource(resource, scope);
  for (const block of providerConfigurations.values()) checkProvider(block, scope);
}

/** A data source such as `archive_file` makes a file during the plan, which a function may then read. */
function writesFiles(config: Config): boolean {
  const isWriter = ({ mode, type }: Resource): boolean =>
    mode === "data" && (type === "archive_file" || type === "external");
  return [...config].some(({ module }) => [...module.resources.values()].some(isWriter));
}

function walkPlan(config: Config, inputs: RootInputs, options: PlanOptions, report: Report): void {
  const files = inputs.files && withLateFiles(inputs.files, () => writesFiles(config));
  const tree = new PlanTree(config.module, { ...inputs, files }, report, { ...options, isCautious: true });
  // With no inputs, a library module's own blocks show little that validation has not.
  const skipsRoot = options.unknownRootFolder && !inputs.variables?.size;
  const root = new PlanScope(tree, config.module, "root", config);
  checkMoves(config, root);
  checkImports(config, root);
  const waiting = [root];
  for (let scope = waiting.pop(); scope && !tree.isFull; scope = waiting.pop()) {
    if (scope.config !== config || !skipsRoot) checkModuleInstance(scope);
    for (const call of scope.module.calls.values())
      for (const child of scope.childrenOf(call) ?? []) waiting.push(child);
  }
}

/** The errors that a plan meets in the instances that are known to exist. */
export function planErrors(config: Config, inputs: RootInputs, options: PlanOptions, report: Report): void {
  withoutTfvarsText(inputs, report, (someInputs, someReport) => walkPlan(config, someInputs, options, someReport));
}
