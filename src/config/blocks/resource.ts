import { formatResourceAddress, type ResourceAddress } from "../../addresses/target.js";
import type { Reference } from "../../hcl/references.js";
import type { Block, Body } from "../../hcl/syntax.js";
import { quote } from "../../util/wording.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { decodeLifecycle, type Lifecycle } from "./lifecycle.js";
import { checkRepetition, decodeDependsOn, ownBody, type Repetition } from "./meta-arguments.js";
import { decodeProviderUse, type UsesProvider } from "./provider-reference.js";
import { checkDestroyTimeReferences, decodeProvisioners, type Provisioner } from "./provisioner.js";

/** A `resource`, `data` or `ephemeral` block. */
export interface Resource extends Declaration, ResourceAddress, Repetition, UsesProvider {
  /** `aws_vpc.main`, `data.aws_ami.base` */
  readonly address: string;
  readonly dependsOn: readonly Reference[];
  readonly lifecycle: Lifecycle | undefined;
  readonly provisioners: readonly Provisioner[];
  readonly connection: Block | undefined;
  /** The arguments and blocks that go to the provider. */
  readonly body: Body;
}

const attributes = ["count", "for_each", "provider", "depends_on"];
const blocks = { _: [], lifecycle: [], locals: [] };
const PLAIN_SCHEMA: DecoderSchema = { attributes, blocks, open: true };
const PROVISIONED_SCHEMA: DecoderSchema = {
  attributes,
  blocks: { ...blocks, connection: [], provisioner: ["type"] },
  open: true,
};

export function decodeResource(block: Block, decoder: Decoder): Resource {
  const mode = block.type === "data" || block.type === "ephemeral" ? block.type : "managed";
  const type = decoder.name(block, 0);
  const name = decoder.name(block, 1);
  const address = formatResourceAddress({ mode, type, name });
  const knowsProvisioners = mode === "managed" || (mode === "ephemeral" && decoder.engine.strictEphemeral);
  const schema = knowsProvisioners ? PROVISIONED_SCHEMA : PLAIN_SCHEMA;
  const content = decoder.read(block.body, schema);
  decoder.reserved(content, "locals");
  const lifecycleBlock = decoder.single(content, "lifecycle");
  const lifecycle = lifecycleBlock && decodeLifecycle(lifecycleBlock, mode, address, decoder);
  if (mode === "ephemeral") {
    for (const inner of content.blocks.filter((other) => other.type === "connection" || other.type === "provisioner")) {
      decoder.report(
        "unsupported-block",
        inner.header,
        `An ephemeral resource cannot have a ${quote(inner.type)} block.`,
      );
    }
  }
  const { providerReference, providerName, provider } = decodeProviderUse(content, type, decoder);
  const resource: Resource = {
    mode,
    type,
    name,
    address,
    providerReference,
    providerName,
    provider,
    count: content.get("count"),
    forEach: content.get("for_each"),
    enabled: lifecycle?.enabled,
    dependsOn: decodeDependsOn(content, decoder),
    lifecycle,
    provisioners: decodeProvisioners(content, decoder),
    connection: decoder.single(content, "connection"),
    body: ownBody(content, decoder),
    block,
    range: block.header,
  };
  checkRepetition(resource, decoder);
  if (resource.connection && resource.provisioners.some(({ when }) => when === "destroy")) {
    checkDestroyTimeReferences(resource.connection.body, decoder);
  }
  return resource;
}
