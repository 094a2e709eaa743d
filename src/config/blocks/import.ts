import type { ResourceAddress, Target } from "../../addresses/target.js";
import { type Range, span } from "../../diagnostics/source.js";
import { jsonExpression } from "../../hcl/json/string.js";
import { type Reference, type Step, stepOf } from "../../hcl/references.js";
import type { Attribute, Block, Expression } from "../../hcl/syntax.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { isComputed } from "../decoder.js";
import { decodeStaticReference } from "./meta-arguments.js";
import { decodeProviderUse, type UsesProvider } from "./provider-reference.js";
import { targetOf } from "./refactoring.js";

/** An `import` block. */
export interface Import extends Declaration, UsesProvider {
  /** The target, without any keys that are computed. */
  readonly to: Target & { readonly resource: ResourceAddress };
  readonly toRange: Range;
  /** @internal The target as it is written, with its keys. */
  readonly toExpression: Expression;
  readonly hasComputedKeys: boolean;
  readonly id: Attribute | undefined;
  readonly identity: Attribute | undefined;
  readonly forEach: Attribute | undefined;
}

const SCHEMA: DecoderSchema = {
  place: "import",
  attributes: ["to", "id", "identity", "for_each", "provider"],
  required: ["to"],
};

export function decodeImport(block: Block, decoder: Decoder): Import | undefined {
  const content = decoder.read(block.body, SCHEMA);
  const id = content.get("id");
  const identity = content.get("identity");
  if (id && identity) decoder.report("invalid-import", block.header, 'Set "id" or "identity", not both.');
  if (!id && !identity && !block.body.truncated)
    decoder.report("missing-argument", block.header, 'This block needs "id" or "identity".');
  if (identity && !id)
    decoder.unless("import-identity").report("missing-argument", block.header, 'This block needs "id".');
  if (id && isComputed(id.expression)) decoder.note("computed-import-id", id.expression);

  const written = content.get("to")?.expression;
  const address = written && jsonExpression(written, decoder.report);
  const { reference, hasComputedKeys } = decodeAddress(address, decoder);
  const to = reference && targetOf(reference, decoder.engine.targetWords, decoder);
  const use = decodeProviderUse(content, to?.resource?.type ?? "", decoder);
  if (!address || !to) return undefined;
  if (hasComputedKeys) decoder.note("computed-import-key", address);
  const { modules, resource } = to;
  if (!resource || (resource.mode !== "managed" && decoder.engine.importsOnlyManagedResources)) {
    decoder.report("invalid-address", address, "Only a managed resource can be imported.");
    return undefined;
  }
  if (use.providerReference && modules.length > 0) {
    const detail =
      'A resource in another module gets its provider there. Remove this, and use "providers" in the module block.';
    decoder.report("invalid-import", use.providerReference.range, detail);
  }
  return {
    to: { modules, resource },
    toRange: span(address),
    toExpression: address,
    hasComputedKeys,
    id,
    identity,
    forEach: content.get("for_each"),
    ...use,
    block,
    range: block.header,
  };
}

/** Reads an address whose keys may be computed. Those are left out of the reference. */
function decodeAddress(
  address: Expression | undefined,
  decoder: Decoder,
): { reference: Reference | undefined; hasComputedKeys: boolean } {
  const steps: Step[] = [];
  let hasComputedKeys = false;
  let node = address;
  for (; node?.kind === "get-attribute" || node?.kind === "index"; node = node.target) {
    const step = stepOf(node);
    if (step) steps.push(step);
    else hasComputedKeys = true;
  }
  const root = node && decodeStaticReference(node, decoder)?.root;
  if (!address || root === undefined) return { reference: undefined, hasComputedKeys };
  const { source, start, end } = address;
  return { reference: { root, steps: steps.reverse(), source, start, end }, hasComputedKeys };
}
