import type { ResourceMode } from "../../addresses/target.js";
import type { Schema } from "../../hcl/schema.js";
import type { Budget } from "../../hcl/values/budget.js";
import { convert } from "../../hcl/values/convert.js";
import { loosely } from "../../hcl/values/loose.js";
import { ANY, type Type, typeFromJson } from "../../hcl/values/type.js";
import { markIf, UNKNOWN, unknownValue, type Value } from "../../hcl/values/value.js";
import { ownEntry } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import type {
  AttributeSchema,
  BlockSchema,
  NestedBlockSchema,
  ProviderSchema,
  VersionedSchema,
} from "./schema-types.js";

/** A provider's schema for one body, ready for reading it. */
export interface BodyShape {
  readonly syntax: Schema;
  readonly attributes: ReadonlyMap<string, AttributeSchema>;
  /** With the attributes that may be written as blocks. */
  readonly blocks: ReadonlyMap<string, NestedBlockSchema>;
}

const SECTIONS = {
  managed: "resource_schemas",
  data: "data_source_schemas",
  ephemeral: "ephemeral_resource_schemas",
} as const;

/** What a provider's schema says of one type of resource. */
export function schemaOfType(
  schema: ProviderSchema | undefined,
  mode: ResourceMode,
  type: string,
): VersionedSchema | undefined {
  return ownEntry(schema?.[SECTIONS[mode]], type);
}

/** Providers on the old SDK have lists of objects that may be written as blocks, as `ingress` in a security group. */
function asBlocks({ type }: AttributeSchema): NestedBlockSchema | undefined {
  const [kind, element] = Array.isArray(type) ? type : [];
  if ((kind !== "list" && kind !== "set") || !Array.isArray(element) || element[0] !== "object") return undefined;
  const fields = Object.entries(element[1] ?? {}).map(([name, type]) => [name, { type, optional: true }]);
  return { nesting_mode: kind, block: { attributes: Object.fromEntries(fields) } };
}

export const shapeOf = /* @__PURE__ */ memoize((schema: BlockSchema): BodyShape => {
  const attributes = new Map(Object.entries(schema.attributes ?? {}));
  const blocks = new Map(Object.entries(schema.block_types ?? {}));
  // A nested type shows that the provider is not on the old SDK.
  if (![...attributes.values()].some(({ nested_type }) => nested_type)) {
    for (const [name, attribute] of attributes) {
      const nested = asBlocks(attribute);
      if (nested) blocks.set(name, nested);
    }
  }
  const labels = Array.from(blocks, ([name, { nesting_mode }]) => [name, nesting_mode === "map" ? ["key"] : []]);
  const syntax = { attributes: [...attributes.keys()], blocks: Object.fromEntries([...labels, ["dynamic", ["type"]]]) };
  return { syntax, attributes, blocks };
});

/** An object's attributes are left as they are written: the provider, not the type, fills in those that are missing. */
function typeOfAttribute({ type }: AttributeSchema): Type {
  const whole = type === undefined ? ANY : typeFromJson(type);
  return "element" in whole && whole.element.kind === "object" ? ANY : whole;
}

/** Whether the provider hides an attribute, or any part of it. */
function isSecret({ sensitive, write_only, nested_type }: AttributeSchema): boolean {
  return Boolean(sensitive || write_only || Object.values(nested_type?.attributes ?? {}).some(isSecret));
}

/** An argument as the provider gets it. One that does not fit is unknown: the engine would refuse it. */
export function conform(value: Value, schema: AttributeSchema, budget: Budget): Value {
  const converted = convert(value, typeOfAttribute(schema), budget);
  return markIf(isSecret(schema), "value" in converted ? converted.value : UNKNOWN);
}

/** An argument as a reference reads it back. Where `conform` has not converted it, the provider may have. */
export function asProviderKeeps(value: Value, schema: AttributeSchema | undefined): Value {
  return schema && (schema.type === "dynamic" || typeOfAttribute(schema) !== ANY) ? value : loosely(value, true);
}

/** An attribute that only the provider knows. */
export function unknownOf(schema: AttributeSchema | undefined): Value {
  return schema ? markIf(isSecret(schema), unknownValue(typeOfAttribute(schema))) : UNKNOWN;
}
