// Text that is known only in part: known pieces, with an unknown value in each hole between them.

import type { Budget } from "./budget.js";
import { derived } from "./derivation.js";
import { hasUnknownLength } from "./equality.js";
import { isKnown } from "./measure.js";
import { toJsonText } from "./plain.js";
import { STRING, sortedEntries } from "./type.js";
import {
  type Encoded,
  markIf,
  presentValue,
  type StringValue,
  stringValue,
  type UnknownValue,
  type Value,
  withFacts,
} from "./value.js";

export type TextPart = StringValue | UnknownValue;

/** Strings in a row, as a template joins them. If one is unknown, the result keeps the others as its `text`. */
export function joinText(pieces: readonly TextPart[], budget: Budget): Value {
  const text: TextPart[] = [];
  let known = "";
  let sensitive = false;
  for (const piece of pieces) {
    sensitive ||= piece.sensitive === true;
    const parts = piece.kind === "unknown" && piece.text;
    if (parts) budget.spend(parts.length);
    for (const part of parts || [piece]) {
      if (part.kind === "string") known += part.value;
      else {
        if (known) text.push(stringValue(known));
        text.push(part);
        known = "";
      }
    }
  }
  if (text.length === 0) return markIf(sensitive, stringValue(known));
  if (known) text.push(stringValue(known));
  return markIf(sensitive, withFacts(presentValue(STRING), { text, from: { operation: "template", inputs: text } }));
}

/** The text of `jsonencode(value)` or `yamlencode(value)`, for a value that is known only in part. */
export function encodedText(format: Encoded["format"], value: Value): Value {
  return derived(withFacts(presentValue(STRING), { encodes: { format, value } }), `${format}encode`, [value]);
}

/**
 * The known pieces of a text and its holes, in order. `jsonencode({ a = x })` is `{"a":`, a hole that `encodes` x, and
 * `}`. The pieces of a sensitive text carry no mark of their own.
 */
export function textParts(value: TextPart): (string | UnknownValue)[] {
  const parts: (string | UnknownValue)[] = [];
  const add = (part: string | UnknownValue): void => {
    if (typeof part === "string" && typeof parts.at(-1) === "string") parts[parts.length - 1] += part;
    else parts.push(part);
  };
  const addJson = (item: Value): void => {
    if (isKnown(item)) add(toJsonText(item));
    else if ("entries" in item) {
      sortedEntries(item.entries).forEach(([key, inner], index) => {
        add(`${index === 0 ? "{" : ","}${toJsonText(stringValue(key))}:`);
        addJson(inner);
      });
      add("}");
    } else if ("items" in item && !hasUnknownLength(item)) {
      item.items.forEach((inner, index) => {
        add(index === 0 ? "[" : ",");
        addJson(inner);
      });
      add("]");
    } else add(encodedText("json", item) as UnknownValue);
  };
  for (const part of (value.kind === "unknown" && value.text) || [value]) {
    if (part.kind === "string") add(part.value);
    else if (part.encodes?.format === "json") addJson(part.encodes.value);
    else add(part);
  }
  return parts;
}

/** How an unknown string starts, as far as the engines work it out. */
export function knownPrefix({ text, encodes }: UnknownValue): string {
  const first = text?.[0];
  // What follows may be an accent, which would change the last letter.
  if (first) return first.kind === "string" ? first.value.replace(/[^-/:._ ]$/u, "") : knownPrefix(first);
  if (encodes?.format !== "json") return "";
  const { value } = encodes;
  const { kind } = value.kind === "unknown" && value.notNull ? value.type : value;
  if (kind === "string") return '"';
  return kind === "object" || kind === "map" ? "{" : kind === "list" || kind === "set" || kind === "tuple" ? "[" : "";
}
