import * as jsonc from "jsonc-parser";
import type { Report } from "../../diagnostics/diagnostic.js";
import type { Range, Source } from "../../diagnostics/source.js";
import { MAX_NESTING, MAX_WEIGHT, TOO_HEAVY, WEIGHT_OF_BLOCK, WEIGHT_OF_NAME } from "../limits.js";
import { SyntaxFailure } from "../native/scanner.js";
import { ENCODING_ADVICE } from "../native/unexpected.js";
import { unreadBody } from "../schema.js";
import type { Body, Expression, ObjectItem } from "../syntax.js";
import { jsonBody } from "./body.js";
import { isTemplateText } from "./string.js";

const ADVICE: Readonly<Record<string, string>> = {
  InvalidCommentToken: 'JSON has no comments. Use a property named "//".',
  PropertyNameExpected: "Expected a property name in double quotes.",
  ValueExpected: "Expected a value.",
  ColonExpected: 'Expected ":" after the property name.',
  CommaExpected: 'Expected "," before the next item.',
  CloseBraceExpected: 'Expected "}" to close the object.',
  CloseBracketExpected: 'Expected "]" to close the array.',
  EndOfFileExpected: "Nothing may follow the top-level value.",
  UnexpectedEndOfString: "This string is not closed on its line.",
  InvalidUnicode: "A \\u escape needs four hexadecimal digits.",
  InvalidEscapeCharacter: "This string has an unknown escape. Write a backslash as \\\\.",
  InvalidCharacter: "Write tabs and other control characters in a string as escapes.",
};

function failureAt(source: Source, problem: string, start: number, end: number): SyntaxFailure {
  const { text } = source;
  const range = { source, start, end: Math.min(end, text.length) };
  if (text[start] === "\ufffd" || text.slice(start, end).includes("\0")) {
    return new SyntaxFailure("invalid-encoding", range, ENCODING_ADVICE);
  }
  if (text[start] === "\ufeff") {
    const detail = "The engines refuse a byte order mark (BOM) in a JSON file. Save it as UTF-8 without one.";
    return new SyntaxFailure("invalid-json", { source, start: start + 1, end: start + 1 }, detail);
  }
  const before = text.slice(0, start).trimEnd();
  if (before.endsWith(",") && /[}\]]/.test(text[start] ?? "")) {
    const comma = { source, start: before.length - 1, end: before.length };
    return new SyntaxFailure("invalid-json", comma, "JSON allows no comma after the last item.");
  }
  const detail =
    ADVICE[problem] ?? "Expected a string in double quotes, a number, true, false, null, an array or an object.";
  return new SyntaxFailure("invalid-json", range, detail);
}

/** An object that lies no deeper, as in `{"resource": {TYPE: {NAME: [{…}]}}}`, may be a block. */
const MAX_DEPTH_OF_TOP_BLOCKS = 5;

interface OpenContainer {
  readonly start: number;
  /** For an object, keys and values in turn. */
  readonly children: Expression[];
}

function parseValue(source: Source): { value: Expression; weight: number } {
  const top: OpenContainer = { start: 0, children: [] };
  const open = [top];
  let current = top;
  let weight = 0;
  const weigh = (amount: number, start: number): void => {
    weight += amount;
    if (weight > MAX_WEIGHT) throw new SyntaxFailure("file-too-large", { source, start, end: start }, TOO_HEAVY);
  };
  const begin = (start: number, ownWeight: number): void => {
    weigh(ownWeight, start);
    if (open.length > MAX_NESTING) {
      const detail = `tftree reads up to ${MAX_NESTING} levels of arrays and objects.`;
      throw new SyntaxFailure("nesting-too-deep", { source, start, end: start + 1 }, detail);
    }
    current = { start, children: [] };
    open.push(current);
  };
  const finish = (node: Expression): void => {
    open.pop();
    current = open.at(-1) ?? top;
    current.children.push(node);
  };
  const scalar = (value: string | number | boolean | null, start: number, length: number): void => {
    const end = start + length;
    // A template is parsed only later, so its weight is guessed from its length.
    weigh(typeof value === "string" && isTemplateText(value) ? WEIGHT_OF_NAME + length / 3 : 1, start);
    // In generated text, this character stands for an unknown value.
    if (value === "\ufffc" && source.pieces) current.children.push({ kind: "error", source, start, end });
    else if (typeof value === "string") current.children.push({ kind: "json-string", source, start, end, value });
    else if (typeof value !== "number") current.children.push({ kind: "literal", source, start, end, value });
    else current.children.push({ kind: "number", source, start, end, text: source.text.slice(start, end) });
  };
  jsonc.visit(
    source.text,
    {
      onObjectBegin: (start) => begin(start, open.length <= MAX_DEPTH_OF_TOP_BLOCKS ? WEIGHT_OF_BLOCK : 1),
      onArrayBegin: (start) => begin(start, 1),
      onObjectProperty: scalar,
      onLiteralValue: scalar,
      onArrayEnd: (offset) =>
        finish({ kind: "tuple", source, start: current.start, end: offset + 1, items: current.children.slice() }),
      onObjectEnd: (offset) =>
        finish({ kind: "object", source, start: current.start, end: offset + 1, items: pairs(current.children) }),
      onError: (error, start, length) => {
        throw failureAt(source, jsonc.printParseErrorCode(error), start, start + length);
      },
    },
    { disallowComments: true },
  );
  return { value: top.children[0] as Expression, weight };
}

function pairs(children: readonly Expression[]): ObjectItem[] {
  const items = new Array<ObjectItem>(children.length / 2);
  for (let index = 0; index < items.length; index++) {
    items[index] = { key: children[2 * index] as Expression, value: children[2 * index + 1] as Expression };
  }
  return items;
}

/** The engines blame the file's first line, whichever line is at fault. */
function reportWholeFile(fault: Range, report: Report): void {
  const { source } = fault;
  const start = Math.max(0, source.text.search(/\S/));
  if (source.position(start).line >= source.position(fault.start).line) return;
  const related = [{ message: "Reading stopped here", range: fault }];
  report(
    "invalid-json",
    { source, start, end: start + 1 },
    "Nothing in this file counts until it is valid JSON.",
    related,
  );
}

/** Parses a file in JSON syntax. After a syntax error the body is empty. */
export function parseJson(source: Source, report: Report): Body {
  try {
    const { value, weight } = parseValue(source);
    if (value.kind === "object" || value.kind === "tuple") return { ...jsonBody(value, report), weight };
    throw new SyntaxFailure("invalid-json", value, "The file must hold an object, or an array of objects.");
  } catch (thrown) {
    if (!(thrown instanceof SyntaxFailure)) throw thrown;
    report(thrown.code, thrown.range, thrown.detail);
    if (thrown.code !== "file-too-large") reportWholeFile(thrown.range, report);
    return unreadBody(source);
  }
}
