// Diagnostics as text for people.

import { dirname } from "node:path";
import { maskSource } from "../../addresses/module-source.js";
import type { Severity } from "../../diagnostics/codes.js";
import { type Diagnostic, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { formatRange, type Range } from "../../diagnostics/source.js";
import { addToGroup, groupBy } from "../../util/collections.js";
import { displayPath } from "../../util/paths.js";
import { plural, quote, someOf } from "../../util/wording.js";
import { firstLines, indent, linesOf, paragraphs, section } from "../text/layout.js";
import { displayWidth, PLAIN, printable, type Style } from "../text/terminal.js";

/** How much of a long line is shown on each side of where a range starts. */
const MAX_CONTEXT = 120;
/** How far around that a string is searched for secrets. */
const MAX_MASKED_CONTEXT = 10_000;
const MAX_NAMED = 8;

/** Up to this many diagnostics with one cause are each shown in full. */
const MAX_UNGROUPED = 2;
/** How many further places of a repeated finding are listed. An error gets more, since each must be mended. */
const MAX_PLACES = { warning: 3, error: 20 };

/** One command mends all of these, whichever module each is about. */
const MISSING_MODULE_CODES = ["module-not-installed", "module-stale"];
/** Each names another source, but where there are many, the cause is mostly one: the network or the cache. */
const DOWNLOAD_CODES = ["download-failed", "discovery-failed", "not-in-cache"];
const MAX_DOWNLOAD_EXAMPLES = 3;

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
    displayPath(root) + (names[0] ? ` (${someOf(names, String, MAX_NAMED)})` : "");
  return [`For ${someOf([...byRoot], describe, MAX_NAMED)}.`];
}

/** One diagnostic for people: its place, its summary, the source line with the range underlined, and what to do. */
export function formatDiagnostic(item: Diagnostic, style: Style = PLAIN): string {
  const { severity, detail, range, related } = item;
  const places = related.map((other) => `${formatRange(other.range)}: ${other.message}`);
  const sentences = linesOf(detail || undefined, deploymentsSentence(item), places).map(printable);
  const quoted = range && snippet(range, paintOf(severity, style), style);
  return paragraphs(linesOf(formatHeading(item, style), quoted, indent(sentences)));
}

/** Whether `--fetch` or `get` would read more. */
export function lacksModules({ diagnostics }: { readonly diagnostics: readonly Diagnostic[] }): boolean {
  return diagnostics.some(({ code }) => MISSING_MODULE_CODES.includes(code));
}

function causeOf({ severity, code, detail }: Diagnostic): string {
  const isSummedUp = MISSING_MODULE_CODES.includes(code) || DOWNLOAD_CODES.includes(code);
  return isSummedUp ? `${severity} ${code}` : `${severity} ${code} ${detail}`;
}

/** `3 folders: a, b and 1 more` */
function describeFolders(group: readonly Diagnostic[]): string {
  const folders = [...new Set(group.flatMap(({ range }) => (range ? dirname(range.source.filename) : [])))];
  return `${plural(folders.length, "folder")}: ${someOf(folders, (folder) => printable(quote(displayPath(folder))), 1)}`;
}

function formatMissingModules(first: Diagnostic, group: readonly Diagnostic[], style: Style): string {
  const lines = [
    `This holds for ${plural(group.length, "call")} in ${describeFolders(group)}.`,
    "What those modules need is missing from this answer.",
    `Pass --fetch to read them and write nothing here, or run "tftree get" (with -r for many roots).`,
  ];
  return paragraphs(section(formatHeading({ ...first, range: undefined }, style), lines));
}

function formatFailedDownloads(group: readonly Diagnostic[], style: Style): string {
  const shown = [...groupBy(group, ({ detail }) => detail).values()]
    .slice(0, MAX_DOWNLOAD_EXAMPLES)
    .map(([first]) => first);
  const others = group.filter((item) => !shown.includes(item));
  const examples = shown.map((item) => formatDiagnostic(item, style)).join("\n");
  if (others.length === 0) return examples;
  const places = others.some(({ range }) => range) ? `, in ${describeFolders(others)}` : "";
  return `${examples}  And ${others.length} more with this code${places}. --json lists them all.\n`;
}

function formatRepeated(first: Diagnostic, others: readonly Diagnostic[], style: Style): string {
  const places = others.flatMap((item) =>
    item.range ? printable([formatRange(item.range), ...deploymentsSentence(item)].join("  ")) : [],
  );
  const title = `The same in ${plural(others.length, "more place")}:`;
  return (
    formatDiagnostic(first, style) +
    paragraphs(indent([title, ...indent(firstLines(places, MAX_PLACES[first.severity]))]))
  );
}

/**
 * Diagnostics for people, each followed by an empty line. Those that repeat for one cause are shown once, with their
 * places, and missing modules are summed up at the end. Give it those of all roots at once.
 */
export function formatDiagnostics(diagnostics: Iterable<Diagnostic>, style: Style = PLAIN): string {
  const all = tidyDiagnostics(diagnostics);
  const byCause = groupBy(all, causeOf);
  const texts: string[] = [];
  const missingModules: string[] = [];
  for (const item of all) {
    const group = byCause.get(causeOf(item)) ?? [];
    if (group.length <= MAX_UNGROUPED) texts.push(formatDiagnostic(item, style));
    else if (item !== group[0]) continue;
    else if (MISSING_MODULE_CODES.includes(item.code)) missingModules.push(formatMissingModules(item, group, style));
    else if (DOWNLOAD_CODES.includes(item.code)) texts.push(formatFailedDownloads(group, style));
    else texts.push(formatRepeated(item, group.slice(1), style));
  }
  return [...texts, ...missingModules].map((text) => `${text}\n`).join("");
}
