import { type Diagnostic, reportTo } from "../../diagnostics/diagnostic.js";
import { Source, textOf } from "../../diagnostics/source.js";
import { quote } from "../../util/wording.js";
import { isIdentifier } from "../native/characters.js";
import { parseExpression } from "../parse.js";
import type { Expression } from "../syntax.js";
import { deeper } from "./edit.js";

/** A block to add. */
export interface NewBlock {
  readonly type: string;
  readonly labels?: readonly string[] | undefined;
  /** Each value is an expression in native syntax, such as `"text"` with its quotes. */
  readonly attributes?: Readonly<Record<string, string>> | undefined;
  readonly blocks?: readonly NewBlock[] | undefined;
}

const ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", '"': '\\"', "\\": "\\\\" };

/** The quoted string that has this value, in native syntax. */
export function stringLiteral(value: string): string {
  const escaped = value.replace(
    /["\\\p{Cc}]/gu,
    (character) => ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `"${escapeTemplate(escaped)}"`;
}

export function escapeTemplate(text: string): string {
  return text.replace(/([$%])\{/g, "$1$1{");
}

function parsed(expression: string): Expression {
  const problems: Diagnostic[] = [];
  const node = parseExpression(new Source("expression", `${expression}\n`), reportTo(problems));
  if (!node) throw new RangeError(`${quote(expression)} is not an expression. ${problems[0]?.detail}`);
  return node;
}

/** An expression for a line with this indentation. */
export function nativeValue(expression: string, indent: string): string {
  const text = textOf(parsed(expression));
  // Indenting a heredoc would change its value.
  return /<<-?\S+\r?\n/.test(text) ? text : text.replace(/\n(?=.)/g, `\n${indent}`);
}

/** `name = expression`, with no indentation before it and no line end after it. */
export function nativeAttribute(name: string, expression: string, indent: string): string {
  const key = isIdentifier(name) ? name : stringLiteral(name);
  return `${key} = ${nativeValue(expression, indent)}`;
}

export function nativeBlock({ type, labels = [], attributes = {}, blocks = [] }: NewBlock, indent: string): string {
  const inner = deeper(indent);
  const lines = Object.entries(attributes).map(([name, value]) => `${inner}${nativeAttribute(name, value, inner)}\n`);
  const parts = [lines.join(""), ...blocks.map((block) => `${inner}${nativeBlock(block, inner)}\n`)];
  const content = parts.filter((part) => part !== "").join("\n");
  return `${[type, ...labels.map(stringLiteral)].join(" ")} {${content && `\n${content}${indent}`}}`;
}

export function jsonProperty(name: string, value: string): string {
  return `${JSON.stringify(name)}: ${value}`;
}

function jsonObject(properties: readonly string[]): string {
  return properties.length === 0 ? "{}" : `{ ${properties.join(", ")} }`;
}

/** An expression in JSON syntax. Constants stay plain, since many arguments accept no template. */
export function jsonValue(expression: string): string {
  return jsonOf(parsed(expression));
}

function jsonOf(node: Expression): string {
  if (node.kind === "string") return JSON.stringify(escapeTemplate(node.value));
  if (node.kind === "literal" || (node.kind === "number" && !/^0\d/.test(node.text))) return textOf(node);
  if (node.kind === "tuple") return `[${node.items.map(jsonOf).join(", ")}]`;
  if (node.kind === "key") return JSON.stringify(node.name);
  if (node.kind === "object" && node.items.every(({ key }) => key.kind === "key" || key.kind === "string")) {
    return jsonObject(node.items.map(({ key, value }) => `${jsonOf(key)}: ${jsonOf(value)}`));
  }
  const text = textOf(node);
  return JSON.stringify(`\${${text}${text.includes("\n") ? "\n" : ""}}`);
}

/** A block as a property, with one more object for each label. */
export function jsonBlock({ type, labels = [], attributes = {}, blocks = [] }: NewBlock): string {
  const properties = Object.entries(attributes).map(([name, value]) => jsonProperty(name, jsonValue(value)));
  const body = jsonObject([...properties, ...blocks.map(jsonBlock)]);
  return jsonProperty(
    type,
    labels.reduceRight((inner, label) => jsonObject([jsonProperty(label, inner)]), body),
  );
}
