import { asKeyword } from "../../hcl/references.js";
import { type Content, readAttributes } from "../../hcl/schema.js";
import type { Block } from "../../hcl/syntax.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { isEngineOwnFile } from "../file-names.js";
import { decodeEncryption, type Encryption } from "./encryption.js";
import { checkLocalName } from "./provider-reference.js";
import { decodeRequiredProviders, type RequiredProvidersBlock } from "./required-providers.js";
import { decodeConstraints, type WrittenConstraints } from "./version-constraint.js";

/** A `backend` block. Its settings are in `block.body`. */
export interface Backend extends Declaration {
  readonly type: string;
}

/** A `provider_meta` block, under the local name of its provider. */
export interface ProviderMeta extends Declaration {
  readonly name: string;
}

/** A `terraform` block. */
export interface Settings extends Declaration {
  readonly requiredVersion: WrittenConstraints | undefined;
  readonly requiredProviders: readonly RequiredProvidersBlock[];
  readonly backends: readonly Backend[];
  readonly clouds: readonly Declaration[];
  readonly providerMetas: readonly ProviderMeta[];
  readonly encryptions: readonly Encryption[];
}

const SCHEMA: DecoderSchema = {
  place: "terraform",
  attributes: ["required_version", "experiments", "language"],
  blocks: { backend: ["type"], cloud: [], required_providers: [], provider_meta: ["provider"], encryption: [] },
};

export function decodeSettings(block: Block, decoder: Decoder): Settings {
  const content = decoder.read(block.body, SCHEMA);
  const version = content.get("required_version");
  checkLanguage(content, decoder.unless("foreign-settings"));
  const versionDecoder = isEngineOwnFile(block.source.filename, decoder.engine)
    ? decoder
    : decoder.unless("foreign-settings");
  return {
    requiredVersion:
      version && decodeConstraints(version, versionDecoder.constant(version.expression), "core", versionDecoder),
    requiredProviders: content.blocksOf("required_providers").map((inner) => decodeRequiredProviders(inner, decoder)),
    backends: content
      .blocksOf("backend")
      .map((inner) => ({ type: inner.labels[0] ?? "", block: inner, range: inner.header })),
    clouds: content.blocksOf("cloud").map((inner) => ({ block: inner, range: inner.header })),
    providerMetas: content.blocksOf("provider_meta").flatMap((inner) => decodeProviderMeta(inner, decoder) ?? []),
    encryptions: content.blocksOf("encryption").map((inner) => decodeEncryption(inner, decoder)),
    block,
    range: block.header,
  };
}

function checkLanguage(content: Content, decoder: Decoder): void {
  const edition = content.get("language")?.expression;
  if (edition && asKeyword(edition) !== "TF2021") {
    const detail = "The only edition of the language is TF2021, written without quotes. You can remove this argument.";
    decoder.report("invalid-language", edition, detail);
  }
  const experiments = content.get("experiments");
  if (experiments) {
    const detail = `Releases of ${decoder.engine.title} have no experiments, and those that have ended need no opt-in. Remove this argument.`;
    decoder.report("experiments-unavailable", experiments.nameRange, detail);
  }
}

function decodeProviderMeta(block: Block, decoder: Decoder): ProviderMeta | undefined {
  for (const attribute of readAttributes(block.body, decoder.report)) decoder.constant(attribute.expression);
  const name = block.labels[0] ?? "";
  return checkLocalName(name, block.header, decoder) ? { name, block, range: block.header } : undefined;
}
