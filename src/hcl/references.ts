import { ignoreProblems } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source.js";
import { jsonExpression, jsonTemplate } from "./json-string.js";
import type { CallExpression, Expression } from "./syntax.js";
import { childrenOf, walkExpression } from "./walk.js";

/** One step of a reference: `.name`, or a constant index such as `[0]` or `["a"]`. */
export type Step =
  | { readonly kind: "attribute"; readonly name: string }
  | { readonly kind: "index"; readonly key: string | number | boolean | null };

/** A variable and the constant steps after it: `module.net[0].id` has the root `module` and three steps. */
export interface Reference extends Range {
  readonly root: string;
  readonly steps: readonly Step[];
}

function constantKey(key: Expression): string | number | boolean | null | undefined {
  if (key.kind === "string" || key.kind === "literal") return key.value;
  return key.kind === "number" ? Number(key.text) : undefined;
}

/** The reference that a whole expression is, if it is one. In JSON it is written as a string. */
export function asReference(expression: Expression): Reference | undefined {
  const whole = jsonExpression(expression, ignoreProblems);
  if (expression.kind === "literal" && expression.source.isJson) return undefined;
  const steps: Step[] = [];
  let node = whole;
  for (; node?.kind === "get-attribute" || node?.kind === "index"; node = node.target) {
    const key = node.kind === "index" ? constantKey(node.key) : node.name;
    if (key === undefined) return undefined;
    steps.push(node.kind === "index" ? { kind: "index", key } : { kind: "attribute", name: node.name });
  }
  // A provider may be named "null".
  if (node?.kind !== "variable" && node?.kind !== "key" && node?.kind !== "literal") return undefined;
  const root = node.kind === "literal" ? String(node.value) : node.name;
  return { root, steps: steps.reverse(), source: expression.source, start: expression.start, end: expression.end };
}

/** The bare word that a whole expression is, if it is one. */
export function asKeyword(expression: Expression): string | undefined {
  const reference = asReference(expression);
  return reference?.steps.length === 0 ? reference.root : undefined;
}

/** The name that a step selects, whether it is written `.name` or `["name"]`. */
export function stepName(step: Step | undefined): string | undefined {
  if (step?.kind === "attribute") return step.name;
  return typeof step?.key === "string" ? step.key : undefined;
}

/** A reference as it would be written. */
export function formatReference({ root, steps }: Pick<Reference, "root" | "steps">): string {
  return (
    root + steps.map((step) => (step.kind === "index" ? `[${JSON.stringify(step.key)}]` : `.${step.name}`)).join("")
  );
}

/** Everything that an expression refers to, in source order. Names that a `for` binds are left out. */
export function referencesIn(expression: Expression): Reference[] {
  const found: Reference[] = [];
  const bound: (string | undefined)[] = [];
  const visit = (node: Expression): void => {
    if (node.kind === "variable" || node.kind === "get-attribute" || node.kind === "index") {
      visitTraversal(node);
    } else if (node.kind === "json-string") {
      const template = jsonTemplate(node, ignoreProblems);
      if (template) visit(template);
    } else if (node.kind === "for" || node.kind === "template-for") {
      visit(node.collection);
      bound.push(node.keyName, node.valueName);
      childrenOf(node).slice(1).forEach(visit);
      bound.length -= 2;
    } else {
      childrenOf(node).forEach(visit);
    }
  };
  /** A reference ends at its first computed index. */
  const visitTraversal = (whole: Expression): void => {
    const computedKeys: Expression[] = [];
    let constantPart = whole;
    let node = whole;
    for (; node.kind === "get-attribute" || node.kind === "index"; node = node.target) {
      if (node.kind === "index" && constantKey(node.key) === undefined) {
        computedKeys.push(node.key);
        constantPart = node.target;
      }
    }
    if (node.kind !== "variable") visit(node);
    else if (!bound.includes(node.name)) found.push(asReference(constantPart) as Reference);
    computedKeys.reverse().forEach(visit);
  };
  visit(expression);
  return found;
}

/** Every function call in an expression, also inside JSON strings. */
export function callsIn(expression: Expression): CallExpression[] {
  const found: CallExpression[] = [];
  const visit = (node: Expression): void => {
    if (node.kind === "call") found.push(node);
    const template = node.kind === "json-string" && jsonTemplate(node, ignoreProblems);
    if (template) walkExpression(template, visit);
  };
  walkExpression(expression, visit);
  return found;
}
