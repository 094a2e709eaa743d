import { type AddressStep, type InstanceKey, parseTarget, stepsOfTarget } from "../addresses/target.js";
import type { Import } from "../config/blocks/import.js";
import type { PlanScope } from "../config/scope/plan/plan-scope.js";
import type { Iteration } from "../config/scope/scope.js";
import { ENGINES } from "../engines/engines.js";
import { keyedElements } from "../hcl/evaluation/loops.js";
import type { Step } from "../hcl/references.js";
import type { Attribute, Expression } from "../hcl/syntax.js";
import { hasUnknownLength } from "../hcl/values/equality.js";
import { describe, type Value } from "../hcl/values/value.js";
import { Problem } from "../util/wording.js";

/** One turn of an `import` block. */
export interface ImportInstance {
  readonly turn: Iteration<Value>;
  /** From the module that holds the block. Undefined if a key is not known. */
  readonly to: readonly AddressStep[] | undefined;
}

/** What OpenTofu refuses to repeat an import over, and Terraform accepts. */
function strictProblem(collection: Value): string | undefined {
  if (collection.sensitive) return "cannot be sensitive";
  const rule = "takes a map, a tuple or a set of strings, but this";
  if (collection.kind === "null" || (collection.kind === "list" && !collection.loose))
    return `${rule} is ${describe(collection)}`;
  const odd = collection.kind === "set" && collection.items.find(({ kind }) => kind !== "string" && kind !== "unknown");
  return odd ? `${rule} holds ${describe(odd)}` : undefined;
}

function turnsOf(forEach: Attribute, scope: PlanScope): Iteration<Value>[] | undefined {
  const { tree, module } = scope;
  const expression = tree.expressionOf(forEach);
  const collection = scope.evaluate(expression);
  const isPrimitive = "value" in collection;
  const problem = isPrimitive
    ? `takes a collection, but this is ${describe(collection)}`
    : ENGINES[module.engine].strictImports && strictProblem(collection);
  if (problem) tree.report("invalid-repetition", expression, `The for_each argument ${problem}.`);
  if (problem || collection.kind === "unknown" || hasUnknownLength(collection)) return undefined;
  return (keyedElements(collection) ?? []).map(([key, value]) => ({ key, value }));
}

function keyOf(expression: Expression, turn: Iteration<Value>, scope: PlanScope): InstanceKey | undefined {
  const key = scope.evaluate(expression, turn);
  const isValid = key.kind === "string" || (key.kind === "number" && Number.isInteger(key.value));
  if (isValid && !key.sensitive) return key.value;
  if (key.kind === "unknown" && !key.sensitive) return undefined;
  const problem = key.sensitive ? "cannot be sensitive" : `is a string or a whole number, but this is ${describe(key)}`;
  scope.tree.report("invalid-import", expression, `The key of an import's target ${problem}.`);
  return undefined;
}

function targetIn({ toExpression }: Import, turn: Iteration<Value>, scope: PlanScope): AddressStep[] | undefined {
  const steps: Step[] = [];
  let node = toExpression;
  for (; node.kind === "get-attribute" || node.kind === "index"; node = node.target) {
    if (node.kind === "get-attribute") steps.unshift({ kind: "attribute", name: node.name });
    else steps.unshift({ kind: "index", key: keyOf(node.key, turn, scope) ?? null });
  }
  const root = node.kind === "variable" ? node.name : "";
  const target = parseTarget({ root, steps }, ENGINES[scope.module.engine].targetWords);
  return target instanceof Problem ? undefined : stepsOfTarget(target);
}

/** The turns of an `import` block in one module instance, or nothing if they cannot be known. */
export function expandImport(block: Import, scope: PlanScope): ImportInstance[] | undefined {
  const turns = block.forEach ? turnsOf(block.forEach, scope) : [{}];
  if (!turns || !scope.tree.admit(turns.length, block.range)) return undefined;
  return turns.map((turn) => ({ turn, to: targetIn(block, turn, scope) }));
}
