import { numberText, numberValue } from "./number.js";
import { sortedEntries } from "./type.js";
import { boolValue, NULL, normalize, objectValue, stringValue, tupleValue, type Value } from "./value.js";

/** A value as JavaScript data. An unknown part is `undefined`, numbers are rounded, and sensitive parts are shown. */
export function toPlain(value: Value | undefined): unknown {
  if (!value) return undefined;
  if ("items" in value) return value.items.map(toPlain);
  if ("entries" in value) {
    return Object.fromEntries(sortedEntries(value.entries).map(([key, item]) => [key, toPlain(item)]));
  }
  if (value.kind === "null") return null;
  return value.kind === "unknown" ? undefined : value.value;
}

/**
 * JavaScript data as a value: an array or a Set is a tuple, an object or a Map is an object, a Date is its RFC 3339 text,
 * and `undefined` is null. Anything else, such as a function, is a TypeError.
 */
export function fromPlain(data: unknown): Value {
  if (data === null || data === undefined) return NULL;
  if (typeof data === "string") return stringValue(data);
  if (typeof data === "boolean") return boolValue(data);
  if (typeof data === "number" || typeof data === "bigint") return numberValue(data);
  if (data instanceof Date) return stringValue(data.toISOString().replace(".000Z", "Z"));
  if (Array.isArray(data) || data instanceof Set) return tupleValue(Array.from(data, fromPlain));
  const tag = Object.prototype.toString.call(data);
  if (tag !== "[object Object]" && !(data instanceof Map))
    throw new TypeError(`${tag} is not a value of the language.`);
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

/** Escapes in JSON text what Go's encoder also escapes, so that the bytes are the engine's. */
export function withGoEscapes(json: string): string {
  return json.replace(/[<>&\u2028\u2029]/g, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
