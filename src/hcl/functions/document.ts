// The structure that a JSON or YAML text stands for, also where the text is known only in part.
import { CallStopped } from "../evaluation/call.js";
import { type Budget, createBudget, limitBehind } from "../values/budget.js";
import { derived } from "../values/derivation.js";
import { joinText, type TextPart, textParts } from "../values/text.js";
import { mapValues } from "../values/type.js";
import {
  markIf,
  objectValue,
  partialObject,
  stringValue,
  tupleValue,
  UNKNOWN,
  type UnknownValue,
  type Value,
} from "../values/value.js";
import { decodeJson, roundTrip } from "./encoding.js";
import { decodeYaml } from "./yaml.js";

/** A hole is parsed as its number between two private-use characters. `BARE` is one that stands outside quotes. */
const [QUOTED, BARE, END] = ["\ue000", "\ue001", "\ue002"];
const HOLE = /[\ue000\ue001](\d+)\ue002/;

/**
 * What a text encodes as JSON or YAML, with unknowns only where the text has them. It is unknown if that cannot be told,
 * and undefined if the value is no such text. A hole is taken to keep to its place, and not to close a quote.
 */
export function decodeDocument(value: Value, budget: Budget = createBudget()): Value | undefined {
  if (value.kind !== "string" && value.kind !== "unknown") return undefined;
  if (value.kind === "unknown" && value.encodes) return markIf(value.sensitive, roundTrip(value.encodes.value));
  const otherwise = value.kind === "unknown" ? derived(UNKNOWN, "decode", [value]) : undefined;
  const parts = textParts(value);
  const holes = parts.filter((part) => typeof part !== "string");
  const isJson = typeof parts[0] === "string" && /^\s*[[{]/.test(parts[0]);
  const text = withPlaceholders(parts, isJson);
  const decoders = [...(isJson ? [() => decodeJson(text)] : []), () => decodeYaml(budget, text, true)];
  for (const decode of decoders) {
    try {
      const document = decode();
      // Any line of text is YAML.
      if (!("items" in document || "entries" in document)) break;
      return markIf(value.sensitive, holes.length > 0 ? withHoles(document, holes, budget) : document);
    } catch (thrown) {
      const hasGivenUp = thrown instanceof CallStopped ? thrown.code === "unevaluated-function" : limitBehind(thrown);
      if (hasGivenUp) return markIf(value.sensitive, derived(UNKNOWN, "decode", [value]));
      if (holes.length > 0) break;
    }
  }
  return otherwise && markIf(value.sensitive, otherwise);
}

function withPlaceholders(parts: readonly (string | UnknownValue)[], isJson: boolean): string {
  let isQuoted = false;
  let holes = 0;
  const texts = parts.map((part) => {
    if (typeof part !== "string") return isJson && !isQuoted ? `"${BARE}${holes++}${END}"` : QUOTED + holes++ + END;
    for (const [token] of part.matchAll(/\\.|"/gs)) if (token === '"') isQuoted = !isQuoted;
    return part;
  });
  return texts.join("");
}

function withHoles(document: Value, holes: readonly UnknownValue[], budget: Budget): Value {
  const restore = (value: Value): Value => {
    if (value.kind === "string") return restoreText(value.value, holes, budget);
    if ("items" in value) {
      const items = value.items.map(restore);
      // `[${join(",", ids)}]` has any number of items.
      const isOpen = value.items.some((item) => item.kind === "string" && isBareText(item.value, holes));
      return isOpen ? derived(UNKNOWN, "decode", items) : tupleValue(items);
    }
    if (!("entries" in value)) return value;
    const entries = mapValues(value.entries, restore);
    const known = new Map([...entries].filter(([key]) => !HOLE.test(key)));
    return known.size === entries.size ? objectValue(known) : derived(partialObject(known), "decode", holes);
  };
  return restore(document);
}

function isBareText(text: string, holes: readonly UnknownValue[]): boolean {
  return text.startsWith(BARE) && !holes[Number(HOLE.exec(text)?.[1])]?.encodes;
}

function restoreText(text: string, holes: readonly UnknownValue[], budget: Budget): Value {
  const pieces = text
    .split(HOLE)
    .map((piece, at): TextPart => (at % 2 ? holes[Number(piece)] : undefined) ?? stringValue(piece));
  const hole = pieces[1];
  if (hole?.kind !== "unknown" || pieces.length > 3 || !text.endsWith(END) || text.search(HOLE) > 0)
    return joinText(pieces, budget);
  // A hole that is a whole value may be a number or a list as well.
  return hole.encodes ? roundTrip(hole.encodes.value) : derived(UNKNOWN, "decode", [hole]);
}
