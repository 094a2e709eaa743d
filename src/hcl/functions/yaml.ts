import type { ParsedNode } from "yaml";
import * as yaml from "yaml";
import { fail, giveUp } from "../evaluation/call.js";
import type { CallSite } from "../evaluation/scope.js";
import type { Budget } from "../values/budget.js";
import { integerValue, numberText, numberValue, parseNumber } from "../values/number.js";
import { ANY, STRING, sortedEntries } from "../values/type.js";
import { boolValue, NULL, objectValue, stringValue, toJsonText, tupleValue, type Value } from "../values/value.js";
import { type Definitions, define, onTextWithBudget } from "./define.js";
import { converted } from "./lists.js";
import { Recent } from "./recent.js";

const decodedWithLists = new Recent<Value>();
const decodedWithoutLists = new Recent<Value>();

/** The engines follow neither YAML 1.1 nor 1.2 in what a bare word means. */
function resolvePlain(text: string): Value {
  if (/^(|~|null|Null|NULL)$/.test(text)) return NULL;
  if (/^([yY]|yes|Yes|YES|true|True|TRUE|on|On|ON)$/.test(text)) return boolValue(true);
  if (/^([nN]|no|No|NO|false|False|FALSE|off|Off|OFF)$/.test(text)) return boolValue(false);
  if (/^[+-]?\.(inf|Inf|INF)$/.test(text)) return numberValue(text.startsWith("-") ? -Infinity : Infinity);
  if (/^\.(nan|NaN|NAN)$/.test(text)) fail("the language has no NaN", 0);
  if (/^\d{4}-\d\d?-\d\d?([Tt ]|$)/.test(text)) {
    const time = /^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00:00Z` : text;
    return new Date(time).toJSON()?.replace(".000", "") === time
      ? stringValue(time)
      : giveUp("a timestamp has a rare form");
  }
  if (/^(0o[0-7]{1,20}|0x[\da-fA-F]{1,15})$/.test(text)) return integerValue(BigInt(text));
  if (/^[+-]?(\.\d+|\d+(\.\d*)?)([eE][+-]?\d+)?$/.test(text)) return parseNumber(text) as Value;
  return /^0[xo][\da-fA-F]+$/.test(text) ? giveUp("a number has a rare form") : stringValue(text);
}

function decodeYaml(budget: Budget, text: string, mergesLists: boolean): Value {
  budget.spend(20 + text.length * 3);
  const { parseAllDocuments, isAlias, isScalar, isSeq } = yaml;
  const [document, second] = parseAllDocuments(text, { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  if (!document) fail("there is no YAML document", 0);
  // The engines' parser accepts some texts that YAML 1.2 does not, and takes more characters for line breaks.
  if (document.errors.length > 0 || /[^\t\n\r -~\xa0-\u2027\u202a-\ufffd]|^[ -]*\t/m.test(text)) {
    giveUp("the text is not plain YAML 1.2");
  }
  if (second) fail("there is more than one YAML document", 0);
  const anchors = new Map<string, Value | undefined>();
  const read = (node: ParsedNode | null): Value => {
    if (!node) return NULL;
    if (isAlias(node)) return anchors.get(node.source) ?? fail("an alias has no anchor before it, or is inside it", 0);
    if (node.tag && node.tag !== "tag:yaml.org,2002:str") giveUp("tftree does not read YAML tags");
    if (node.anchor) anchors.delete(node.anchor);
    let value: Value;
    if (isScalar(node)) value = (node.type === "PLAIN" && !node.tag ? resolvePlain : stringValue)(node.source);
    else if (isSeq(node)) value = tupleValue(node.items.map(read));
    else {
      const entries = new Map<string, Value>();
      for (const pair of node.items) {
        const [key, item] = [converted(read(pair.key), STRING, budget), read(pair.value)];
        if (key.kind !== "string") fail("a key is null", 0);
        if (key.value !== "<<") entries.set(key.value, item);
        else {
          for (const merged of mergesLists && "items" in item ? item.items : [item]) {
            if (!("entries" in merged)) fail("only a mapping can be merged with <<", 0);
            budget.spend(merged.entries.size);
            for (const [name, member] of merged.entries) entries.set(name, member);
          }
        }
      }
      value = objectValue(entries);
    }
    if (node.anchor) anchors.set(node.anchor, value);
    return value;
  };
  return read(document.contents);
}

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
function encodeYaml(value: Value, indent: string, column: number, budget: Budget): string {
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

export function yamlFunctions(mergesLists: boolean): Definitions {
  const decoded = mergesLists ? decodedWithLists : decodedWithoutLists;
  const encode = ([value]: [Value], { budget }: CallSite): Value => {
    const text = encodeYaml(value, "", 0, budget);
    return stringValue(text + (["number", "bool", "null"].includes(value.kind) ? "\n...\n" : "\n"));
  };
  return {
    yamldecode: onTextWithBudget((budget, text) => decoded.get(text, () => decodeYaml(budget, text, mergesLists)), ANY),
    yamlencode: define([ANY], STRING, encode, { nullableFrom: 0 }),
  };
}
