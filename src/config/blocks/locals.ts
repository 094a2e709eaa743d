import type { Range } from "../../diagnostics/source.js";
import { readAttributes } from "../../hcl/schema.js";
import type { Attribute, Block } from "../../hcl/syntax.js";
import type { Decoder } from "../decoder.js";

/** One value of a `locals` block. */
export interface Local {
  readonly name: string;
  readonly attribute: Attribute;
  /** The name in the block. */
  readonly range: Range;
}

export function decodeLocals(block: Block, decoder: Decoder): Local[] {
  return readAttributes(block.body, decoder.report).map((attribute) => {
    const { name, nameRange: range } = attribute;
    decoder.checkName(name, range);
    return { name, attribute, range };
  });
}
