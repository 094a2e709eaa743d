import { memoize } from "../../util/memoize.js";
import { peekBlock, peekExpression } from "./nodes.js";

/**
 * Syntax trees for one job that looks at them several times. Each is built once, and goes when the job does. If
 * attributes kept them, checking 10,000 folders would take twice the memory.
 */
export class Peeks {
  readonly expression = memoize(peekExpression);
  readonly block = memoize(peekBlock);
}
