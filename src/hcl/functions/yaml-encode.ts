import { giveUp } from "../evaluation/call.js";
import type { Budget } from "../values/budget.js";
import { numberText } from "../values/number.js";
import { toJsonText } from "../values/plain.js";
import { sortedEntries } from "../values/type.js";
import type { Value } from "../values/value.js";

const LINE_WIDTH = 80;
const MAX_KEY_BYTES = 128;
const UNPRINTABLE = /[^\n -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const ESCAPED = new RegExp(`["\\\\\\n]|${UNPRINTABLE.source}`, "gu");

function escapeCharacter(character: string): string {
  const short = '0abtnvfre"\\NLP'['\0\x07\b\t\n\v\f\r\x1b"\\\x85\u2028\u2029'.indexOf(character)];
  const hex = (character.codePointAt(0) as number).toString(16).toUpperCase();
  const long =
    hex.length > 4
      ? `U${hex.padStart(8, "0")}`
      : hex.length > 2
        ? `u${hex.padStart(4, "0")}`
        : `x${hex.padStart(2, "0")}`;
  return `\\${short ?? long}`;
}

/** A text with lines is a block where it can be. Any other is quoted, and folded at a space once past the width. */
function yamlString(text: string, indent: string, column: number, budget: Budget): string {
  budget.spend(text.length / 4);
  if (/^\ufeff|[\u2028\u2029]/.test(text)) giveUp("a string has a byte order mark or a rare line break");
  if (text.includes("\n") && !UNPRINTABLE.test(text) && !/ \n| $/.test(text)) {
    const chomping = !text.endsWith("\n") ? "-" : /(^|\n)\n$/.test(text) ? "+" : "";
    const lines = text.replace(/\n$/, "").split("\n");
    budget.spendOnText(lines.length * indent.length);
    return `|${/^[ \n]/.test(text) ? "2" : ""}${chomping}\n${lines.map((line) => line && indent + line).join("\n")}`;
  }
  const escaped = text.replace(ESCAPED, escapeCharacter);
  let lineStart = -column - 1;
  const fold = (spaces: string, offset: number): string => {
    if (offset - lineStart <= LINE_WIDTH || offset === 0 || offset === escaped.length - 1) return spaces;
    budget.spendOnText(indent.length);
    lineStart = offset + 1 - indent.length - Number(spaces.length > 1);
    return `\n${indent}${spaces.length > 1 ? "\\" : ""}${spaces.slice(1)}`;
  };
  return `"${escaped.replace(/ +/g, fold)}"`;
}

/** `indent` is that of the value's own lines, and `column` where it starts. */
export function encodeYaml(value: Value, indent: string, column: number, budget: Budget): string {
  const inner = `${indent}  `;
  budget.spendOnText(indent.length);
  if (value.kind === "string") return yamlString(value.value, indent || inner, column, budget);
  if (value.kind === "number") return numberText(value);
  if ("items" in value && value.items.length > 0) {
    return value.items.map((item) => `- ${encodeYaml(item, inner, inner.length, budget)}`).join(`\n${indent}`);
  }
  if (!("entries" in value) || value.entries.size === 0) return toJsonText(value);
  const members = sortedEntries(value.entries).map(([name, item]) => {
    if (Buffer.byteLength(name) > MAX_KEY_BYTES || /[\n\r\x85\u2028\u2029\ufeff]/.test(name))
      giveUp("a key is long or has lines");
    const key = `"${name.replace(ESCAPED, escapeCharacter)}":`;
    const nested =
      "items" in item ? item.items.length > 0 && indent : "entries" in item && item.entries.size > 0 && inner;
    if (nested === false) return `${key} ${encodeYaml(item, inner, indent.length + key.length + 1, budget)}`;
    return `${key}\n${nested}${encodeYaml(item, nested, nested.length, budget)}`;
  });
  return members.join(`\n${indent}`);
}
