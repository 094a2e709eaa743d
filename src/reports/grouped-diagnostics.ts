import { dirname } from "node:path";
import { type Diagnostic, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import { formatRange } from "../diagnostics/source.js";
import { addToGroup } from "../util/groups.js";
import { displayPath } from "../util/paths.js";
import { someOf } from "../util/some-of.js";
import { plural } from "../util/wording.js";
import { formatDiagnostic, formatHeading } from "./diagnostics-text.js";
import { PLAIN, printable, type Style } from "./terminal.js";

/** Up to this many diagnostics with one cause are each shown in full. */
const MAX_UNGROUPED = 2;
/** How many further places of a repeated warning are listed. Those of an error all are, since each must be mended. */
const MAX_WARNING_PLACES = 3;

/** One command mends all of these, whichever module each is about. */
const MISSING_MODULE_CODES = ["module-not-installed", "module-stale"];

function causeOf({ severity, code, detail }: Diagnostic): string {
  return MISSING_MODULE_CODES.includes(code) ? `${severity} ${code}` : `${severity} ${code} ${detail}`;
}

function formatMissingModules(first: Diagnostic, group: readonly Diagnostic[], style: Style): string {
  const folders = [...new Set(group.flatMap(({ range }) => (range ? dirname(range.source.filename) : [])))];
  const lines = [
    formatHeading({ ...first, range: undefined }, style),
    `  This holds for ${plural(group.length, "call")} in ${plural(folders.length, "folder")}: ${someOf(folders, (folder) => printable(displayPath(folder)), 2)}.`,
    "  What those modules need is missing from this answer.",
    `  Run "tftree get" (with -r for many roots), or pass --fetch to read them and write nothing here.`,
  ];
  return `${lines.join("\n")}\n`;
}

function formatRepeated(first: Diagnostic, others: readonly Diagnostic[], style: Style): string {
  const shown = first.severity === "error" ? others : others.slice(0, MAX_WARNING_PLACES);
  const lines = [
    `  The same in ${plural(others.length, "more place")}:`,
    ...shown.flatMap(({ range }) => (range ? `    ${printable(formatRange(range))}` : [])),
    ...(shown.length < others.length ? [style.dim(`    and ${others.length - shown.length} more`)] : []),
  ];
  return `${formatDiagnostic(first, style)}${lines.join("\n")}\n`;
}

/**
 * Diagnostics for people, each followed by an empty line. Those that repeat for one cause are shown once, with their
 * places, and missing modules are summed up at the end. Give it those of all roots at once.
 */
export function formatDiagnostics(diagnostics: Iterable<Diagnostic>, style: Style = PLAIN): string {
  const all = tidyDiagnostics(diagnostics);
  const byCause = new Map<string, Diagnostic[]>();
  for (const item of all) addToGroup(byCause, causeOf(item), item);

  const paragraphs: string[] = [];
  const missingModules: string[] = [];
  for (const item of all) {
    const group = byCause.get(causeOf(item)) ?? [];
    if (group.length <= MAX_UNGROUPED) paragraphs.push(formatDiagnostic(item, style));
    else if (item !== group[0]) continue;
    else if (MISSING_MODULE_CODES.includes(item.code)) missingModules.push(formatMissingModules(item, group, style));
    else paragraphs.push(formatRepeated(item, group.slice(1), style));
  }
  return [...paragraphs, ...missingModules].map((paragraph) => `${paragraph}\n`).join("");
}
