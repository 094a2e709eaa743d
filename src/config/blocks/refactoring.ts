import { parseTarget, type Target } from "../../addresses/target.js";
import { NO_SPECIAL_WORDS, type TargetWords } from "../../engines/engine.js";
import type { Reference } from "../../hcl/references.js";
import type { Content } from "../../hcl/schema.js";
import type { Block, Expression } from "../../hcl/syntax.js";
import { Problem } from "../../util/wording.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { decodeStaticReference } from "./meta-arguments.js";
import { decodeProvisioners, type Provisioner } from "./provisioner.js";

/** A `moved` block. */
export interface Moved extends Declaration {
  readonly from: Target;
  readonly to: Target;
}

const MOVED_SCHEMA: DecoderSchema = { attributes: ["from", "to"], required: ["from", "to"] };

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
  const content = decoder.read(block.body, MOVED_SCHEMA);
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

/** A `removed` block. */
export interface Removed extends Declaration {
  readonly from: Target;
  /** `lifecycle { destroy = … }`. The default is true in Terraform and false in OpenTofu. */
  readonly destroy: boolean | undefined;
  readonly provisioners: readonly Provisioner[];
  readonly connection: Block | undefined;
}

const REMOVED_SCHEMA: DecoderSchema = {
  place: "removed",
  attributes: ["from"],
  required: ["from"],
  blocks: { lifecycle: [], provisioner: ["type"], connection: [] },
};
const LIFECYCLE_SCHEMA: DecoderSchema = { attributes: ["destroy"] };

export function decodeRemoved(block: Block, decoder: Decoder): Removed | undefined {
  const content = decoder.read(block.body, REMOVED_SCHEMA);
  const address = content.get("from")?.expression;
  const from = decodeTarget(address, NO_SPECIAL_WORDS, decoder);
  const destroy = decodeDestroy(content, decoder);
  const provisioners = decodeProvisioners(content, decoder);
  const connection = decoder.single(content, "connection");
  for (const { range } of provisioners.filter(({ when }) => when !== "destroy")) {
    decoder.report("invalid-removed", range, "A provisioner in a removed block needs when = destroy.");
  }
  if (!from) return undefined;

  if (from.resource?.key !== undefined || from.modules.some(({ key }) => key !== undefined)) {
    decoder.report("invalid-address", address, "A removed block names all instances at once. Leave out the keys.");
  } else if (from.resource && from.resource.mode !== "managed") {
    decoder.report(
      "invalid-address",
      address,
      "Only managed resources and modules need a removed block. Delete this one.",
    );
  } else if (decoder.engine.strictRemoved && destroy === undefined) {
    decoder.report(
      "unclear-removal",
      block.header,
      "Add lifecycle { destroy = true } or false, to say whether the object is destroyed or only forgotten.",
    );
  } else if (decoder.engine.strictRemoved && !destroy && provisioners.length > 0) {
    decoder.report(
      "unclear-removal",
      block.header,
      "With destroy = false nothing is destroyed, so these provisioners never run.",
    );
  }
  if (!from.resource) {
    for (const inner of content.blocks.filter(({ type }) => type !== "lifecycle")) {
      const blamed = decoder.engine.pointsAt === "first" ? block.header : inner.header;
      decoder.report(
        "invalid-removed",
        blamed,
        `A ${inner.type} block applies only to a removed resource, not to a module.`,
      );
    }
  }
  return { from, destroy, provisioners, connection, block, range: block.header };
}

function decodeDestroy(content: Content, decoder: Decoder): boolean | undefined {
  if (decoder.engine.strictRemoved) decoder.single(content, "lifecycle");
  return content
    .blocksOf("lifecycle")
    .map(({ body }) => decoder.bool(decoder.read(body, LIFECYCLE_SCHEMA).get("destroy")))
    .at(-1);
}
