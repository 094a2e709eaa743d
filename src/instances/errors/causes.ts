import type { Related } from "../../diagnostics/diagnostic.js";
import { type Range, textOf } from "../../diagnostics/source.js";
import type { Expression } from "../../hcl/syntax.js";
import type { Lead } from "../../hcl/trace/lead.js";
import { follow, isWithinRange } from "../../hcl/trace/trace.js";
import { type Binding, findBinding, walkExpression } from "../../hcl/walk.js";

const MAX_CAUSES = 3;

function rootOf(node: Expression): Expression {
  return node.kind === "get-attribute" || node.kind === "index" ? rootOf(node.target) : node;
}

/** The whole references in a part of an expression. A loop's own names stand for its collection. */
function referencesAt(whole: Expression, range: Range): Set<Expression> {
  let blamed: [Expression, Binding | undefined] = [whole, undefined];
  walkExpression(whole, (node, bindings) => {
    if (isWithinRange(range, node)) blamed = [node, bindings];
  });
  const references = new Set<Expression>();
  const roots = new Set<Expression>();
  const enter = (node: Expression, bindings: Binding | undefined): void => {
    const root = rootOf(node);
    if (root.kind !== "variable" || roots.has(root)) return;
    roots.add(root);
    const bound = findBinding(root.name, bindings);
    if (!bound) references.add(node);
    else if (bound.collection) walkExpression(bound.collection, enter, bound.outer);
  };
  walkExpression(blamed[0], enter, blamed[1]);
  return references;
}

/** Where the values are written that an error is about. `range` is its place, in or about the lead's expression. */
export function causesOf({ expression, scope }: Lead, range: Range): Related[] {
  const causes: Related[] = [];
  for (const reference of [...referencesAt(expression, range)].slice(0, 5 * MAX_CAUSES)) {
    const written = follow({ expression: reference, scope }).ranges.at(-1);
    const shown = [expression, range, ...causes.map((cause) => cause.range)];
    if (!written || shown.some((other) => isWithinRange(written, other))) continue;
    const name = reference.source.confidential ? undefined : /^[\w.-]{1,80}/.exec(textOf(reference))?.[0];
    causes.push({ message: `${name ?? "The value"} comes from here`, range: written });
  }
  return causes.slice(0, MAX_CAUSES);
}
