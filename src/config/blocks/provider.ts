import { formatLocalProvider, type LocalProviderAddress } from "../../addresses/provider.js";
import { otherEngineAdvice } from "../../engines/engines.js";
import type { Content } from "../../hcl/schema.js";
import type { Attribute, Block, Body } from "../../hcl/syntax.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { ownBody } from "./meta-arguments.js";
import { checkLocalName } from "./provider-reference.js";
import { decodeProviderConstraints, type ProviderConstraints } from "./version-constraint.js";

/** A `provider` block. */
export interface ProviderBlock extends Declaration, LocalProviderAddress {
  /** `aws` or `aws.west` */
  readonly address: string;
  readonly version: ProviderConstraints | undefined;
  /** OpenTofu's `for_each`. */
  readonly forEach: Attribute | undefined;
  /** The provider's own settings. */
  readonly body: Body;
  readonly isOverridden?: boolean;
}

const SCHEMA: DecoderSchema = {
  attributes: ["alias", "version", "for_each", "count", "depends_on", "source"],
  blocks: { _: [], lifecycle: [], locals: [] },
  open: true,
};

export function decodeProvider(block: Block, decoder: Decoder): ProviderBlock | undefined {
  const name = block.labels[0] ?? "";
  if (!checkLocalName(name, block.header, decoder)) return undefined;
  const content = decoder.read(block.body, SCHEMA);
  decoder.reserved(content, "count", "depends_on", "source", "lifecycle", "locals");

  const alias = decodeAlias(content, decoder);

  const version = content.get("version");
  if (version) {
    const detail = 'Move this constraint to the provider\'s entry in "required_providers".';
    decoder.report("deprecated-provider-version", version.expression, detail);
  }
  const forEach = content.get("for_each");
  if (forEach && !decoder.has("provider-instances")) {
    decoder.report(
      "reserved-name",
      forEach.nameRange,
      `A provider block cannot have "for_each". ${otherEngineAdvice(decoder.engine)}`,
    );
  }
  if (forEach) decoder.note("provider-instances", forEach.nameRange);
  const body = ownBody(content, decoder);
  if (content.get("alias") && alias === undefined) return undefined;
  return {
    name,
    alias,
    address: formatLocalProvider({ name, alias }),
    version: version && decodeProviderConstraints(decoder.constant(version.expression), version.expression, decoder),
    forEach: decoder.has("provider-instances") ? forEach : undefined,
    body,
    block,
    range: block.header,
  };
}

export function decodeAlias(content: Content, decoder: Decoder): string | undefined {
  const attribute = content.get("alias");
  const forEach = content.get("for_each");
  const alias = decoder.string(attribute);
  if (attribute && alias !== undefined) decoder.checkName(alias, attribute.expression);
  if (forEach && !attribute && decoder.has("provider-instances")) {
    decoder.report(
      "invalid-provider-instances",
      forEach.expression,
      'Only a block with an "alias" can have "for_each".',
    );
  }
  return alias;
}

/** A block with no settings only stands in for a passed configuration. The engines see none in an overridden block. */
export function isEmptyProviderBlock({ body, version, isOverridden }: ProviderBlock): boolean {
  return !version && (isOverridden || (body.attributes.length === 0 && body.blocks.length === 0));
}
