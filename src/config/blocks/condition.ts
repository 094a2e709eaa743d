import { compact } from "../../hcl/compact.js";
import { peekExpression } from "../../hcl/native/nodes.js";
import { type Reference, referencesIn } from "../../hcl/references.js";
import type { Content } from "../../hcl/schema.js";
import type { Attribute, Block } from "../../hcl/syntax.js";
import { quote } from "../../util/wording.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";

/** A `validation`, `precondition`, `postcondition` or `assert` block. */
export interface Condition extends Declaration {
  readonly condition: Attribute;
  readonly errorMessage: Attribute;
}

const SCHEMA: DecoderSchema = { attributes: ["condition", "error_message"], required: ["condition", "error_message"] };

/** Sees what a condition refers to, for rules that depend on the block around it. */
type ConditionCheck = (condition: Condition, references: readonly Reference[]) => void;

export function decodeConditions(
  content: Content,
  type: string,
  decoder: Decoder,
  check?: ConditionCheck,
): readonly Condition[] {
  const conditions: Condition[] = [];
  for (const block of content.blocks) {
    const condition = block.type === type ? decodeCondition(block, decoder, check) : undefined;
    if (condition) conditions.push(condition);
  }
  return compact(conditions);
}

export function decodeCondition(block: Block, decoder: Decoder, check?: ConditionCheck): Condition | undefined {
  if (decoder.inOverrideFile) {
    decoder.report(
      "invalid-override",
      block.header,
      `A ${quote(block.type)} block cannot be overridden. Put it in the original block.`,
    );
    return undefined;
  }
  const content = decoder.read(block.body, SCHEMA);
  const condition = content.get("condition");
  const errorMessage = content.get("error_message");
  const references = condition ? referencesIn(peekExpression(condition)) : [];
  if (condition && references.length === 0) {
    decoder.report(
      "constant-condition",
      condition.expression,
      "This condition refers to nothing, so it checks nothing.",
    );
  }
  if (!condition || !errorMessage) return undefined;
  const result = { condition, errorMessage, block, range: block.header };
  check?.(result, references);
  return result;
}
