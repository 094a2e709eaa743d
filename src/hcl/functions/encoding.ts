import { isUtf8 } from "node:buffer";
import { gunzipSync } from "node:zlib";
import type { Node, ParseError } from "jsonc-parser";
import { parseTree } from "jsonc-parser";
import { byKey, memoize, RECENT_TEXTS } from "../../util/memoize.js";
import { quote } from "../../util/wording.js";
import { fail, giveUp } from "../evaluation/call.js";
import type { FunctionDefinition } from "../evaluation/scope.js";
import { LimitReached } from "../values/budget.js";
import { derived } from "../values/derivation.js";
import { hasUnknownLength } from "../values/equality.js";
import { isInfinite, parseNumber } from "../values/number.js";
import { fromPlain, toJsonText } from "../values/plain.js";
import { encodedText } from "../values/text.js";
import { ANY, mapValues, STRING, sameType } from "../values/type.js";
import {
  type Encoded,
  innerValues,
  listValue,
  markIf,
  NULL,
  normalize,
  objectValue,
  stringValue,
  tupleValue,
  typeOf,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import { BY_CHARACTER, type Definitions, define, onText } from "./define.js";

const MAX_UNZIPPED_BYTES = 64 << 20;

const decodedJson = /* @__PURE__ */ memoize(byKey<Value>, RECENT_TEXTS);

export function utf8Text(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : fail("the bytes are not UTF-8 text");
}

function base64Bytes(text: string): Buffer {
  const joined = text.replace(/[\r\n]+/g, "");
  if (joined.length % 4 !== 0 || /[^A-Za-z0-9+/]/.test(joined.replace(/==?$/, ""))) fail("this is not Base64", 0);
  return Buffer.from(joined, "base64");
}

function gunzip(text: string): string {
  const bytes = base64Bytes(text);
  let plain: Buffer;
  try {
    plain = gunzipSync(bytes, { maxOutputLength: MAX_UNZIPPED_BYTES });
  } catch (thrown) {
    if (thrown instanceof RangeError) throw new LimitReached("it unzips to more than 64 MiB");
    fail("this is not gzip data", 0);
  }
  return exactText(plain);
}

/** The engines let a few functions put any bytes in a string. */
function exactText(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : giveUp("it is not UTF-8 text");
}

function hasInfinity(value: Value): boolean {
  return value.kind === "number" ? isInfinite(value) : innerValues(value).some(hasInfinity);
}

export function encodeJson(value: Value): string {
  return hasInfinity(value) ? fail("JSON has no infinite numbers") : toJsonText(value);
}

/** What comes back when a value is encoded and decoded: tuples, objects and untyped nulls. */
export function roundTrip(value: Value): Value {
  let result = value.kind === "null" ? NULL : value;
  if (hasUnknownLength(value) || (value.kind === "unknown" && !/any|string|number|bool/.test(value.type.kind))) {
    result = derived(UNKNOWN, "decode", [value]);
  } else if ("items" in value) result = tupleValue(value.items.map(roundTrip));
  else if ("entries" in value) result = objectValue(mapValues(value.entries, roundTrip));
  return markIf(value.sensitive, result);
}

/** The traits by which a text keeps the structure that it encodes, and gives it back. */
export function keepsStructure(format: Encoded["format"]): Record<"encode" | "decode", Partial<FunctionDefinition>> {
  return {
    encode: { nullableFrom: 0, onUnknown: ([value]) => encodedText(format, value as Value) },
    decode: {
      onUnknown: ([text]) =>
        text?.kind === "unknown" && text.encodes?.format === format ? roundTrip(text.encodes.value) : undefined,
    },
  };
}

export function decodeJson(text: string): Value {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true });
  // The engines stop reading at a stray closing bracket after the value.
  const stray = (offset: number): boolean =>
    offset >= (tree?.offset ?? 0) + (tree?.length ?? 0) && /[\]}]/.test(text.charAt(offset));
  if (!tree || (errors[0] && !stray(errors[0].offset))) fail("this is not valid JSON", 0);
  const wellFormed = (part: string): string => part.replace(/\p{Cs}/gu, "\ufffd");
  const read = ({ type, children = [], value, offset, length }: Node): Value => {
    if (type === "number") return parseNumber(text.slice(offset, offset + length)) as Value;
    if (type === "array") return tupleValue(children.map(read));
    if (type !== "object") return type === "string" ? stringValue(wellFormed(value)) : fromPlain(value);
    const entries = new Map<string, Value>();
    for (const property of children) {
      const [name, item] = property.children as [Node, Node];
      const [key, member] = [normalize(wellFormed(name.value)), read(item)];
      const earlier = entries.get(key);
      if (earlier && !sameType(typeOf(earlier), typeOf(member))) fail(`the key ${quote(key)} has values of two types`);
      entries.set(key, member);
    }
    return objectValue(entries);
  };
  return read(tree);
}

