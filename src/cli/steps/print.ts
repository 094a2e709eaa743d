// Printing a result for each root: as lines of JSON, or as text that sums up many roots.

import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../../load/root.js";
import type { RootOutcome } from "../../reports/json/common.js";
import type { RootJson } from "../../reports/json/types.js";
import { linesOf, paragraphs, pathText, type Screen, widthOf, wrapList } from "../../reports/text/layout.js";
import type { RootsSummary } from "../../reports/text/tally.js";
import { printable, type Style } from "../../reports/text/terminal.js";
import { addToGroup } from "../../util/collections.js";
import { stderr, stdout } from "../output.js";
import type { Roots } from "./roots.js";

/** With more different answers than this, a command that can sum them up does not print each. */
const MAX_FULL_ANSWERS = 5;

/** How a command shows its result for one root. */
interface RootReport<T> {
  /** Left out by a command that has written its JSON itself. */
  json?(result: T): RootJson;
  text(result: T, style: Style): string;
}

/** How a command sums up many roots. Only what `keep` gives stays in memory. */
interface RootsOverview<T, Kept> {
  keep(result: T): Kept;
  summary(kept: readonly Kept[], screen: Screen): RootsSummary;
}

/** A report on standard output, and below it the diagnostics. */
export function printReport(text: string, diagnostics: readonly Diagnostic[]): void {
  stdout.write(text);
  if (text && diagnostics.length > 0) stderr.write("\n");
  stderr.diagnostics(diagnostics);
}

/** A root's warnings are for `check` to give, unless they may say why its tree is incomplete. */
export function obstaclesOf({ complete, diagnostics }: LoadedRoot): readonly Diagnostic[] {
  return complete ? diagnostics.filter(({ severity }) => severity === "error") : diagnostics;
}

/**
 * Prints a line of JSON for each root, or else text: the totals of several roots, and then each different answer once
 * or, if those are many, the details of the summary.
 */
export function printRoots<T extends RootOutcome & { readonly deployment?: unknown }, Kept>(
  { run, directories }: Roots,
  results: Iterable<T>,
  report: RootReport<T>,
  overview?: RootsOverview<T, Kept>,
): void {
  const { style } = stdout;
  const sumsUp = overview !== undefined && directories.length > 1;
  const rootsByAnswer = new Map<string, string[]>();
  const hasTooMany = (): boolean => sumsUp && rootsByAnswer.size > MAX_FULL_ANSWERS && !run.has("tree");
  const kept: Kept[] = [];
  const diagnostics: (readonly Diagnostic[])[] = [];
  for (const result of results) {
    run.note(result);
    if (report.json && run.has("json")) {
      stdout.json(report.json(result));
      continue;
    }
    diagnostics.push(result.diagnostics);
    if (result.diagnostics.some(({ code }) => code === "not-a-folder" || code === "no-configuration")) continue;
    if (sumsUp) kept.push(overview.keep(result));
    const { directory, deployment } = result;
    const name = pathText(directory) + (typeof deployment === "string" ? ` (${printable(deployment)})` : "");
    if (!hasTooMany()) addToGroup(rootsByAnswer, report.text(result, style), name);
  }
  if (run.has("json")) return;

  const summary = sumsUp ? overview.summary(kept, stdout) : undefined;
  const hasHeadings = directories.length > 1 || run.has("deployment");
  const answers = Array.from(rootsByAnswer, ([text, names]) => {
    const heading = hasHeadings && wrapList(names, widthOf(stdout) - 2).map((line) => style.bold(`# ${line}`));
    return linesOf(heading, text !== "" && text.replace(/\n$/, ""));
  });
  const doubt = sumsUp && !run.search.complete && style.yellow("Roots may be missing: see above.");
  const body = summary && hasTooMany() ? summary.details : answers;
  printReport(paragraphs(linesOf(summary?.totals, doubt), ...body), diagnostics.flat());
}

/**
 * For the commands that show several roots only as a summary. What `shown` gives for each root comes between the details
 * and the totals, so that the totals stay on the screen.
 */
export function printResults<T extends RootOutcome>(
  roots: Roots,
  results: readonly T[],
  report: NoInfer<RootReport<T> & { summary(results: readonly T[], screen: Screen): RootsSummary }>,
  shown = (result: T): readonly Diagnostic[] => result.diagnostics,
): void {
  if (roots.directories.length <= 1 || roots.run.has("json")) {
    printRoots(roots, results, report);
    return;
  }
  for (const result of results) roots.run.note(result);
  const { details, totals } = report.summary(results, stdout);
  const text = paragraphs(...details);
  if (text) stdout.write(`${text}\n`);
  stderr.diagnostics(results.flatMap(shown));
  stdout.write(paragraphs(totals));
}
