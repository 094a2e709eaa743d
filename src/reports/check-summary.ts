import type { CheckResult } from "../checks/checker.js";
import { BUILT_IN_RULES } from "../checks/rules/index.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { addToGroup } from "../util/groups.js";
import { compareText } from "../util/order.js";
import { plural } from "../util/wording.js";
import { printable, type Style, table } from "./terminal.js";

/** With more findings than this, a reader is told how to take them in smaller parts. */
const MAX_FINDINGS_WITHOUT_ADVICE = 20;

export function countBySeverity({ diagnostics }: CheckResult): { errors: number; warnings: number } {
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  return { errors, warnings: diagnostics.length - errors };
}

/** The last line: `2 errors, 1 warning.` */
export function formatTotals(result: CheckResult, style: Style): string {
  const { errors, warnings } = countBySeverity(result);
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
export function formatCounts({ diagnostics }: CheckResult): string {
  const groups = new Map<string, Diagnostic[]>();
  for (const item of diagnostics) addToGroup(groups, `${item.severity} ${item.code}`, item);
  const rows = [...groups.values()]
    .map((group) => ({ ...(group[0] as Diagnostic), count: group.length }))
    .sort((a, b) => compareText(a.severity, b.severity) || b.count - a.count || compareText(a.code, b.code));
  const width = Math.max(0, ...rows.map(({ count }) => String(count).length));
  const lines = table(
    rows.map(({ count, severity, code }) => [String(count).padStart(width), severity, printable(code)]),
  );
  return lines.map((line) => `  ${line}\n`).join("");
}

/** What to do about a long list of findings. */
export function formatAdvice({ diagnostics, olderCount }: CheckResult): string {
  if (diagnostics.length <= MAX_FINDINGS_WITHOUT_ADVICE) return "";
  const hasAny = (...codes: string[]): boolean => diagnostics.some(({ code }) => codes.includes(code));
  const rows = [
    hasAny("module-not-installed", "module-stale") && ["--fetch", "reads the missing modules (or run: tftree get -r)"],
    BUILT_IN_RULES.some(({ code, fixable }) => fixable && hasAny(code)) && [
      "--fix",
      "mends the findings that have one clear remedy",
    ],
    olderCount === undefined && ["--since REF", "shows only the findings that a branch adds"],
    ["--format line", "lists every finding, one a line"],
    ["--disable CODE", "turns a code off, as does a rule block in .tftree.hcl"],
  ].filter((row) => row !== false);
  return `\n${table(rows)
    .map((line) => `  ${line}\n`)
    .join("")}`;
}
