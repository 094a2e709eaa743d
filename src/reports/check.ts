import type { CheckResult } from "../checks/checker.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { plural } from "../util/wording.js";
import { diagnosticToJson, rangeToJson } from "./diagnostics-json.js";
import { formatDiagnostic, formatRange } from "./diagnostics-text.js";
import { FORMAT_VERSION } from "./root-json.js";
import { toSarif } from "./sarif.js";
import { PLAIN, printable, type Style } from "./terminal.js";

/** The ways to print the findings of `check`. */
export type CheckFormat = "text" | "json" | "sarif" | "github";

function counts({ diagnostics }: CheckResult): { errors: number; warnings: number } {
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  return { errors, warnings: diagnostics.length - errors };
}

function summary(result: CheckResult, style: Style): string {
  const { errors, warnings } = counts(result);
  const found = [
    errors > 0 && style.red(plural(errors, "error")),
    warnings > 0 && style.yellow(plural(warnings, "warning")),
  ].filter(Boolean);
  const gap = result.complete ? "" : " The check is incomplete: some of the configuration could not be read.";
  return `${found.join(", ") || style.green("No problems found")}.${gap}\n`;
}

function toJson(result: CheckResult): object {
  const { valid, complete, diagnostics } = result;
  const { errors, warnings } = counts(result);
  return {
    format_version: FORMAT_VERSION,
    valid,
    complete,
    error_count: errors,
    warning_count: warnings,
    diagnostics: diagnostics.map(diagnosticToJson),
  };
}

/** A workflow command of GitHub Actions, which shows as an annotation on the line. */
function toAnnotation({ severity, code, summary, detail, range, related }: Diagnostic): string {
  const { filename, start, end } = range ? rangeToJson(range) : ({} as Partial<ReturnType<typeof rangeToJson>>);
  // GitHub takes columns only within one line.
  const columns = start?.line === end?.line ? { col: start?.column, endColumn: end?.column } : {};
  const properties = Object.entries({
    file: filename,
    line: start?.line,
    endLine: end?.line,
    ...columns,
    title: `${summary} [${code}]`,
  })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${printable(`${value}`.replace(/[%\r\n:,]/g, encodeURIComponent))}`);
  const lines = [detail || summary, ...related.map((other) => `${formatRange(other.range)}: ${other.message}`)];
  return `::${severity} ${properties.join(",")}::${lines.map((line) => printable(line).replaceAll("%", "%25")).join("%0A")}\n`;
}

/** The findings of `check` as the command prints them. */
export function formatCheck(result: CheckResult, format: CheckFormat = "text", style: Style = PLAIN): string {
  if (format === "json") return `${JSON.stringify(toJson(result))}\n`;
  if (format === "sarif") return `${JSON.stringify(toSarif(result))}\n`;
  const show = format === "github" ? toAnnotation : (item: Diagnostic) => `${formatDiagnostic(item, style)}\n`;
  return result.diagnostics.map(show).join("") + summary(result, style);
}
