import { FAILSAFE_SCHEMA, loadAll, type State, Type, YAMLException } from "js-yaml";
import { byKey, memoize, RECENT_TEXTS } from "../../util/memoize.js";
import { fail, giveUp } from "../evaluation/call.js";
import type { CallSite } from "../evaluation/scope.js";
import type { Budget } from "../values/budget.js";
import { integerValue, numberValue, parseNumber } from "../values/number.js";
import { ANY, STRING } from "../values/type.js";
import { boolValue, NULL, objectValue, stringValue, tupleValue, type Value } from "../values/value.js";
import { type Definitions, define, onTextWithBudget } from "./define.js";
import { keepsStructure } from "./encoding.js";
import { converted } from "./lists.js";
import { encodeYaml } from "./yaml-encode.js";

const decodedWithLists = /* @__PURE__ */ memoize(byKey<Value>, RECENT_TEXTS);
const decodedWithoutLists = /* @__PURE__ */ memoize(byKey<Value>, RECENT_TEXTS);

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

const NOT_PLAIN = "the text is not plain YAML 1.2";
const KEY_IS_COLLECTION = "a key is a list or a mapping";

/** No YAML text that is read here holds this character. */
const BARE = "\uffff";

/** What the library refuses, and the engines may not. */
function enginesMayRead(text: string, { reason, mark }: YAMLException): boolean {
  // Inside brackets, they let a bare word go on in a line that is not indented, unless it is a key.
  if (reason.startsWith("missed comma")) {
    const isKey = /^[^\n,\]}#]*:\s/.test(text.slice(mark.position, mark.position + 200));
    return (
      !isKey && /(?:[^"'\]}\s]\s*\n\s*.|-|:.?)$/.test(text.slice(Math.max(0, mark.position - 200), mark.position + 1))
    );
  }
  const hasRareSyntax = /\\'|[\x85\u2028\u2029]|[|>][-+\d]*#|^---\S/m.test(text);
  return hasRareSyntax || /^unknown tag.*:(?:int|float|bool|null|binary|timestamp)>/.test(reason);
}

/**
 * Parses YAML into strings, arrays and objects. Each bare word becomes `BARE` and its index in `words`, so that it can be
 * told from quoted text, and so that repeated keys stay apart and in order.
 */
function parseYaml(text: string, words: string[]): unknown[] {
  const bare = new Type("bare", { kind: "scalar", construct: (word) => BARE + (words.push(word ?? "") - 1) });
  const listener = (event: string, state: State): void => {
    const { kind, input, position, result } = state;
    if (event !== "close") return;
    // The library would join the items of such a key into one text.
    const isFlowList = kind === "sequence" && input[position - 1] === "]";
    if (isFlowList && /^ *:/.test(input.slice(position, position + 80))) fail(KEY_IS_COLLECTION, 0);
    // To the engines, a block of text with no lines is null.
    if (result === "" && /[|>][-+]?\s*$/.test(input.slice(Math.max(0, position - 80), position))) state.result = null;
  };
  try {
    return loadAll(text, null, {
      schema: FAILSAFE_SCHEMA.extend({ implicit: [bare] }),
      json: true,
      listener,
    });
  } catch (thrown) {
    if (!(thrown instanceof YAMLException)) throw thrown;
    if (enginesMayRead(text, thrown)) giveUp(NOT_PLAIN);
    // The reason may quote the text, so only its line is named.
    return fail(`this is not valid YAML, from line ${thrown.mark.line + 1} on`, 0);
  }
}

export function decodeYaml(budget: Budget, text: string, mergesLists: boolean): Value {
  budget.spend(20 + text.length);
  if (/[^\t\n\r -~\x85\xa0-\ufffd]/.test(text)) fail("YAML cannot hold a control character", 0);
  if (/\\(?:u|U0000)ffff/i.test(text)) giveUp(NOT_PLAIN);
  if (/^%YAML +1\.[02-9]/.test(text)) fail("the engines read only YAML 1.1", 0);
  const words: string[] = [];
  const documents = parseYaml(text, words);
  // The engines take more characters for line breaks, and fewer tabs for blanks.
  if (/[\x85\u2028\u2029]|^[ -]*\t/m.test(text)) giveUp(NOT_PLAIN);
  if (documents.length > 1) fail("there is more than one YAML document", 0);
  if (!/^[ \ufeff]*[^#\s]/m.test(text)) fail("there is no YAML document", 0);

  /** An alias gives the same array or object again. Undefined while it is being read. */
  const collections = new Map<object, Value | undefined>();
  const read = (node: unknown): Value => {
    if (typeof node === "string")
      return node.startsWith(BARE) ? resolvePlain(words[Number(node.slice(1))] ?? "") : stringValue(node);
    if (typeof node !== "object" || node === null) return NULL;
    if (collections.has(node)) return collections.get(node) ?? fail("an alias is inside its own anchor", 0);
    collections.set(node, undefined);
    const value = Array.isArray(node) ? tupleValue(node.map(read)) : readMapping(node);
    collections.set(node, value);
    return value;
  };
  const readMapping = (node: object): Value => {
    const entries = new Map<string, Value>();
    for (const [name, inner] of Object.entries(node)) {
      if (name === "[object Object]") fail(KEY_IS_COLLECTION, 0);
      const [key, item] = [converted(read(name), STRING, budget), read(inner)];
      if (key.kind !== "string") fail("a key is null", 0);
      if (key.value !== "<<") {
        entries.set(key.value, item);
        continue;
      }
      // JavaScript moves such a key to the front, and the order decides which value wins.
      if (/^\d+$/.test(Object.keys(node)[0] ?? "")) giveUp("a mapping has both << and a quoted number as a key");
      for (const merged of mergesLists && "items" in item ? item.items : [item]) {
        if (!("entries" in merged)) fail("only a mapping can be merged with <<", 0);
        budget.spend(merged.entries.size);
        for (const [mergedKey, member] of merged.entries) entries.set(mergedKey, member);
      }
    }
    return objectValue(entries);
  };
  return read(documents[0]);
}

export function yamlFunctions(mergesLists: boolean): Definitions {
  const decoded = mergesLists ? decodedWithLists : decodedWithoutLists;
  const yaml = keepsStructure("yaml");
  const encode = ([value]: [Value], { budget }: CallSite): Value => {
    const text = encodeYaml(value, "", 0, budget);
    return stringValue(text + (["number", "bool", "null"].includes(value.kind) ? "\n...\n" : "\n"));
  };
  return {
    yamldecode: onTextWithBudget(
      (budget, text) => decoded(text, () => decodeYaml(budget, text, mergesLists)),
      ANY,
      yaml.decode,
    ),
    yamlencode: define([ANY], STRING, encode, yaml.encode),
  };
}
