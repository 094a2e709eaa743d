import type { Attribute, Block, Expression } from "../syntax.js";
import { peekBlock, peekExpression } from "./nodes.js";

/** Syntax trees for one job that looks at them several times. Each is built once, and goes when the job does. */
export class Peeks {
  private readonly expressions = new Map<Attribute, Expression>();
  private readonly blocks = new Map<Block, Block>();

  expression(attribute: Attribute): Expression {
    let expression = this.expressions.get(attribute);
    if (!expression) {
      expression = peekExpression(attribute);
      this.expressions.set(attribute, expression);
    }
    return expression;
  }

  block(block: Block): Block {
    let peeked = this.blocks.get(block);
    if (!peeked) {
      peeked = peekBlock(block);
      this.blocks.set(block, peeked);
    }
    return peeked;
  }
}
