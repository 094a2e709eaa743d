import { withGoEscapes } from "./go-json.js";
import { numberText, numberValue } from "./number.js";
import { sortedEntries } from "./type.js";
import { boolValue, NULL, normalize, objectValue, stringValue, tupleValue, type Value } from "./value.js";

/** A value as JavaScript data. An unknown part is `undefined`, numbers are rounded, and sensitive parts are shown. */
export function toPlain(value: Value): unknown {
  if ("items" in value) return value.items.map(toPlain);
  if ("entries" in value) {
    return Object.fromEntries(sortedEntries(value.entries).map(([key, item]) => [key, toPlain(item)]));
  }
  if (value.kind === "null") return null;
  return value.kind === "unknown" ? undefined : value.value;
}

/** JavaScript data as a value: an array is a tuple, an object or a Map is an object, and `undefined` is null. */
export function fromPlain(data: unknown): Value {
  if (data === null || data === undefined) return NULL;
  if (typeof data === "string") return stringValue(data);
  if (typeof data === "boolean") return boolValue(data);
  if (typeof data === "number" || typeof data === "bigint") return numberValue(data);
  if (Array.isArray(data)) return tupleValue(data.map(fromPlain));
  const entries = data instanceof Map ? [...data] : Object.entries(data);
  return objectValue(entries.map(([key, item]) => [normalize(String(key)), fromPlain(item)]));
}

function jsonString(text: string): string {
  return withGoEscapes(JSON.stringify(text));
}

/**
 * A value as `jsonencode` writes it, with every digit. Sensitive parts are shown. What JSON cannot hold, an unknown
 * or an infinite number, is `null`.
 */
export function toJsonText(value: Value): string {
  if ("items" in value) return `[${value.items.map(toJsonText).join()}]`;
  if ("entries" in value) {
    const members = sortedEntries(value.entries).map(([key, item]) => `${jsonString(key)}:${toJsonText(item)}`);
    return `{${members.join()}}`;
  }
  if (value.kind === "string") return jsonString(value.value);
  if (value.kind === "number") return numberText(value).replace(/^.Inf$/, "null");
  return value.kind === "bool" ? String(value.value) : "null";
}
