import { formatLocalProvider } from "../../addresses/provider.js";
import { otherEngineAdvice } from "../../engines/engines.js";
import type { Reference } from "../../hcl/references.js";
import type { Content } from "../../hcl/schema.js";
import type { Attribute, Block, Body } from "../../hcl/syntax.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { isComputed } from "../decoder.js";
import { checkRepetition, decodeDependsOn, ownBody, type Repetition } from "./meta-arguments.js";
import { decodeProviderReference, type ProviderReference } from "./provider-reference.js";

/** One item of a `providers` map: `inChild = inParent`. */
export interface PassedProvider {
  readonly inChild: ProviderReference;
  readonly inParent: ProviderReference;
}

/** A `module` block. Its source and version may depend on its callers, so their values are found on Config. */
export interface ModuleCall extends Declaration, Repetition {
  readonly name: string;
  readonly source: Attribute | undefined;
  readonly version: Attribute | undefined;
  readonly providers: readonly PassedProvider[];
  readonly dependsOn: readonly Reference[];
  /** The values for the child's variables. */
  readonly body: Body;
  /** If an override file changes the call, its `body` before that. */
  readonly originalBody?: Body | undefined;
}

export const MODULE_CALL_SCHEMA: DecoderSchema = {
  place: "module",
  attributes: ["source", "version", "count", "for_each", "depends_on", "providers", "ignore_nested_deprecations"],
  blocks: { _: [], lifecycle: [], locals: [], provider: ["type"] },
  open: true,
};
const SCHEMA_WITH_SOURCE: DecoderSchema = { ...MODULE_CALL_SCHEMA, required: ["source"] };
const LIFECYCLE_SCHEMA: DecoderSchema = { attributes: ["enabled"] };

export function decodeModuleCall(block: Block, decoder: Decoder): ModuleCall {
  const content = decoder.read(block.body, decoder.inOverrideFile ? MODULE_CALL_SCHEMA : SCHEMA_WITH_SOURCE);
  decoder.reserved(content, "locals", "provider");
  decoder.bool(content.get("ignore_nested_deprecations"));
  const call: ModuleCall = {
    name: decoder.name(block),
    source: content.get("source"),
    version: content.get("version"),
    count: content.get("count"),
    forEach: content.get("for_each"),
    enabled: decodeEnabled(content, decoder),
    providers: decodePassedProviders(content.get("providers"), decoder),
    dependsOn: decodeDependsOn(content, decoder),
    body: ownBody(content, decoder),
    block,
    range: block.header,
  };
  checkRepetition(call, decoder);
  noteComputedSource(call, decoder);
  return call;
}

function noteComputedSource({ source, version }: ModuleCall, decoder: Decoder): void {
  for (const expression of [source?.expression, version?.expression]) {
    if (expression && isComputed(expression)) decoder.note("computed-source", expression);
  }
}

function decodeEnabled(content: Content, decoder: Decoder): Attribute | undefined {
  if (decoder.has("enabled")) {
    const lifecycle = decoder.single(content, "lifecycle");
    if (lifecycle) decoder.note("enabled", lifecycle.typeRange);
    return lifecycle && decoder.read(lifecycle.body, LIFECYCLE_SCHEMA).get("enabled");
  }
  for (const block of content.blocksOf("lifecycle")) {
    const advice = block.body.attributes.some(({ name }) => name === "enabled")
      ? otherEngineAdvice(decoder.engine)
      : "Remove it.";
    decoder.report("reserved-name", block.typeRange, `A module block cannot have a "lifecycle" block. ${advice}`);
  }
  return undefined;
}

export function decodePassedProviders(attribute: Attribute | undefined, decoder: Decoder): PassedProvider[] {
  if (!attribute) return [];
  const passed = new Map<string, PassedProvider>();
  for (const { key, value } of decoder.map(attribute)) {
    const inChild = decodeProviderReference(key, decoder);
    const inParent = decodeProviderReference(value, decoder);
    if (!inChild || !inParent) continue;
    if (inChild.instanceKey)
      decoder.report(
        "invalid-provider-instances",
        inChild.range,
        "The key goes on the right, after the caller's name for the provider.",
      );
    const address = formatLocalProvider(inChild);
    const first = passed.get(address);
    if (first) {
      const related = [{ message: "It is first passed here", range: first.inChild.range }];
      decoder.report("duplicate-declaration", inChild.range, `Pass ${address} only once.`, related);
    } else {
      passed.set(address, { inChild, inParent });
    }
  }
  return [...passed.values()];
}
