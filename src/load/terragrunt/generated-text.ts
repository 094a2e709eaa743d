// The evaluator gives the text of a generated file. This finds where each stretch of it is written, so that a finding
// points there and a fix can edit there.
import { resolve } from "node:path";
import { type Piece, type Range, type Source, textOf } from "../../diagnostics/source.js";
import { escapeTemplate, stringLiteral } from "../../hcl/edits/new-text.js";
import { parseTemplate } from "../../hcl/parse.js";
import type { CallExpression, Expression } from "../../hcl/syntax.js";
import { deadEnd, deeper, elementsOf, evaluateLead, type Lead, withName } from "../../hcl/trace/lead.js";
import { follow, sourcesOf } from "../../hcl/trace/trace.js";
import { textParts } from "../../hcl/values/text.js";
import { markIf, type Value } from "../../hcl/values/value.js";
import { memoize } from "../../util/memoize.js";
import { Functions } from "./functions.js";
import { textIn } from "./settings.js";

/** Stands for an unknown part of a text. The parsers read it as an unknown value in generated text. */
export const HOLE = "\ufffc";
/** Past this many expressions, what is left of a text is taken as a whole. */
const MAX_TRACED = 100_000;

/** How text is written in a template. */
interface Quoting {
  /** Finds the runs that go into the text as they are: at most a line, and no escape sequence. */
  readonly runs: RegExp;
  /** Spells new text for that template. */
  readonly escape?: (text: string) => string;
}

