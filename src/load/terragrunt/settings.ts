import { convert } from "../../hcl/values/convert.js";
import { BOOL, STRING } from "../../hcl/values/type.js";
import {
  innerValues,
  isKnown,
  markIf,
  NULL,
  objectValue,
  tupleValue,
  UNKNOWN,
  type Value,
} from "../../hcl/values/value.js";

// A configuration is a value, since `read_terragrunt_config` and `expose` hand it to expressions. These read its parts.

/** What is set at a path of names. An unknown value on the way is the answer. Null counts as not set. */
export function at(value: Value | undefined, ...names: string[]): Value | undefined {
  let found = value;
  for (const name of names) {
    if (!found || found.kind === "unknown") break;
    found = "entries" in found ? found.entries.get(name) : undefined;
  }
  return found?.kind === "null" ? undefined : found;
}

/** The text of a string, number or bool. A sensitive value has none, so that it reaches no path or message. */
export function textIn(value: Value | undefined): string | undefined {
  if (!value || value.sensitive) return undefined;
  if (value.kind === "string") return value.value;
  const converted = convert(value, STRING);
  return "value" in converted && converted.value.kind === "string" ? converted.value.value : undefined;
}

/** A bool, or `otherwise` if it is not set. Nothing if it is unknown. */
export function flagIn(value: Value | undefined, otherwise: boolean): boolean | undefined {
  if (!value) return otherwise;
  const converted = convert(value, BOOL);
  return "value" in converted && converted.value.kind === "bool" ? converted.value.value : undefined;
}

/** The items of a list. An unknown list counts as one unknown item. */
export function itemsIn(value: Value | undefined): readonly Value[] {
  if (!value) return [];
  return "items" in value ? value.items : [value];
}

/** Merges maps key by key and joins lists, `lower` first. Of other values, `upper` wins. */
export function deepMerge(lower: Value | undefined, upper: Value): Value {
  if (!lower || upper.sensitive || lower.sensitive) return upper;
  if (lower.kind === "unknown") return "entries" in upper || "items" in upper ? lower : upper;
  if ("items" in lower && "items" in upper) return tupleValue([...lower.items, ...upper.items]);
  if (!("entries" in lower && "entries" in upper)) return upper;
  const entries = new Map(lower.entries);
  for (const [key, item] of upper.entries) entries.set(key, deepMerge(entries.get(key), item));
  return objectValue(entries);
}

/** A value as it comes back from JSON or a file: lists and sets are tuples, and maps are objects. */
export function withoutTypes(value: Value): Value {
  const inner = innerValues(value);
  const plain = inner.map(withoutTypes);
  // A value that needs no change keeps its identity, which leads back to where it is written.
  if (!("element" in value) && plain.every((item, index) => item === inner[index])) return value;
  if (!("entries" in value))
    return markIf(value.sensitive, isKnown(value) || value.kind !== "set" ? tupleValue(plain) : UNKNOWN);
  return markIf(
    value.sensitive,
    objectValue([...value.entries.keys()].map((key, index) => [key, plain[index] ?? NULL])),
  );
}
