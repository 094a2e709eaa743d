import type { Block, Body } from "../../hcl/syntax.js";
import type { BlockSchema, Declaration, Decoder } from "../decoder.js";
import { checkRepetition, type Repetition } from "./meta-arguments.js";
import { decodeProviderUse, type UsesProvider } from "./provider-reference.js";

/** Terraform's `action` block. */
export interface Action extends Declaration, Repetition, UsesProvider {
  readonly type: string;
  readonly name: string;
  /** `action.aws_lambda_invoke.notify` */
  readonly address: string;
  /** The body of its `config` block, which goes to the provider. */
  readonly body: Body | undefined;
}

const SCHEMA: BlockSchema = { attributes: ["count", "for_each", "provider"], blocks: { config: [] } };

export function decodeAction(block: Block, decoder: Decoder): Action {
  const type = decoder.name(block, 0);
  const name = decoder.name(block, 1);
  const content = decoder.read(block.body, SCHEMA);
  const action: Action = {
    type,
    name,
    address: `action.${type}.${name}`,
    ...decodeProviderUse(content, type, decoder),
    count: content.get("count"),
    forEach: content.get("for_each"),
    enabled: undefined,
    body: decoder.single(content, "config")?.body,
    block,
    range: block.header,
  };
  checkRepetition(action, decoder);
  return action;
}
