import { dirname } from "node:path";
import { type Diagnostic, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import { formatRange } from "../diagnostics/source.js";
import { addToGroup } from "../util/groups.js";
import { displayPath } from "../util/paths.js";
import { someOf } from "../util/some-of.js";
import { plural, quote } from "../util/wording.js";
import { deploymentsSentence, formatDiagnostic, formatHeading } from "./diagnostics-text.js";
import { PLAIN, printable, type Style } from "./terminal.js";

/** Up to this many diagnostics with one cause are each shown in full. */
const MAX_UNGROUPED = 2;
/** How many further places of a repeated finding are listed. An error gets more, since each must be mended. */
const MAX_PLACES = { warning: 3, error: 20 };

/** One command mends all of these, whichever module each is about. */
const MISSING_MODULE_CODES = ["module-not-installed", "module-stale"];
/** Each names another source, but where there are many, the cause is mostly one: the network or the cache. */
const DOWNLOAD_CODES = ["download-failed", "discovery-failed", "not-in-cache"];
const MAX_DOWNLOAD_EXAMPLES = 3;

type Group = readonly [Diagnostic, ...Diagnostic[]];

function causeOf({ severity, code, detail }: Diagnostic): string {
  const isSummedUp = MISSING_MODULE_CODES.includes(code) || DOWNLOAD_CODES.includes(code);
  return isSummedUp ? `${severity} ${code}` : `${severity} ${code} ${detail}`;
}

/** `3 folders: a, b and 1 more` */
function describeFolders(group: readonly Diagnostic[]): string {
  const folders = [...new Set(group.flatMap(({ range }) => (range ? dirname(range.source.filename) : [])))];
  return `${plural(folders.length, "folder")}: ${someOf(folders, (folder) => printable(quote(displayPath(folder))), 1)}`;
}

function formatMissingModules(group: Group, style: Style): string {
  const lines = [
    formatHeading({ ...group[0], range: undefined }, style),
    `  This holds for ${plural(group.length, "call")} in ${describeFolders(group)}.`,
    "  What those modules need is missing from this answer.",
    `  Pass --fetch to read them and write nothing here, or run "tftree get" (with -r for many roots).`,
  ];
  return `${lines.join("\n")}\n`;
}

function formatFailedDownloads(group: Group, style: Style): string {
  const firstByDetail = new Map<string, Diagnostic>();
  for (const item of group) if (!firstByDetail.has(item.detail)) firstByDetail.set(item.detail, item);
  const shown = [...firstByDetail.values()].slice(0, MAX_DOWNLOAD_EXAMPLES);
  const others = group.filter((item) => !shown.includes(item));
  const examples = shown.map((item) => formatDiagnostic(item, style)).join("\n");
  if (others.length === 0) return examples;
  const places = others.some(({ range }) => range) ? `, in ${describeFolders(others)}` : "";
  return `${examples}  And ${others.length} more with this code${places}. --json lists them all.\n`;
}

function formatRepeated([first, ...others]: Group, style: Style): string {
  const shown = others.slice(0, MAX_PLACES[first.severity]);
  const lines = [
    `  The same in ${plural(others.length, "more place")}:`,
    ...shown.flatMap((item) =>
      item.range ? `    ${printable([formatRange(item.range), ...deploymentsSentence(item)].join("  "))}` : [],
    ),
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
    const sameCause = byCause.get(causeOf(item)) ?? [];
    if (sameCause.length <= MAX_UNGROUPED) {
      paragraphs.push(formatDiagnostic(item, style));
    } else if (item === sameCause[0]) {
      const group: Group = [item, ...sameCause.slice(1)];
      if (MISSING_MODULE_CODES.includes(item.code)) missingModules.push(formatMissingModules(group, style));
      else if (DOWNLOAD_CODES.includes(item.code)) paragraphs.push(formatFailedDownloads(group, style));
      else paragraphs.push(formatRepeated(group, style));
    }
  }
  return [...paragraphs, ...missingModules].map((paragraph) => `${paragraph}\n`).join("");
}
