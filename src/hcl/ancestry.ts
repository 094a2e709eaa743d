import type { Expression } from "./syntax.js";
import { type Binding, walkExpression } from "./walk.js";

/** A node of an expression, and the way from it to the top. */
export interface Placed {
  readonly node: Expression;
  readonly parent: Placed | undefined;
  readonly bindings: Binding | undefined;
}

/** Each variable and each call in some expressions, by the offset of its name. */
export function placeNames(expressions: readonly Expression[], outer: Binding | undefined): Map<number, Placed> {
  const names = new Map<number, Placed>();
  let current: Placed | undefined;
  const enter = (node: Expression, bindings: Binding | undefined): void => {
    current = { node, parent: current, bindings };
    if (node.kind === "variable" || node.kind === "call") names.set(node.start, current);
  };
  const exit = (): void => {
    current = current?.parent;
  };
  for (const expression of expressions) walkExpression(expression, { enter, exit }, outer);
  return names;
}
