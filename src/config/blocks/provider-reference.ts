import type { LocalProviderAddress } from "../../addresses/provider.js";
import { impliedProvider, type Provider, parseProviderName } from "../../addresses/provider.js";
import { providerPrefix } from "../../addresses/target.js";
import { type Range, span } from "../../diagnostics/source.js";
import { otherEngineAdvice } from "../../engines/engines.js";
import { jsonExpression } from "../../hcl/json/string.js";
import { asReference } from "../../hcl/references.js";
import type { Content } from "../../hcl/schema.js";
import type { Expression } from "../../hcl/syntax.js";
import { Problem, quote } from "../../util/wording.js";
import type { Decoder } from "../decoder.js";

/** `aws`, `aws.west` or, in OpenTofu, `aws.region[each.key]` */
export interface ProviderReference extends LocalProviderAddress {
  readonly instanceKey: Expression | undefined;
  readonly range: Range;
}

/** A local name must be a provider type in its normal form. */
export function checkLocalName(name: string, range: Range, decoder: Decoder): boolean {
  const normal = parseProviderName(name);
  if (normal === name) return true;
  const advice = normal instanceof Problem ? normal.message : `Write it as ${quote(normal)}.`;
  decoder.report("invalid-provider-name", range, `${quote(name)} cannot be the local name of a provider. ${advice}`);
  return false;
}

export function decodeProviderReference(
  written: Expression | undefined,
  decoder: Decoder,
): ProviderReference | undefined {
  if (!written) return undefined;
  const unquoted = decoder.unquoted(written);
  const expression = jsonExpression(unquoted, decoder.report);
  if (!expression) return undefined;
  const range = span(written);
  const indexed = expression.kind === "index" && expression.target.kind === "get-attribute" ? expression : undefined;
  const reference = asReference(indexed?.target ?? unquoted);
  const [step, extra] = reference?.steps ?? [];
  if (!reference || extra || step?.kind === "index") {
    const detail =
      "Write a provider's local name, with or without an alias, as in aws or aws.west. It cannot be computed.";
    decoder.report("invalid-provider-reference", range, detail);
    return undefined;
  }
  if (indexed && !decoder.has("provider-instances")) {
    decoder.report(
      "invalid-provider-reference",
      range,
      `A provider reference takes no key. ${otherEngineAdvice(decoder.engine)}`,
    );
    return { name: reference.root, alias: step?.name, instanceKey: undefined, range };
  }
  if (!checkLocalName(reference.root, range, decoder)) return undefined;
  return { name: reference.root, alias: step?.name, instanceKey: indexed?.key, range };
}

/** Which provider a resource, an action or an import uses. */
export interface UsesProvider {
  /** The `provider` argument, if there is one. */
  readonly providerReference: ProviderReference | undefined;
  /** The local name: from that argument, or else from the prefix of the type. */
  readonly providerName: string;
  /** In a File, the one that the name implies. In a Module, `required_providers` has had its say. */
  readonly provider: Provider;
}

export function decodeProviderUse(content: Content, type: string, decoder: Decoder): UsesProvider {
  const providerReference = decodeProviderReference(content.get("provider")?.expression, decoder);
  const provider = impliedProvider(providerReference?.name ?? providerPrefix(type), decoder.engine.name);
  return { providerReference, providerName: provider.type, provider };
}
