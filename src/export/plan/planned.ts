// A value as a plan writes it: its known parts, and beside them masks of what is unknown and what is sensitive.

import type { BlockSchema, NestedBlockSchema } from "../../config/schemas/schema-types.js";
import { shapeOf, unknownOf } from "../../config/schemas/shape.js";
import { isKnown, isSensitive } from "../../hcl/values/measure.js";
import { toJsonText } from "../../hcl/values/plain.js";
import { sortedEntries, typeToJson } from "../../hcl/values/type.js";
import { markIf, NULL, objectValue, tupleValue, typeOf, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { array, dictionary, type Members } from "../json-text.js";

/** An unknown attribute is left out. An unknown element keeps its place as null, and so does all that is sensitive. */
export function knownText(value: Value): string {
  if (value.sensitive) return "null";
  if ("items" in value) return array(value.items.map(knownText));
  if (!("entries" in value)) return toJsonText(value);
  return dictionary(
    [...value.entries].filter(([, item]) => item.kind !== "unknown"),
    knownText,
  );
}

/** `true` at each part that is marked. An object leaves out each `false`, which an array cannot. */
function maskText(value: Value, isMarked: (value: Value) => boolean | undefined): string {
  if (isMarked(value)) return "true";
  if (value.sensitive) return "false";
  if ("items" in value) return array(value.items.map((item) => maskText(item, isMarked)));
  if (!("entries" in value)) return "false";
  const masks = sortedEntries(value.entries).map(([key, item]) => [key, maskText(item, isMarked)] as const);
  return dictionary(
    masks.filter(([, mask]) => mask !== "false"),
    String,
  );
}

function sensitiveText(value: Value): string {
  return maskText(value, ({ sensitive }) => sensitive);
}

/** The `change` of something that did not exist before. */
export function changeMembers(action: string, value: Value): Members {
  return {
    actions: JSON.stringify([action]),
    before: "null",
    after: value.kind === "unknown" ? undefined : knownText(value),
    after_unknown: maskText(value, ({ kind }) => kind === "unknown"),
    before_sensitive: "false",
    after_sensitive: sensitiveText(value),
  };
}

export function outputChangeMembers(value: Value): Members {
  const isSecret = isSensitive(value);
  return {
    ...changeMembers(value.kind === "null" ? "no-op" : "create", markIf(isSecret, value)),
    ...(isKnown(value) && { after_unknown: "false" }),
    before_sensitive: String(isSecret),
    after_sensitive: String(isSecret),
  };
}

export function plannedOutputMembers(value: Value): Members {
  const sensitive = isSensitive(value);
  // The type of a sensitive object would show its keys.
  if (sensitive || !isKnown(value)) return { sensitive: String(sensitive) };
  return { sensitive: "false", type: JSON.stringify(typeToJson(typeOf(value))), value: knownText(value) };
}

/**
 * A body's values with what it leaves out: null, or unknown where the provider computes it. Without a schema, all that
 * can be said is that a resource will have an `id`.
 */
export function withLeftOut(value: Value, schema: BlockSchema | undefined, isResource = false): Value {
  if (!("entries" in value)) return value;
  const entries = new Map(value.entries);
  if (!schema && isResource && !entries.has("id")) entries.set("id", UNKNOWN);
  for (const [name, attribute] of Object.entries(schema?.attributes ?? {})) {
    const isLeftOut = (entries.get(name)?.kind ?? "null") === "null";
    if (isLeftOut) entries.set(name, attribute.computed ? unknownOf(attribute) : NULL);
  }
  for (const [name, nested] of schema ? shapeOf(schema).blocks : []) {
    entries.set(name, nestedBlocks(entries.get(name) ?? tupleValue([]), nested));
  }
  return markIf(value.sensitive, objectValue(entries));
}

function nestedBlocks(blocks: Value, { nesting_mode: nesting, block }: NestedBlockSchema): Value {
  if (!("items" in blocks)) return blocks;
  const items = blocks.items.map((item) => withLeftOut(item, block));
  return markIf(blocks.sensitive, nesting === "single" || nesting === "group" ? (items[0] ?? NULL) : tupleValue(items));
}
