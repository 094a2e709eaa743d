import { type Range, type Source, textOf } from "../../diagnostics/source.js";
import type { Attribute, Block } from "../../hcl/syntax.js";

/** Text to put in place of a range, laid out as `fmt` would. Its lines end in "\n", whatever the file's do. */
export interface Edit extends Range {
  readonly text: string;
}

/** By local name. */
type Sources = ReadonlyMap<string, string>;

export function lineEnd(text = ""): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

function insert(source: Source, at: number, text: string): Edit {
  return { source, start: at, end: at, text };
}

function lineStart({ text }: Source, offset: number): number {
  return text.lastIndexOf("\n", offset - 1) + 1;
}

function indentAt(source: Source, offset: number): string {
  return /^[ \t]*/.exec(source.text.slice(lineStart(source, offset), offset))?.[0] ?? "";
}

/** One more level, in the style of the present indentation. */
function deeper(indent: string): string {
  return indent + (indent.startsWith("\t") ? "\t" : "  ");
}

/** The start of the line of a body's closing brace, if the brace is the first thing on it. */
function closingLine({ source, end }: Range): number | undefined {
  const start = lineStart(source, end - 1);
  return source.text.slice(start, end - 1).trim() === "" ? start : undefined;
}

/** An entry over several lines is aligned with nothing, so `fmt` leaves its neighbours as they are. */
function entryLines(sources: Sources, indent: string): string {
  return Array.from(
    sources,
    ([name, source]) => `${indent}${name} = {\n${deeper(indent)}source = "${source}"\n${indent}}\n`,
  ).join("");
}

function requiredProvidersLines(sources: Sources, indent: string): string {
  return `${indent}required_providers {\n${entryLines(sources, deeper(indent))}${indent}}\n`;
}

/** Puts properties first in a JSON object, each after the same white space as its present first one. */
function addProperties({ source, start, end }: Range, properties: readonly string[]): Edit[] {
  const [whole, gap = "", next] = /^\{(\s*)(.)/.exec(source.text.slice(start, end)) ?? [];
  if (!whole) return [];
  const text = properties.map((property) => gap.replaceAll("\r", "") + property).join(",");
  return [insert(source, start + 1, next === "}" ? text : `${text},`)];
}

/** New entries at the end of a `required_providers` block. */
export function addEntries({ body, start: blockStart }: Block, sources: Sources): Edit[] {
  if (body.syntax === "json") {
    return addProperties(
      body,
      Array.from(sources, ([name, source]) => `"${name}": { "source": "${source}" }`),
    );
  }
  const { source, attributes } = body;
  const [first] = attributes;
  const outer = indentAt(source, blockStart);
  const isOneLine = first !== undefined && !source.text.slice(body.start, first.start).includes("\n");
  const indent = first && !isOneLine ? indentAt(source, first.start) : deeper(outer);
  const closing = closingLine(body);
  if (closing !== undefined) return [insert(source, closing, entryLines(sources, indent))];

  // A block on one line has to be opened up.
  const inside = textOf(body).slice(1, -1);
  const end = body.end - 1;
  const lines = `\n${entryLines(sources, indent)}${outer}`;
  const last: Edit = { source, start: end - (inside.length - inside.trimEnd().length), end, text: lines };
  if (!isOneLine) return [last];
  const start = body.start + 1;
  return [{ source, start, end: start + inside.length - inside.trimStart().length, text: `\n${indent}` }, last];
}

/** A `required_providers` block at the end of a `terraform` block, unless that is on one line. */
export function addToSettings({ body }: Block, sources: Sources): Edit[] | undefined {
  const closing = closingLine(body);
  if (closing === undefined) return undefined;
  const item = body.attributes[0] ?? body.blocks[0];
  const lines = requiredProvidersLines(sources, item ? indentAt(body.source, item.start) : deeper(""));
  return [insert(body.source, closing, item ? `\n${lines}` : lines)];
}

/** A `terraform` block at the end of a file. */
export function addSettings(source: Source, sources: Sources): Edit {
  const { text } = source;
  const gap = text.length === source.contentStart ? "" : text.endsWith("\n") ? "\n" : "\n\n";
  return insert(source, text.length, `${gap}terraform {\n${requiredProvidersLines(sources, deeper(""))}}\n`);
}

/** A `source` for an entry that has none. */
export function addSource({ expression, syntax }: Attribute, address: string): Edit[] {
  const { source, start, end } = expression;
  const isJson = syntax === "json";
  if (expression.kind !== "object") {
    // The old form, a bare constraint. A heredoc could not be followed by a brace.
    if (source.text.startsWith("<<", start)) return [];
    const opening = isJson ? `{ "source": "${address}", "version": ` : `{ source = "${address}", version = `;
    return [insert(source, start, opening), insert(source, end, " }")];
  }
  if (isJson) return addProperties(expression, [`"source": "${address}"`]);

  const [first] = expression.items;
  const closing = closingLine(expression);
  if (!first && closing !== undefined)
    return [insert(source, closing, `${deeper(indentAt(source, start))}source = "${address}"\n`)];
  if (!first) return [insert(source, start + 1, ` source = "${address}"${end - start === 2 ? " " : ""}`)];
  const { key, value } = first;
  if (lineStart(source, key.start) <= start) return [insert(source, key.start, `source = "${address}", `)];
  // `fmt` lines up the equals signs of neighbouring items, unless a value goes on over more lines.
  const width = textOf(value).includes("\n") ? 0 : source.text.indexOf("=", key.end) - key.start;
  return [insert(source, key.start, `${"source ".padEnd(width)}= "${address}"\n${indentAt(source, key.start)}`)];
}
