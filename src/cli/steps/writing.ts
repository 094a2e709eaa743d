// What the commands that change files share.

import { resolve } from "node:path";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { Loader } from "../../load/loader.js";
import { pathText } from "../../reports/text/layout.js";
import { printable } from "../../reports/text/terminal.js";
import { Problem } from "../../util/wording.js";
import { type EditPlan, type FileChange, finishKilledRun, planAndApply } from "../../workspace/edits/apply.js";
import { formatFix, hasMaskedLines } from "../../workspace/edits/diff.js";
import { stderr, stdout } from "../output.js";
import type { Run } from "../run.js";
import type { Roots } from "./roots.js";

/** A command that writes does this before it reads, so that it plans from whole files. */
export function finishEarlierRuns(run: Run, patterns = run.positionals): void {
  for (const pattern of run.has("dry-run") ? [] : [".", ...patterns]) {
    const paths = finishKilledRun(resolve(pattern));
    if (paths instanceof Problem) stderr.diagnostics([diagnostic("write-failed", undefined, paths.message)]);
    else
      for (const path of paths) stderr.write(`Wrote ${pathText(path)}, which a run that was killed had left undone.\n`);
  }
}

/** For `--dry-run`. Only a terminal gets control characters escaped, since `patch` needs them as they are. */
export function printDiff(changes: readonly FileChange[]): void {
  const { style } = stdout;
  const paint = (line: string): string =>
    line.startsWith("+") ? style.green(line) : line.startsWith("-") ? style.red(line) : line;
  for (const change of changes) {
    const diff = formatFix(change);
    if (diff.includes("***") && hasMaskedLines(change))
      stderr.write(`A secret is masked in the diff of ${pathText(change.path)}, so patch cannot take it.\n`);
    stdout.write(stdout.isTerminal ? diff.split(/\r?\n/).map(printable).map(paint).join("\n") : diff);
  }
}

/**
 * Makes a plan of edits and, unless this is a dry run, writes it. If a file changes meanwhile, the plan is made again
 * with a fresh loader.
 */
export async function planAndWrite<Plan extends EditPlan>(
  { run, loader }: Roots,
  makePlan: (loader: Loader) => Plan | Promise<Plan>,
): Promise<{ plan: Plan; failures: Diagnostic[] }> {
  if (run.has("dry-run")) return { plan: await makePlan(loader), failures: [] };
  const { plan, problem } = await planAndApply((isRetry) => makePlan(isRetry ? loader.with({}) : loader));
  run.note({ failed: problem !== undefined });
  return { plan, failures: problem ? [diagnostic("write-failed", undefined, problem.message)] : [] };
}
