import type { CheckResult } from "../checks/checker.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { formatRange, type Range, rangeToJson } from "../diagnostics/source.js";
import { countBySeverity, formatAdvice, formatCounts, formatTotals } from "./check-summary.js";
import { diagnosticToJson } from "./diagnostics-json.js";
import { deploymentsSentence, formatHeading } from "./diagnostics-text.js";
import { formatDiagnostics } from "./grouped-diagnostics.js";
import { FORMAT_VERSION } from "./root-json.js";
import { toSarif } from "./sarif.js";
import { PLAIN, printable, type Style } from "./terminal.js";

/** The ways to print the findings of `check`. */
export type CheckFormat = "text" | "line" | "json" | "sarif" | "github";

function toJson(result: CheckResult): object {
  const { valid, complete, diagnostics, olderCount, reach } = result;
  const { errors, warnings } = countBySeverity(result);
  return {
    format_version: FORMAT_VERSION,
    valid,
    complete,
    error_count: errors,
    warning_count: warnings,
    older_count: olderCount,
    checked_count: reach?.checked,
    folder_count: reach?.all,
    diagnostics: diagnostics.map(diagnosticToJson),
  };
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

/** Errors come last, where they are still on the screen when the output ends. */
function toText(result: CheckResult, style: Style): string {
  const { diagnostics } = result;
  if (diagnostics.length === 0) return formatTotals(result, style);
  const warnings = diagnostics.filter(({ severity }) => severity === "warning");
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const findings = formatDiagnostics(warnings, style) + formatDiagnostics(errors, style);
  return `${findings}${formatCounts(result)}${formatAdvice(result)}\n${formatTotals(result, style)}`;
}

/** The findings of `check` as the command prints them. */
export function formatCheck(result: CheckResult, format: CheckFormat = "text", style: Style = PLAIN): string {
  switch (format) {
    case "text":
      return toText(result, style);
    case "line":
      return result.diagnostics.map((item) => toLine(item, style)).join("") + formatTotals(result, style);
    case "github":
      return result.diagnostics.map(toAnnotation).join("") + formatTotals(result, style);
    case "json":
      return `${JSON.stringify(toJson(result))}\n`;
    case "sarif":
      return `${JSON.stringify(toSarif(result))}\n`;
  }
}
