import type { Block } from "../../hcl/syntax.js";
import type { BlockSchema, Declaration, Decoder } from "../decoder.js";

/** OpenTofu's `encryption` block. */
export interface Encryption extends Declaration {}

const SCHEMA: BlockSchema = {
  blocks: {
    key_provider: ["type", "name"],
    method: ["type", "name"],
    state: [],
    plan: [],
    remote_state_data_sources: [],
  },
};

export function decodeEncryption(block: Block, decoder: Decoder): Encryption {
  decoder.read(block.body, SCHEMA);
  return { block, range: block.header };
}
