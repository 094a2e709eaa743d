import type { Block } from "../../hcl/syntax.js";
import type { BlockSchema, Declaration, Decoder } from "../decoder.js";
import { type Condition, decodeConditions } from "./condition.js";
import { decodeResource, type ResourceBlock } from "./resource.js";

/** A `check` block. */
export interface Check extends Declaration {
  readonly name: string;
  /** Its own data source, which is also among the module's resources. */
  readonly data: ResourceBlock | undefined;
  readonly asserts: readonly Condition[];
}

const SCHEMA: BlockSchema = { blocks: { data: ["type", "name"], assert: [] } };

export function decodeCheck(block: Block, decoder: Decoder): Check {
  const content = decoder.read(block.body, SCHEMA);
  const dataBlock = decoder.single(content, "data");
  const data = dataBlock && decodeResource(dataBlock, decoder);
  for (const range of [data?.count?.nameRange, data?.forEach?.nameRange, data?.lifecycle?.range]) {
    if (range)
      decoder.report("invalid-check", range, 'A data block in a check can have no "count", "for_each" or "lifecycle".');
  }
  let usable = 0;
  const asserts = decodeConditions(content, "assert", decoder, (_, references) => {
    if (references.length > 0) usable++;
  });
  if (usable === 0 && !block.body.truncated) {
    decoder.report("invalid-check", block.header, 'A check needs at least one valid "assert" block.');
  }
  return { name: decoder.name(block), data, asserts, block, range: block.header };
}
