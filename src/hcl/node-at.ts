import type { Range } from "../diagnostics/source.js";
import { bindIterator } from "./dynamic.js";
import type { Attribute, Block, Body, Expression } from "./syntax.js";
import { type Binding, walkExpression } from "./walk.js";

/** What stands at one offset of a file. */
export interface NodeAt {
  /** The innermost node: the last of `expressions`, or else `attribute`, or else the last of `blocks`. */
  readonly node: Expression | Attribute | Block;
  /** The blocks around the offset, outermost first. JSON has none: there, blocks are objects in `expressions`. */
  readonly blocks: readonly Block[];
  readonly attribute: Attribute | undefined;
  /** The expressions around the offset, outermost first. */
  readonly expressions: readonly Expression[];
  /** The innermost name that a `for` or a `dynamic` block binds there. */
  readonly bindings: Binding | undefined;
}

/** Finds the nodes at an offset, as for an editor's cursor: the end of a node counts as inside it. */
export function nodeAt(body: Body, offset: number): NodeAt | undefined {
  const holds = ({ start, end }: Range): boolean => start <= offset && offset <= end;
  const blocks: Block[] = [];
  let inner = body;
  for (let block = inner.blocks.find(holds); block; block = inner.blocks.find(holds)) {
    blocks.push(block);
    inner = block.body;
  }
  const attribute = inner.attributes.find(holds);
  let bindings: Binding | undefined;
  for (const block of blocks) {
    const isItsCollection = block.body === inner && attribute?.name === "for_each";
    if (block.type === "dynamic" && !isItsCollection) bindings = bindIterator(block, bindings);
  }

  const expressions: Expression[] = [];
  let depth = 0;
  const enter = (node: Expression, bound: Binding | undefined): boolean => {
    depth++;
    if (!holds(node)) return false;
    // Between two nodes that touch, the later one wins.
    expressions.length = depth - 1;
    expressions.push(node);
    bindings = bound;
    return true;
  };
  const outermost = attribute?.expression ?? inner.errors?.find(holds);
  if (outermost) walkExpression(outermost, { enter, exit: () => depth-- }, bindings);
  const node = expressions.at(-1) ?? attribute ?? blocks.at(-1);
  return node && { node, blocks, attribute, expressions, bindings };
}

/** A node of an expression, and the way from it to the top. */
export interface PlacedNode {
  readonly node: Expression;
  readonly parent: PlacedNode | undefined;
  readonly bindings: Binding | undefined;
}

/** Each variable and each call in some expressions, by the offset of its name. */
export function placeNames(expressions: readonly Expression[], outer: Binding | undefined): Map<number, PlacedNode> {
  const names = new Map<number, PlacedNode>();
  let current: PlacedNode | undefined;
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
