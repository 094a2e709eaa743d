import { ignoreProblems } from "../diagnostics/diagnostic.js";
import { isTemplateText, jsonTemplate } from "./json/string.js";
import type { Block, Expression, ForExpression, TemplateForExpression } from "./syntax.js";
import { childrenOf } from "./syntax.js";

/** A name that a `for` or a `dynamic` block binds. It links to the names that are bound around it. */
export interface Binding {
  readonly name: string;
  /** What the name holds of each element. The iterator of a `dynamic` block is an object with `key` and `value`. */
  readonly holds: "key" | "value" | "iterator";
  /** It stands outside the loop, so it cannot see the loop's own names. A broken `dynamic` block has none. */
  readonly collection: Expression | undefined;
  readonly binder: ForExpression | TemplateForExpression | Block;
  readonly outer: Binding | undefined;
}

/** What to call on the way into and out of each node. `bindings` is the innermost name that is bound there. */
export interface ExpressionVisitor {
  /** Return false to pass over what is inside the node. `exit` is still called. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most visitors return nothing
  enter?(node: Expression, bindings: Binding | undefined): boolean | void;
  exit?(node: Expression, bindings: Binding | undefined): void;
}

/** The binding that a name stands for, if a `for` or a `dynamic` block binds it. */
export function findBinding(name: string, bindings: Binding | undefined): Binding | undefined {
  let binding = bindings;
  while (binding && binding.name !== name) binding = binding.outer;
  return binding;
}

/**
 * Visits an expression and everything inside it, in source order. A JSON string that holds `${` or `%{` has its template
 * inside it. A plain function is called on entering each node. `bindings` are the names bound around the expression.
 */
export function walkExpression(
  expression: Expression,
  visitor: ExpressionVisitor | ((node: Expression, bindings: Binding | undefined) => void),
  bindings?: Binding,
): void {
  if (typeof visitor === "function") walk(expression, { enter: (node, bound) => void visitor(node, bound) }, bindings);
  else walk(expression, visitor, bindings);
}

function walk(node: Expression, visitor: ExpressionVisitor, bindings: Binding | undefined): void {
  if (visitor.enter?.(node, bindings) !== false) walkInside(node, visitor, bindings);
  visitor.exit?.(node, bindings);
}

function walkInside(node: Expression, visitor: ExpressionVisitor, bindings: Binding | undefined): void {
  if (node.kind === "json-string") {
    const template = isTemplateText(node.value) && jsonTemplate(node, ignoreProblems);
    if (template) walk(template, visitor, bindings);
  } else if (node.kind === "for" || node.kind === "template-for") {
    const inLoop = bindLoop(node, bindings);
    for (const child of childrenOf(node)) walk(child, visitor, child === node.collection ? bindings : inLoop);
  } else {
    for (const child of childrenOf(node)) walk(child, visitor, bindings);
  }
}

function bindLoop(binder: ForExpression | TemplateForExpression, outer: Binding | undefined): Binding {
  const { keyName, valueName, collection } = binder;
  const withKey: Binding | undefined =
    keyName === undefined ? outer : { name: keyName, holds: "key", collection, binder, outer };
  return { name: valueName, holds: "value", collection, binder, outer: withKey };
}
