import type { LocalProviderAddress } from "../../addresses/provider.js";
import { impliedProvider, type Provider, parseProviderSource } from "../../addresses/provider.js";
import type { Range } from "../../diagnostics/source.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { readAttributes } from "../../hcl/schema.js";
import type { Attribute, Block, Expression } from "../../hcl/syntax.js";
import { didYouMean, listOf, Problem } from "../../util/wording.js";
import type { Declaration, Decoder } from "../decoder.js";
import { decodeStaticReference } from "./meta-arguments.js";
import { checkLocalName } from "./provider-reference.js";
import { decodeProviderConstraints, type ProviderConstraints } from "./version-constraint.js";

/** One entry of `required_providers`. */
export interface RequiredProvider {
  /** The local name. */
  readonly name: string;
  /** The `source` as written, if there is one. */
  readonly source: string | undefined;
  readonly provider: Provider;
  readonly version: ProviderConstraints | undefined;
  /** `configuration_aliases`: the configurations that a caller must pass. */
  readonly aliases: readonly LocalProviderAddress[];
  readonly attribute: Attribute;
  /** The local name in the entry. */
  readonly range: Range;
}

/** A `required_providers` block. */
export interface RequiredProvidersBlock extends Declaration {
  readonly entries: readonly RequiredProvider[];
}

const KEYS = ["source", "version", "configuration_aliases"];

export function decodeRequiredProviders(block: Block, decoder: Decoder): RequiredProvidersBlock {
  const entries = readAttributes(block.body, decoder.report).flatMap(
    (attribute) => decodeEntry(attribute, decoder) ?? [],
  );
  return { entries, block, range: block.header };
}

/** `name = { source, version, configuration_aliases }`, or the old `name = "constraint"` */
function decodeEntry(attribute: Attribute, decoder: Decoder): RequiredProvider | undefined {
  const { name, expression, nameRange: range } = attribute;
  if (!checkLocalName(name, expression, decoder)) return undefined;
  let provider = impliedProvider(name, decoder.engine.name);
  let source: string | undefined;
  let version: ProviderConstraints | undefined;
  const aliases: LocalProviderAddress[] = [];
  const refuse = (place: Range, detail: string): void => decoder.report("invalid-required-provider", place, detail);

  if (expression.kind !== "object") {
    const value = evaluate(expression);
    if (["string", "number", "bool"].includes(value.kind))
      version = decodeProviderConstraints(value, expression, decoder);
    else
      refuse(expression, 'Write the entry out as an object, such as { source = "hashicorp/aws", version = "~> 6.0" }.');
    return { name, source, provider, version, aliases, attribute, range };
  }
  for (const item of expression.items) {
    const key = decoder.constant(item.key);
    const keyName = key.kind === "string" ? key.value : "";
    if (keyName === "configuration_aliases") {
      aliases.push(...decodeAliases(decoder.list({ name: keyName, expression: item.value }), name, decoder));
    } else if (KEYS.includes(keyName)) {
      const value = evaluate(item.value);
      if (value.kind !== "string") {
        refuse(
          item.value,
          `Set "${keyName}" to a constant string. Variables, locals and functions are not allowed here.`,
        );
      } else if (keyName === "version") {
        version = decodeProviderConstraints(value, item.value, decoder);
      } else {
        source = value.value;
        const parsed = parseProviderSource(source, decoder.engine.name);
        if (parsed instanceof Problem) decoder.report("invalid-provider-source", item.value, parsed.message);
        else provider = parsed;
        if (provider.namespace.includes("_")) decoder.note("namespace-underscore", item.value);
      }
    } else if (key.kind !== "unknown") {
      refuse(
        item.key,
        `An entry may hold only ${listOf(KEYS, "and")}.${didYouMean(keyName, KEYS) || " The provider's settings go in a provider block."}`,
      );
    }
  }
  return { name, source, provider, version, aliases, attribute, range };
}

function decodeAliases(items: readonly Expression[], name: string, decoder: Decoder): LocalProviderAddress[] {
  return items.flatMap((item) => {
    const reference = decodeStaticReference(item, decoder);
    if (!reference) return [];
    const [step] = reference.steps;
    if (reference.root === name && step?.kind !== "index") return [{ name, alias: step?.name }];
    decoder.report("invalid-required-provider", item, `Write each alias as ${name}.NAME.`);
    return [];
  });
}
