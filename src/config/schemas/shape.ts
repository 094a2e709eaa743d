import type { Schema } from "../../hcl/schema.js";
import { memoize } from "../../util/memoize.js";
import type { AttributeSchema, BlockSchema, NestedBlockSchema } from "./schema-types.js";

/** A provider's schema for one body, ready for reading it. */
export interface Shape {
  readonly syntax: Schema;
  readonly attributes: ReadonlyMap<string, AttributeSchema>;
  /** With the attributes that may be written as blocks. */
  readonly blocks: ReadonlyMap<string, NestedBlockSchema>;
}

/** Providers on the old SDK have lists of objects that may be written as blocks, as `ingress` in a security group. */
function asBlocks({ type }: AttributeSchema): NestedBlockSchema | undefined {
  const [kind, element] = Array.isArray(type) ? type : [];
  if ((kind !== "list" && kind !== "set") || !Array.isArray(element) || element[0] !== "object") return undefined;
  const fields = Object.entries(element[1] ?? {}).map(([name, type]) => [name, { type, optional: true }]);
  return { nesting_mode: kind, block: { attributes: Object.fromEntries(fields) } };
}

export const shapeOf = /* @__PURE__ */ memoize((schema: BlockSchema): Shape => {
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
