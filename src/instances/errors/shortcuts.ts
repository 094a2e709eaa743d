// What the search for errors need not evaluate. Most arguments cannot fail, such as `var.name` or `try(local.a.b, null)`,
// and are evaluated only when another value needs them. A local value that no input changes is evaluated once for a root.
import type { Local } from "../../config/blocks/named-values.js";
import { subjectOf } from "../../config/blocks/subject.js";
import type { Module } from "../../config/module.js";
import type { PlanScope } from "../../config/scope/plan/plan-scope.js";
import { type Source, textOf } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import { asReference, referencesIn, stepName } from "../../hcl/references.js";
import type { Attribute, Expression } from "../../hcl/syntax.js";
import { memoize } from "../../util/memoize.js";

/** A prefilter for the commonest forms, which spares them a syntax tree. */
const PLAIN = /\s*=\s*(?:"[^"$%\n]*"|\d{1,15}|true|false|null|(?:var|local)\.[\w-]+|each\.(?:key|value)|count\.index)/y;

/** A name is checked where it is declared, and a wrong one by the rules for names. Only a step into its value can fail. */
function referenceMayFail(node: Expression, module: Module): boolean {
  const reference = asReference(node);
  const subject = reference && subjectOf(reference, { engine: ENGINES[module.engine] });
  if (!subject) return true;
  const { length } = reference.steps;
  const block = subject.kind === "module" ? module.calls.get(subject.name) : module.resources.get(subject.address);
  // What looks like a resource that is not declared is the iterator of a dynamic block.
  if (!block) return length > 1 || (subject.kind === "resource" && subject.name !== "key" && subject.name !== "value");
  if (block.count || block.forEach || block.enabled) return true;
  return length > ("mode" in block && block.mode !== "managed" ? 3 : 2);
}

function expressionMayFail(node: Expression, module: Module): boolean {
  const fails = (inner: Expression | undefined): boolean => !inner || expressionMayFail(inner, module);
  switch (node.kind) {
    case "string":
    case "literal":
    case "number":
      return false;
    case "tuple":
      return node.items.some(fails);
    case "object":
      return node.items.some(({ key, value }) => (key.kind !== "key" && key.kind !== "string") || fails(value));
    case "get-attribute":
      return referenceMayFail(node, module);
    case "call":
      if (node.name === "try" || node.name === "jsonencode") return node.expandsLast || fails(node.arguments.at(-1));
      return node.name !== "can";
    default:
      return true;
  }
}

/** By the offset of an argument. Other roots and deployments then need not parse it again. */
const verdictsIn = /* @__PURE__ */ memoize((_source: Source) => new Map<number, boolean>());

/** Whether an argument must be evaluated. Where ephemeral values are looked for, any argument may hold one. */
export function mayFail(argument: Attribute, { tree, module }: PlanScope): boolean {
  if (tree.mark === "ephemeral") return true;
  const { source, start, end, name } = argument;
  const verdicts = verdictsIn(source);
  let verdict = verdicts.get(start);
  if (verdict !== undefined) return verdict;
  PLAIN.lastIndex = start + name.length;
  if (PLAIN.test(source.text) && PLAIN.lastIndex === end) return false;
  verdict = source.isJson || expressionMayFail(tree.expressionOf(argument), module);
  verdicts.set(start, verdict);
  return verdict;
}

const MENTIONS_INPUT = /\b(?:var|module|data|terraform)\./;
const MAX_CHAIN = 20;

/** Whether a local value refers only to paths and to others of its kind, as one that decodes a file does. */
export const isConstant = /* @__PURE__ */ memoize(({ attribute }: Local, scope: PlanScope, depth: number): boolean => {
  if (depth > MAX_CHAIN || MENTIONS_INPUT.test(textOf(attribute))) return false;
  return referencesIn(scope.tree.expressionOf(attribute)).every(({ root, steps }) => {
    const other = root === "local" && scope.module.locals.get(stepName(steps[0]) ?? "");
    return other ? isConstant(other, scope, depth + 1) : root === "path";
  });
});
