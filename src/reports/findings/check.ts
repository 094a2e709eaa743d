import type { CheckResult } from "../../checks/checker.js";
import { BUILT_IN_RULES } from "../../checks/rules/index.js";
import type { Severity } from "../../diagnostics/codes.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { formatRange, type Range, rangeToJson } from "../../diagnostics/source.js";
import { compareText, groupBy } from "../../util/collections.js";
import { plural } from "../../util/wording.js";
import { reportToJson } from "../json/common.js";
import type { CheckJson } from "../json/types.js";
import { indent, paragraphs, table } from "../text/layout.js";
import { PLAIN, printable, type Style } from "../text/terminal.js";
import { deploymentsSentence, formatDiagnostics, formatHeading, lacksModules } from "./diagnostics.js";
import { formatSarif } from "./sarif.js";

/** The ways to print the findings of `check`. */
export type CheckFormat = "text" | "line" | "json" | "sarif" | "github";

/** With more findings than this, a reader is told how to take them in smaller parts. */
const MAX_FINDINGS_WITHOUT_ADVICE = 20;

function withSeverity({ diagnostics }: CheckResult, wanted: Severity): Diagnostic[] {
  return diagnostics.filter(({ severity }) => severity === wanted);
}

function checkToJson(result: CheckResult): CheckJson {
  const { valid, complete, diagnostics, olderCount, reach } = result;
  const own = {
    valid,
    complete,
    error_count: withSeverity(result, "error").length,
    warning_count: withSeverity(result, "warning").length,
    older_count: olderCount,
    checked_count: reach?.checked,
    folder_count: reach?.all,
  };
  return reportToJson(own, diagnostics);
}

function annotationPlace(range: Range): Record<string, string | number> {
  const { filename, start, end } = rangeToJson(range);
  const lines = { file: filename, line: start.line, endLine: end.line };
  // GitHub takes columns only within one line.
  return start.line === end.line ? { ...lines, col: start.column, endColumn: end.column } : lines;
}

/** A workflow command of GitHub Actions, which shows as an annotation on the line. */
function toAnnotation(item: Diagnostic): string {
  const { severity, code, summary, detail, range, related } = item;
  const properties = Object.entries({ ...(range && annotationPlace(range)), title: `${summary} [${code}]` }).map(
    ([name, value]) => `${name}=${printable(`${value}`.replace(/[%\r\n:,]/g, encodeURIComponent))}`,
  );
  const lines = [
    detail || summary,
    ...deploymentsSentence(item),
    ...related.map((other) => `${formatRange(other.range)}: ${other.message}`),
  ];
  return `::${severity} ${properties.join(",")}::${lines.map((line) => printable(line).replaceAll("%", "%25")).join("%0A")}\n`;
}

function toLine(item: Diagnostic, style: Style): string {
  return `${`${formatHeading(item, style)} ${printable([item.detail, ...deploymentsSentence(item)].join(" "))}`.trimEnd()}\n`;
}

/** The last line: `2 errors, 1 warning.` */
function formatTotals(result: CheckResult, style: Style): string {
  const [errors, warnings] = [withSeverity(result, "error").length, withSeverity(result, "warning").length];
  const { olderCount, complete, reach } = result;
  const adjective = olderCount === undefined ? "" : "new ";
  const found = [
    errors > 0 && style.red(plural(errors, `${adjective}error`)),
    warnings > 0 && style.yellow(plural(warnings, `${adjective}warning`)),
  ].filter(Boolean);
  const older = olderCount ? ` Not shown: ${plural(olderCount, "older finding")}.` : "";
  const narrowed =
    reach && reach.checked < reach.all
      ? `Checked the ${reach.checked} of ${plural(reach.all, "folder")} that the change reaches. Older findings are counted only there.\n`
      : "";
  if (complete) return `${narrowed}${found.join(", ") || style.green(`No ${adjective}problems found`)}.${older}\n`;
  const gap = "The check is incomplete: some of the configuration could not be read.";
  const advice = olderCount
    ? "If remote modules are missing, pass --fetch. Without --since, check names the cause.\n"
    : "";
  return `${narrowed}${found.join(", ") || `No ${adjective}findings so far`}.${older} ${gap}\n${advice}`;
}

/** One row for each code: errors first, and then the most frequent. */
function codeCounts({ diagnostics }: CheckResult): string[] {
  const rows = [...groupBy(diagnostics, ({ severity, code }) => `${severity} ${code}`).values()]
    .map((group) => ({ ...group[0], count: group.length }))
    .sort((a, b) => compareText(a.severity, b.severity) || b.count - a.count || compareText(a.code, b.code));
  const width = Math.max(0, ...rows.map(({ count }) => String(count).length));
  return table(rows.map(({ count, severity, code }) => [String(count).padStart(width), severity, printable(code)]));
}

/** What to do about a long list of findings. */
function adviceLines(result: CheckResult): string[] {
  if (result.diagnostics.length <= MAX_FINDINGS_WITHOUT_ADVICE) return [];
  const codes = new Set(result.diagnostics.map(({ code }) => code));
  const hasFixes = BUILT_IN_RULES.some(({ code, fixable }) => fixable && codes.has(code));
  const rows = [
    lacksModules(result) && ["--fetch", "reads the missing modules (or run: tftree get -r)"],
    hasFixes && ["--fix", "mends the findings that have one clear remedy"],
    result.olderCount === undefined && ["--since REF", "shows only the findings that a branch adds"],
    ["--format line", "lists every finding, one a line"],
    ["--disable CODE", "turns a code off, as does a rule block in .tftree.hcl"],
  ];
  return table(rows.filter((row) => row !== false));
}

/** Errors come last, where they are still on the screen when the output ends. */
function toText(result: CheckResult, style: Style): string {
  if (result.diagnostics.length === 0) return "";
  const findings =
    formatDiagnostics(withSeverity(result, "warning"), style) + formatDiagnostics(withSeverity(result, "error"), style);
  return `${findings}${paragraphs(indent(codeCounts(result)), indent(adviceLines(result)))}\n`;
}

/** The findings of `check` as the command prints them. */
export function formatCheck(result: CheckResult, format: CheckFormat = "text", style: Style = PLAIN): string {
  switch (format) {
    case "text":
      return toText(result, style) + formatTotals(result, style);
    case "line":
      return result.diagnostics.map((item) => toLine(item, style)).join("") + formatTotals(result, style);
    case "github":
      return result.diagnostics.map(toAnnotation).join("") + formatTotals(result, style);
    case "json":
      return `${JSON.stringify(checkToJson(result))}\n`;
    case "sarif":
      return `${formatSarif(result)}\n`;
  }
}
