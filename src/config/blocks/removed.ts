import type { Target } from "../../addresses/target.js";
import { NO_SPECIAL_WORDS } from "../../engines/engine.js";
import type { Content } from "../../hcl/schema.js";
import type { Block } from "../../hcl/syntax.js";
import type { BlockSchema, Declaration, Decoder } from "../decoder.js";
import { decodeTarget } from "./moved.js";
import { decodeProvisioners, type Provisioner } from "./provisioner.js";

/** A `removed` block. */
export interface Removed extends Declaration {
  readonly from: Target;
  /** `lifecycle { destroy = … }`. The default is true in Terraform and false in OpenTofu. */
  readonly destroy: boolean | undefined;
  readonly provisioners: readonly Provisioner[];
  readonly connection: Block | undefined;
}

const SCHEMA: BlockSchema = {
  place: "removed",
  attributes: ["from"],
  required: ["from"],
  blocks: { lifecycle: [], provisioner: ["type"], connection: [] },
};
const LIFECYCLE_SCHEMA: BlockSchema = { attributes: ["destroy"] };

export function decodeRemoved(block: Block, decoder: Decoder): Removed | undefined {
  const content = decoder.read(block.body, SCHEMA);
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
