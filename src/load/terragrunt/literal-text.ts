import { textOf } from "../../diagnostics/source.js";
import { escapeTemplate, stringLiteral } from "../../hcl/edits/new-text.js";
import type { Expression, StringExpression } from "../../hcl/syntax.js";
import { computed, type Segment } from "./segments.js";

/** How text is written in a template. */
export interface Quoting {
  /** Splits what is written into escape sequences, line ends and plain runs. */
  readonly tokens: RegExp;
  /** Spells new text for that template. */
  readonly escape: (text: string) => string;
}

const IN_QUOTES: Quoting = {
  tokens: /\\(?:u.{4}|U.{8}|.)|\$\$\{|%%\{|[^\\$%]+|./gs,
  escape: (text) => stringLiteral(text).slice(1, -1),
};

/** For a template file, or a heredoc that keeps its indent. */
export const AS_LINES: Quoting = { tokens: /\$\$\{|%%\{|[^\n$%]+|./gs, escape: escapeTemplate };

/** For a quoted string or a heredoc. */
export function quotingOf(template: Expression): Quoting {
  const written = textOf(template);
  if (written.startsWith('"')) return IN_QUOTES;
  if (!written.startsWith("<<-")) return AS_LINES;
  const lines = written.trimEnd().split("\n").slice(1, -1);
  const indents = lines.filter((line) => line.trim()).map((line) => line.slice(0, leadingSpace(line, 0)));
  const indent = indents.reduce((a, b) => (b.length < a.length ? b : a), indents[0] ?? "");
  return { ...AS_LINES, escape: (text) => escapeTemplate(text).replace(/\n(?!\r?\n)/g, `\n${indent}`) };
}

function leadingSpace(text: string, from: number): number {
  let end = from;
  while (text[end] === " " || text[end] === "\t") end++;
  return end - from;
}

/** Every unit that includes a file meets the same nodes. */
const matched = new WeakMap<StringExpression, readonly Segment[]>();

/**
 * Matches the value of a template's text with what is written, so that each character leads back to its place.
 * `isWhole` says that the node's range includes its quotes or its heredoc's markers.
 */
export function literalSegments(node: StringExpression, quoting: Quoting, isWhole: boolean): readonly Segment[] {
  const segments = matched.get(node) ?? match(node, quoting, isWhole);
  matched.set(node, segments);
  return segments;
}

function match(node: StringExpression, quoting: Quoting, isWhole: boolean): Segment[] {
  const { source, value } = node;
  const opening = quoting === IN_QUOTES ? node.start : source.text.indexOf("\n", node.start);
  const contentStart = isWhole ? opening + 1 : node.start;
  const contentEnd = isWhole && quoting === IN_QUOTES ? node.end - 1 : node.end;
  const segments: Segment[] = [];
  let done = 0;
  for (const { 0: token, index } of source.text.slice(contentStart, contentEnd).matchAll(quoting.tokens)) {
    if (done === value.length) break;
    const end = contentStart + index + token.length;
    const isEscape = token === "$${" || token === "%%{" || (quoting === IN_QUOTES && token.startsWith("\\"));
    if (isEscape) {
      const text = token.startsWith("\\") ? String.fromCodePoint(value.codePointAt(done) ?? 0) : token.slice(1);
      segments.push(computed(text, { source, start: contentStart + index, end }));
      done += text.length;
      continue;
    }
    // A heredoc's indent and what a `~` strips are written, but are not in the value.
    const text = token.slice(Math.max(0, leadingSpace(token, 0) - leadingSpace(value, done)));
    const origin = { source, start: end - text.length, end };
    if (value.startsWith(text, done)) {
      add(segments, { kind: "literal", text, origin, escape: quoting.escape });
      done += text.length;
    } else if (token.trim()) {
      return [...segments, computed(value.slice(done), origin)];
    }
  }
  return done < value.length ? [...segments, computed(value.slice(done), node)] : segments;
}

function add(segments: Segment[], next: Segment): void {
  const last = segments.at(-1);
  if (last?.kind === "literal" && last.origin.end === next.origin.start) {
    segments.splice(-1, 1, { ...last, text: last.text + next.text, origin: { ...last.origin, end: next.origin.end } });
    return;
  }
  // Text that is added at the start of a line belongs after that line's indent, not at the end of the line before.
  if (last?.kind === "literal" && last.text.endsWith("\n")) {
    const { source, start, end } = last.origin;
    const line = { ...last, text: last.text.slice(0, -1), origin: { source, start, end: end - 1 } };
    segments.splice(-1, 1, line, computed("\n", { source, start: end - 1, end }));
  }
  segments.push(next);
}