const IN_FILE: Quoting = { runs: /(.*\n|.+)/g };
const IN_LINES: Quoting = { runs: /\$\$\{|%%\{|((?:(?!\$\$\{|%%\{)[^\n])+\n?|\n)/g, escape: escapeTemplate };
const IN_QUOTES: Quoting = {
  runs: /\\(?:u.{4}|U.{8}|.)|\$\$\{|%%\{|"|((?:(?!\$\$\{|%%\{)[^\\"])+)/g,
  escape: (text) => stringLiteral(text).slice(1, -1),
};

/** A value as text, with `HOLE` for each unknown part. A sensitive value is all hole. */
export function textWithHoles(value: Value): string {
  if (value.sensitive || value.kind !== "unknown") return textIn(value) ?? HOLE;
  return textParts(value)
    .map((part) => (typeof part === "string" ? part : HOLE))
    .join("");
}

/** A stretch of generated text. `lead` is the expression that gives it, unless it is written out. */
export interface Stretch extends Piece {
  readonly lead?: Lead;
}

/** Divides a text by where its stretches come from, given the expression that it is the value of. */
export function stretchesOf(text: string, lead: Lead): Stretch[] {
  return new StretchFinder(text).match(lead);
}

const templateIn = /* @__PURE__ */ memoize((source: Source) => parseTemplate(source));

/** Goes through the parts of a template in order, and looks for each in the text, after the one before. */
class StretchFinder {
  private readonly stretches: Stretch[] = [];
  private traced = 0;

  constructor(private readonly text: string) {}

  match(lead: Lead): Stretch[] {
    this.expression(lead);
    const last = this.stretches.at(-1);
    this.fillUpTo(this.text.length, last?.origin ?? lead.expression, last ? undefined : lead);
    return this.stretches;
  }

  private get offset(): number {
    return this.stretches.at(-1)?.end ?? 0;
  }

  private expression(start: Lead): void {
    const lead = follow(start).end;
    const { expression: node, path = [] } = lead;
    if (++this.traced > MAX_TRACED) return;
    if (path.length === 0 && (node.kind === "string" || node.kind === "template")) this.template(lead, quotingOf(node));
    else if (path.length > 0 || node.kind !== "call" || !this.call(node, lead)) this.computed(start, node);
  }

  private template(lead: Lead, quoting: Quoting): void {
    const { expression } = lead;
    if (expression.kind === "string") this.written(withoutMarkers(expression), quoting);
    else this.parts([sourcesOf(lead)].flat(), quoting);
  }

  private parts(parts: readonly Lead[], quoting: Quoting): void {
    for (const part of parts) {
      const { expression: node } = part;
      if (++this.traced > MAX_TRACED) return;
      // Text of the template starts after a quote or a brace, and an interpolated string with its own quote.
      if (
        node.kind === "string" &&
        !/[${]\{~?\s*$/.test(node.source.text.slice(Math.max(0, node.start - 40), node.start))
      ) {
        this.written(node, quoting);
        continue;
      }
      const text = textWithHoles(evaluateLead(part));
      // A word that is filled in, such as a version, may have other uses. So it is not text that a fix may edit.
      if (text === HOLE || !(text.includes("\n") || node.kind.startsWith("template-"))) this.computed(part, node, text);
      else if (node.kind.startsWith("template-")) this.parts([sourcesOf(part)].flat(), quoting);
      else this.expression(part);
    }
  }

  /** Goes into the functions that keep the lines of their text. Says whether this is one. */
  private call(node: CallExpression, lead: Lead): boolean {
    const [first, second] = node.arguments.map((expression) => ({ expression, scope: lead.scope }));
    if (!first || node.expandsLast) return false;
    if (node.name === "chomp" || node.name === "trimspace") this.expression(first);
    else if (node.name === "indent" && second) this.expression(second);
    else if (node.name === "join" && second)
      for (const item of elementsOf(second, evaluateLead(second))) this.expression(item.lead);
    else return (node.name === "file" || node.name === "templatefile") && this.file(first, second);
    return true;
  }

  private file(path: Lead, variables: Lead | undefined): boolean {
    const [functions, name] = [path.scope?.functions, textIn(evaluateLead(path))];
    if (!(functions instanceof Functions) || name === undefined) return false;
    const { evaluation, folder } = functions.file;
    const source = evaluation.textAt(resolve(folder, name));
    if (source && !variables) this.written({ source, start: 0, end: source.text.length }, IN_FILE);
    const expression = source && variables && templateIn(source);
    const given = variables && evaluateLead(variables);
    if (!expression || !given || !("entries" in given)) return source !== undefined && !variables;
    let scope: Lead["scope"] = { variable: () => undefined, functions };
    for (const [key, value] of given.entries)
      scope = withName(scope, key, markIf(given.sensitive, value), deeper(variables, [{ key }]));
    if (expression.kind === "string") this.written(expression, IN_LINES);
    else
      this.parts(
        (expression.kind === "template" ? expression.parts : [expression]).map((part) => ({ expression: part, scope })),
        IN_LINES,
      );
    return true;
  }

  private computed(lead: Lead, origin: Range, text = textWithHoles(evaluateLead(lead))): void {
    const core = text.trim();
    const start = core ? this.text.indexOf(core, this.offset) : -1;
    if (start >= 0) this.fillUpTo(start + core.length, origin, lead);
  }

  /** White space may differ between what is written and the text, by a heredoc's indent, a `~` or `trimspace`. */
  private written(range: Range, quoting: Quoting): void {
    const { source } = range;
    const { text } = this;
    for (const { 1: run, index } of textOf(range).matchAll(quoting.runs)) {
      if (!run) continue;
      const core = run.trim();
      // The core lies from `from` to `to` in the run, and `shift` further on in the text.
      let from = core ? run.indexOf(core) : run.endsWith("\n") ? run.search(/\r?\n/) : 0;
      let to = from + core.length;
      const found = text.indexOf(core, this.offset);
      const shift = found - from;
      if (found < 0) continue;
      while (from > 0 && from + shift > this.offset && run[from - 1] === text[from + shift - 1]) from--;
      while (to < run.length && run[to] === text[to + shift]) to++;
      if (from === to) continue;
      const origin = { source, start: range.start + index + from, end: range.start + index + to };
      this.fillUpTo(from + shift, origin);
      this.stretches.push({ kind: "literal", start: from + shift, end: to + shift, origin, escape: quoting.escape });
    }
  }

  private fillUpTo(end: number, origin: Range, lead = deadEnd(origin)): void {
    const start = this.offset;
    const kind = this.text.slice(start, end).includes(HOLE) ? "unknown" : "computed";
    if (start < end) this.stretches.push({ kind, start, end, origin, lead });
  }
}

/** The range of a string without the first and the last line of a heredoc. */
function withoutMarkers(node: Expression): Range {
  const written = textOf(node);
  if (!written.startsWith("<<")) return node;
  const { source, start } = node;
  return { source, start: start + written.indexOf("\n") + 1, end: start + written.trimEnd().lastIndexOf("\n") + 1 };
}

/** Every unit that includes a file meets the same templates. */
const quotingOf = /* @__PURE__ */ memoize((template: Expression): Quoting => {
  const written = textOf(template);
  if (!written.startsWith("<<")) return IN_QUOTES;
  if (!written.startsWith("<<-")) return IN_LINES;
  const lines = written.trimEnd().split("\n").slice(1, -1);
  const indents = lines.filter((line) => line.trim()).map((line) => /^[ \t]*/.exec(line)?.[0] ?? "");
  const indent = indents.reduce((a, b) => (b.length < a.length ? b : a), indents[0] ?? "");
  return { ...IN_LINES, escape: (text) => escapeTemplate(text).replace(/\n(?!\r?\n)/g, `\n${indent}`) };
});

/** The pieces of a Source. `mended` is as long as `text`, and what differs in it can no longer be edited. */
export function piecesOf(stretches: readonly Stretch[], text: string, mended: string): Piece[] {
  const pieces: Piece[] = [];
  for (const { lead: _, ...piece } of stretches) {
    const last = pieces.at(-1);
    const { start, end, origin } = piece;
    if (text.slice(start, end) !== mended.slice(start, end)) {
      pieces.push({ ...piece, kind: "unknown" });
    } else if (last?.kind !== "literal" || piece.kind !== "literal") {
      pieces.push(piece);
    } else if (last.origin.source === origin.source && last.origin.end === origin.start) {
      pieces.splice(-1, 1, { ...last, end, origin: { ...last.origin, end: origin.end } });
    } else if (text[start - 1] === "\n") {
      // Text that is added at the start of a line belongs after that line's indent, not at the end of the line before.
      const line = { ...last, end: start - 1, origin: { ...last.origin, end: last.origin.end - 1 } };
      const lineEnd = { ...last.origin, start: last.origin.end - 1 };
      pieces.splice(-1, 1, line, { kind: "computed", start: start - 1, end: start, origin: lineEnd }, piece);
    } else pieces.push(piece);
  }
  return pieces;
}
