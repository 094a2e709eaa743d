import { dirname } from "node:path";
import { maskSource } from "../addresses/module-source.js";
import type { Severity } from "../diagnostics/codes/index.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { formatRange, type Range } from "../diagnostics/source.js";
import { addToGroup } from "../util/groups.js";
import { displayPath } from "../util/paths.js";
import { someOf } from "../util/some-of.js";
import { displayWidth, PLAIN, printable, type Style } from "./terminal.js";

/** How much of a long line is shown on each side of where a range starts. */
const MAX_CONTEXT = 120;
/** How far around that a string is searched for secrets. */
const MAX_MASKED_CONTEXT = 10_000;
const MAX_NAMED = 8;

function forTerminal(text: string): string {
  return printable(text.replaceAll("\t", "  ").replaceAll("\ufeff", ""));
}

/** The line on which a range starts, as the text before, in and after it. */
function excerpt({ source: { text }, start, end }: Range): [string, string, string] {
  const before = text.slice(Math.max(0, start - MAX_MASKED_CONTEXT), start);
  const head = before.slice(before.lastIndexOf("\n") + 1);
  const [tail = ""] = text.slice(start, start + MAX_MASKED_CONTEXT).split(/\r?\n/, 1);
  const line = head + tail;
  const masked = /[@?&]/.test(line) ? line.replace(/(?<=")[^"\s]+/g, maskSource) : line;
  let common = 0;
  if (masked !== line) while (masked[common] === line[common]) common++;
  // Masking changes the length of the line after the first secret.
  const move = (offset: number): number =>
    masked === line || offset <= common ? offset : Math.max(common, offset + masked.length - line.length);
  const from = move(head.length);
  const to = Math.min(move(head.length + Math.min(end - start, tail.length)), from + MAX_CONTEXT);
  return [
    from > MAX_CONTEXT ? `…${masked.slice(from - MAX_CONTEXT, from)}` : masked.slice(0, from),
    masked.slice(from, to),
    masked.length > from + MAX_CONTEXT ? `${masked.slice(to, from + MAX_CONTEXT)}…` : masked.slice(to),
  ];
}

function snippet(range: Range, paint: (text: string) => string, style: Style): string[] {
  if (range.source.confidential) return [];
  const [before, marked, after] = excerpt(range).map(forTerminal) as [string, string, string];
  const number = String(range.source.position(range.start).line);
  const underline = " ".repeat(displayWidth(before)) + paint("^".repeat(Math.max(1, displayWidth(marked))));
  return [
    `  ${style.dim(`${number} |`)} ${before}${marked}${after}`.trimEnd(),
    `  ${" ".repeat(number.length)} ${style.dim("|")} ${underline}`,
  ];
}

function paintOf(severity: Severity, style: Style): (text: string) => string {
  return severity === "error" ? style.red : style.yellow;
}

/** `path:line:column: error: Summary [code]` */
export function formatHeading({ severity, code, summary, range }: Diagnostic, style: Style): string {
  const place = range ? `${style.bold(printable(formatRange(range)))}: ` : "";
  const label = paintOf(severity, style)(style.bold(severity));
  return `${place}${label}: ${printable(summary)} ${style.dim(`[${printable(code)}]`)}`;
}

/** `For app (dev, prod) and db.` It is left out where the place already says all: a root's own file, and no deployment. */
export function deploymentsSentence({ deployments = [], range }: Diagnostic): string[] {
  const byRoot = new Map<string, string[]>();
  for (const { root, deployment } of deployments) addToGroup(byRoot, root, deployment ?? "");
  const folder = range && dirname(range.source.filename);
  if (deployments.every(({ root, deployment }) => deployment === undefined && root === folder)) return [];
  const describe = ([root, names]: [string, string[]]): string =>
    displayPath(root) + (names[0] ? ` (${someOf(names, (name) => name, MAX_NAMED)})` : "");
  return [`For ${someOf([...byRoot], describe, MAX_NAMED)}.`];
}

/** One diagnostic for people: its place, its summary, the source line with the range underlined, and what to do. */
export function formatDiagnostic(item: Diagnostic, style: Style = PLAIN): string {
  const { severity, detail, range, related } = item;
  const lines = [
    formatHeading(item, style),
    ...(range ? snippet(range, paintOf(severity, style), style) : []),
    ...(detail ? [`  ${printable(detail)}`] : []),
    ...deploymentsSentence(item).map((sentence) => `  ${printable(sentence)}`),
    ...related.map((other) => `  ${printable(formatRange(other.range))}: ${printable(other.message)}`),
  ];
  return `${lines.join("\n")}\n`;
}
