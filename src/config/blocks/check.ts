import type { Block } from "../../hcl/syntax.js";
import { type Declaration, Decoder, type DecoderSchema } from "../decoder.js";
import { type Condition, decodeCondition } from "./condition.js";
import { decodeResource, type Resource } from "./resource.js";

/** A `check` block. */
export interface Check extends Declaration {
  readonly name: string;
  /** Its own data source, which is also among the module's resources. */
  readonly data: Resource | undefined;
  readonly asserts: readonly Condition[];
}

const SCHEMA: DecoderSchema = { blocks: { data: ["type", "name"], assert: [] } };

export function decodeCheck(block: Block, decoder: Decoder): Check {
  const content = decoder.read(block.body, SCHEMA);
  const dataBlock = decoder.single(content, "data");
  const data = dataBlock && decodeResource(dataBlock, decoder);
  for (const range of [data?.count?.nameRange, data?.forEach?.nameRange, data?.lifecycle?.range]) {
    if (range)
      decoder.report("invalid-check", range, 'A data block in a check can have no "count", "for_each" or "lifecycle".');
  }
  let faults = 0;
  const counting = new Decoder(decoder.engine, (...problem) => {
    faults++;
    decoder.report(...problem);
  });
  const asserts = content.blocksOf("assert").flatMap((inner) => {
    const before = faults;
    const condition = decodeCondition(inner, counting);
    return condition && faults === before ? [condition] : [];
  });
  if (asserts.length === 0 && !block.body.truncated) {
    decoder.report("invalid-check", block.header, 'A check needs at least one valid "assert" block.');
  }
  return { name: decoder.name(block), data, asserts, block, range: block.header };
}
