import { parseTarget, type Target } from "../../addresses/target.js";
import type { TargetWords } from "../../engines/engine.js";
import type { Reference } from "../../hcl/references.js";
import type { Block, Expression } from "../../hcl/syntax.js";
import { Problem } from "../../util/problem.js";
import type { BlockSchema, Declaration, Decoder } from "../decoder.js";
import { decodeStaticReference } from "./meta-arguments.js";

/** A `moved` block. */
export interface Moved extends Declaration {
  readonly from: Target;
  readonly to: Target;
}

const SCHEMA: BlockSchema = { attributes: ["from", "to"], required: ["from", "to"] };

export function decodeTarget(
  expression: Expression | undefined,
  words: TargetWords,
  decoder: Decoder,
): Target | undefined {
  const reference = expression && decodeStaticReference(expression, decoder);
  return reference && targetOf(reference, words, decoder);
}

export function targetOf(reference: Reference, words: TargetWords, decoder: Decoder): Target | undefined {
  if (reference.root === "resource" && words.prefixes.includes(reference.root))
    decoder.note("resource-prefix", reference);
  const target = parseTarget(reference, words);
  if (!(target instanceof Problem)) return target;
  decoder.report("invalid-address", reference, target.message);
  return undefined;
}

export function decodeMoved(block: Block, decoder: Decoder): Moved | undefined {
  const { engine } = decoder;
  const content = decoder.read(block.body, SCHEMA);
  const from = decodeTarget(content.get("from")?.expression, engine.targetWords, decoder);
  const to = decodeTarget(content.get("to")?.expression, engine.targetWords, decoder);
  const refuse = (detail: string): void => decoder.report("invalid-moved", block.header, detail);
  if (!from || !to) {
    if (engine.pointsAt === "first" && !block.body.truncated)
      refuse('Both "from" and "to" must be the address of a resource or a module.');
    return undefined;
  }
  if (!from.resource !== !to.resource) refuse('"from" and "to" must both be resources, or both be modules.');
  if (engine.strictEphemeral && [from, to].some(({ resource }) => resource?.mode === "ephemeral")) {
    refuse("An ephemeral resource has no state to move.");
  }
  return { from, to, block, range: block.header };
}
