// The walk of one module, for both validation and the plan. Evaluating a value reports its errors, so it mostly only
// asks for each value.
import type { Action } from "../../config/blocks/action.js";
import type { Condition } from "../../config/blocks/condition.js";
import type { Resource } from "../../config/blocks/resource.js";
import { failureOf } from "../../config/scope/conditions.js";
import { BlockValues } from "../../config/scope/plan/block-values.js";
import type { Turn } from "../../config/scope/plan/expansion.js";
import { Names } from "../../config/scope/plan/names.js";
import type { Code } from "../../diagnostics/codes/index.js";
import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import type { Attribute } from "../../hcl/syntax.js";
import { isSensitive } from "../../hcl/values/value.js";
import { quote } from "../../util/wording.js";
import { isProviderUsed } from "../provider-instance.js";
import { holdsMark, isStored } from "./marks.js";
import { checkProvisioners } from "./provisioners.js";
import type { CheckScope } from "./scope.js";
import { checkOwnReferences, checkTargets } from "./targets.js";

/** A constant, or a name that is checked where it is declared. Most arguments are no more, and need no syntax tree. */
const CANNOT_FAIL =
  /\s*=\s*(?:"[^"$%\n]*"|\d{1,15}|true|false|null|(?:var|local)\.[\w-]+|each\.key|each\.value|count\.index)/y;

function mayFail({ source, start, end, name }: Attribute): boolean {
  CANNOT_FAIL.lastIndex = start + name.length;
  return !CANNOT_FAIL.test(source.text) || CANNOT_FAIL.lastIndex !== end;
}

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
    if (!owner && !mayFail(argument)) continue;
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

/** What a condition that is false means. Without it, the condition is only evaluated. */
interface Failure {
  readonly code: Code | undefined;
  readonly subject: string;
}

/** False if one fails, which keeps the engine from reading the rest of the block. */
function checkConditions(conditions: readonly Condition[], names: Names, failure: Failure | undefined): boolean {
  const report = failure ? names.scope.tree.report : ignoreProblems;
  let holds = true;
  for (const rule of conditions) {
    const message = failureOf(rule, (argument) => names.evaluateArgument(argument), report);
    if (message === undefined || !failure?.code) continue;
    report(failure.code, rule.condition.expression, `A ${rule.block.type} of ${failure.subject} fails${message}`);
    holds = false;
  }
  return holds;
}

function checkArguments(block: Resource | Action, turn: Turn, scope: CheckScope): void {
  const owner = scope.tree.mark === "ephemeral" ? block : undefined;
  if (block.body) checkBody(new BlockValues(new Names(scope, turn), block.body), scope, owner);
}

function checkResource(resource: Resource, scope: CheckScope): void {
  const { address: subject, lifecycle } = resource;
  const turns = scope.turnsToCheck(resource);
  for (const turn of turns) {
    // Validation only evaluates a resource's conditions. Their results count for an instance.
    const holds = (code: Code, conditions: readonly Condition[] = []): boolean =>
      conditions.length === 0 ||
      checkConditions(
        conditions,
        scope.namesOfConditions(resource, turn),
        scope.isValidation ? undefined : { code, subject },
      );
    if (!holds("failed-precondition", lifecycle?.preconditions)) continue;
    checkArguments(resource, turn, scope);
    holds("failed-postcondition", lifecycle?.postconditions);
    if (scope.isValidation) checkProvisioners(resource, new Names(scope, turn));
    else checkTargets(resource, turn, scope);
  }
  if (turns.length > 1) checkOwnReferences(resource, scope);
}

/** All of a module but its calls. */
export function checkModule(scope: CheckScope): void {
  const { variables, locals, outputs, resources, actions, checks, providerConfigurations } = scope.module;
  for (const name of variables.keys()) scope.variable(name);
  for (const name of locals.keys()) scope.local(name);
  for (const { name, preconditions } of outputs.values()) {
    const holds =
      preconditions.length === 0 ||
      checkConditions(preconditions, scope.namesOfConditions(), {
        code: "failed-precondition",
        subject: `the output ${name}`,
      });
    if (holds) scope.output(name);
  }
  for (const resource of resources.values()) checkResource(resource, scope);
  for (const action of actions.values())
    for (const turn of scope.turnsToCheck(action)) checkArguments(action, turn, scope);
  if (scope.isValidation) return;
  // An assertion that is false only warns, but an error in it stops the plan.
  for (const { name, asserts } of checks.values())
    checkConditions(asserts, scope.namesOfConditions(), { code: undefined, subject: name });
  for (const block of providerConfigurations.values()) {
    if (!scope.config || !isProviderUsed(block, scope.config)) continue;
    for (const turn of scope.turnsToCheck(block)) checkBody(new BlockValues(new Names(scope, turn), block.body), scope);
  }
}

/** A root's outputs are stored and shown, and have no caller to warn. */
export function checkRootOutputs(root: CheckScope): void {
  const { outputs, engine } = root.module;
  const { report } = root.tree;
  for (const { name, range, value, sensitive, ephemeral, deprecated } of outputs.values()) {
    if (ephemeral) report("invalid-root-output", range, "A root's outputs are stored, so none can be ephemeral.");
    else if (deprecated !== undefined && ENGINES[engine].refuses.includes("deprecated-root-output"))
      report("invalid-root-output", range, 'A root has no caller to warn. Remove "deprecated".');
    else if (!sensitive && value && holdsMark(root.output(name))) {
      const detail = `The output ${quote(name)} would show a sensitive value. Add "sensitive = true".`;
      report("sensitive-output", value.expression, detail);
    }
  }
}
