import type { Report } from "../../diagnostics/diagnostic.js";
import { type Range, Source, textOf } from "../../diagnostics/source.js";
import { parseExpression, parseTemplate } from "../parse.js";
import type { Expression, JsonStringExpression, StringExpression } from "../syntax.js";
import { childrenOf } from "../syntax.js";

type Quoted = JsonStringExpression | StringExpression;

/** What a string has been read as, so that the nodes inside it keep their identity. */
const templates = new WeakMap<JsonStringExpression, Expression>();
const expressions = new WeakMap<Quoted, Expression>();

/** Turns an offset into a string's value into one into its file, where each escape takes more room. */
function offsetsInFile(node: Quoted): (offset: number) => number {
  const written = textOf(node);
  if (!written.includes("\\")) return (offset) => node.start + 1 + offset;
  const offsets: number[] = [];
  for (let at = 1; at < written.length; at++) {
    offsets.push(node.start + at);
    if (written[at] === "\\") at += written[at + 1] === "u" ? "uXXXX".length : 1;
  }
  return (offset) => offsets[offset] ?? node.end - 1;
}

/** Parses the string's value, then moves the ranges into the file. */
function parseInside(node: Quoted, report: Report, parse: typeof parseTemplate): Expression | undefined {
  const { source } = node;
  const inFile = offsetsInFile(node);
  const moved = ({ start, end }: Range): Range => ({ source, start: inFile(start), end: inFile(end) });
  const move = (part: Expression): void => {
    Object.assign(part, moved(part));
    childrenOf(part).forEach(move);
  };
  const value = new Source(source.filename, node.value, { confidential: () => source.confidential });
  const result = parse(value, (code, range, detail) => report(code, range && moved(range), detail));
  if (result) move(result);
  return result;
}

/** Whether a text means more than itself when it is read as a template. */
export function isTemplateText(text: string): boolean {
  return text.includes("${") || text.includes("%{");
}

/** A JSON string read as a template, as it is wherever variables are allowed. */
export function jsonTemplate(node: JsonStringExpression, report: Report): Expression | undefined {
  const { source, start, end, value } = node;
  if (!isTemplateText(value)) return { kind: "string", source, start, end, value };
  const template = templates.get(node) ?? parseInside(node, report, parseTemplate);
  if (template) templates.set(node, template);
  return template;
}

/** Reads a JSON string as native syntax, as where a reference, a keyword or a type is expected. Any other node stays. */
export function jsonExpression(node: Expression, report: Report): Expression | undefined {
  return node.kind === "json-string" ? quotedExpression(node, report) : node;
}

/** The same for a string of either syntax, since Terraform 0.11 wanted quotes around references and keywords. */
export function quotedExpression(node: Expression, report: Report): Expression | undefined {
  if (node.kind !== "json-string" && node.kind !== "string") return node;
  const expression = expressions.get(node) ?? parseInside(node, report, parseExpression);
  if (expression) expressions.set(node, expression);
  return expression;
}
