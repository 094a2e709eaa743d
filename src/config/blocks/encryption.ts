import type { Range } from "../../diagnostics/source.js";

import type { Attribute, Block } from "../../hcl/syntax.js";
import { declare } from "../declarations.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { overlay } from "../overlay.js";

/** What to encrypt, and how: a `state`, `plan`, `default` or `remote_state_data_source` block. */
export interface EncryptionTarget extends Declaration {
  readonly enforced: boolean;
  readonly method: Attribute | undefined;
  readonly fallback: EncryptionTarget | undefined;
}

/** OpenTofu's `encryption` block. */
export interface Encryption extends Declaration {
  /** By address: `key_provider.pbkdf2.main`, `method.aes_gcm.main` */
  readonly parts: ReadonlyMap<string, Block>;
  /** By name: `state`, `plan`, `default`, `remote_state_data_source.NAME` */
  readonly targets: ReadonlyMap<string, EncryptionTarget>;
}

const TYPE_AND_NAME = ["type", "name"];
const SCHEMA: DecoderSchema = {
  blocks: { key_provider: TYPE_AND_NAME, method: TYPE_AND_NAME, state: [], plan: [], remote_state_data_sources: [] },
};
const KEY_PROVIDER_SCHEMA: DecoderSchema = {
  place: "keyProvider",
  attributes: ["encrypted_metadata_alias"],
  open: true,
};
const REMOTE_SCHEMA: DecoderSchema = { blocks: { default: [], remote_state_data_source: ["name"] } };
const TARGET_SCHEMA: DecoderSchema = { attributes: ["method"], blocks: { fallback: [] } };
const ENFORCEABLE_SCHEMA: DecoderSchema = { ...TARGET_SCHEMA, attributes: ["method", "enforced"] };

export function decodeEncryption(block: Block, decoder: Decoder): Encryption {
  const content = decoder.read(block.body, SCHEMA);
  const remoteBlock = decoder.single(content, "remote_state_data_sources");
  const remote = remoteBlock && decoder.read(remoteBlock.body, REMOTE_SCHEMA);
  const seen = new Map<string, { readonly range: Range }>();
  const addressed = (inner: Block): [string, Block] => {
    const address = [inner.type, ...inner.labels].join(".");
    // OpenTofu blames the enclosing block for a repeat.
    declare(seen, address, { range: seen.has(address) ? block.header : inner.header }, "a block", decoder.report);
    return [address, inner];
  };
  for (const { body } of content.blocksOf("key_provider")) {
    decoder.string(decoder.read(body, KEY_PROVIDER_SCHEMA).get("encrypted_metadata_alias"));
  }
  const targets = [
    decoder.single(content, "state"),
    decoder.single(content, "plan"),
    remote && decoder.single(remote, "default"),
    ...(remote?.blocksOf("remote_state_data_source") ?? []),
  ].flatMap((inner) => (inner ? [addressed(inner)] : []));
  return {
    parts: new Map([...content.blocksOf("key_provider"), ...content.blocksOf("method")].map(addressed)),
    targets: new Map(targets.map(([name, inner]) => [name, decodeTarget(inner, decoder)])),
    block,
    range: block.header,
  };
}

function decodeTarget(block: Block, decoder: Decoder): EncryptionTarget {
  const content = decoder.read(
    block.body,
    block.type === "state" || block.type === "plan" ? ENFORCEABLE_SCHEMA : TARGET_SCHEMA,
  );
  const fallback = decoder.single(content, "fallback");
  return {
    enforced: decoder.bool(content.get("enforced")) ?? false,
    method: content.get("method"),
    fallback: fallback && decodeTarget(fallback, decoder),
    block,
    range: block.header,
  };
}

/** An override file replaces the parts and settings that it names, and keeps the rest. */
export function mergeEncryption(
  base: Encryption | undefined,
  override: Encryption | undefined,
): Encryption | undefined {
  if (!base || !override) return base ?? override;
  const targets = new Map(base.targets);
  for (const [name, above] of override.targets) {
    const below = targets.get(name) ?? above;
    targets.set(name, {
      ...above,
      enforced: above.enforced || below.enforced,
      method: above.method ?? below.method,
      fallback: above.fallback ?? below.fallback,
    });
  }
  const parts = new Map(base.parts);
  for (const [address, above] of override.parts) {
    const below = parts.get(address);
    parts.set(address, below ? overlay(below, above) : above);
  }
  return { ...base, parts, targets };
}