function csvRows(text: string): string[][] {
  const field = /(?:"([^"]*(?:""[^"]*)*)"|([^",\n]*))([,\n])/y;
  const rows: string[][] = [];
  let row: string[] = [];
  while (field.lastIndex < text.length) {
    const [whole, quoted, bare = "", end] = field.exec(text) ?? fail("a quote is out of place in the CSV text", 0);
    if (whole === "\n" && row.length === 0) continue;
    row.push(quoted?.replaceAll('""', '"') ?? bare);
    if (end === ",") continue;
    rows.push(row);
    row = [];
  }
  return rows;
}

function decodeCsv(text: string): Value {
  const [header = fail("the CSV text has no header line", 0), ...rows] = csvRows(`${text}\n`.replaceAll("\r\n", "\n"));
  if (new Set(header).size < header.length) fail("two columns have the same name", 0);
  const record = (row: readonly string[]): Value => {
    if (row.length !== header.length) fail("a line does not have as many fields as the header", 0);
    return objectValue(row.map((cell, index) => [header[index] as string, stringValue(cell)]));
  };
  return listValue(typeOf(record(header)), rows.map(record));
}

/** Node can write only these of the encodings that the engines know. */
function encodingNamed(name: string): "utf8" | "utf16le" | "utf16be" | "latin1" {
  const plain = name.toLowerCase();
  if (/^utf-(8|16le|16be)$/.test(plain)) return plain.replace("-", "") as "utf8";
  return /^(iso-8859-1|latin1)$/.test(plain) ? "latin1" : giveUp(`tftree does not have the encoding ${quote(name)}`);
}

function encodeText(text: string, name: string): string {
  const encoding = encodingNamed(name);
  if (encoding === "latin1" && /[^\0-\xff]/.test(text)) fail("the encoding lacks a character of the text", 0);
  return (encoding === "utf16be" ? Buffer.from(text, "utf16le").swap16() : Buffer.from(text, encoding)).toString(
    "base64",
  );
}

function decodeText(base64: string, name: string): string {
  const [encoding, bytes] = [encodingNamed(name), base64Bytes(base64)];
  if (encoding.startsWith("utf16") && bytes.length % 2 === 1) fail("the bytes are not in this encoding", 0);
  const text = encoding === "utf16be" ? bytes.swap16().toString("utf16le") : bytes.toString(encoding);
  return /[\ufffd\p{Cs}]/u.test(text) ? fail("the bytes are not in this encoding", 0) : text;
}

function encodeUrl(text: string): string {
  const escaped = (byte: string): string => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return Buffer.from(text)
    .toString("latin1")
    .replace(/[^\w.~ -]/g, escaped)
    .replaceAll(" ", "+");
}

function decodeUrl(text: string): string {
  if (/%(?![\da-f]{2})/i.test(text)) fail("a % is not followed by two hexadecimal digits", 0);
  const bytes = Buffer.from(text.replaceAll("+", " ")).toString("latin1");
  const decoded = bytes.replace(/%(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return exactText(Buffer.from(decoded, "latin1"));
}

export function encodingFunctions(): Definitions {
  const json = keepsStructure("json");
  return {
    base64decode: onText((text) => utf8Text(base64Bytes(text))),
    base64encode: onText((text) => Buffer.from(text).toString("base64")),
    base64gunzip: onText(gunzip),
    csvdecode: onText(decodeCsv, ANY, BY_CHARACTER),
    jsondecode: onText((text) => decodedJson(text, () => decodeJson(text)), ANY, { ...BY_CHARACTER, ...json.decode }),
    jsonencode: define([ANY], STRING, ([value]: [Value]) => stringValue(encodeJson(value)), json.encode),
    textdecodebase64: onText(decodeText),
    textencodebase64: onText(encodeText),
    urldecode: onText(decodeUrl, STRING, BY_CHARACTER),
    urlencode: onText(encodeUrl, STRING, BY_CHARACTER),
  };
}
