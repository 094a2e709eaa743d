import type { Expression } from "./syntax.js";

const NONE: readonly Expression[] = [];

/** The expressions written directly inside `node`, in source order. A JSON string has none. */
export function childrenOf(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case "template":
      return node.parts;
    case "template-if":
      return [node.condition, ...node.whenTrue, ...node.whenFalse];
    case "template-for":
      return [node.collection, ...node.parts];
    case "tuple":
      return node.items;
    case "object": {
      const children: Expression[] = [];
      for (const { key, value } of node.items) children.push(key, value);
      return children;
    }
    case "get-attribute":
      return [node.target];
    case "index":
      return [node.target, node.key];
    case "splat":
      return [node.target, node.each];
    case "call":
      return node.arguments;
    case "unary":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "conditional":
      return [node.condition, node.whenTrue, node.whenFalse];
    case "for":
      return [node.collection, node.key, node.value, node.condition].filter((part) => part !== undefined);
    case "parentheses":
      return [node.inner];
    default:
      return NONE;
  }
}
