import { type FixOptions, type FixPlan, reviewFixes } from "../checks/fix/plan.js";
import { byDirectory } from "../checks/since.js";
import { diagnostic } from "../diagnostics/diagnostic.js";
import { pathText, widthOf, wrap } from "../reports/screen.js";
import { printable } from "../reports/terminal.js";
import { deliverSignals } from "../util/mutex.js";
import { planAndApply } from "../workspace/edits/apply.js";
import { foldersGiven, printDiff } from "./changes.js";
import type { Invocation } from "./command.js";
import { stderr } from "./output.js";
import type { Roots } from "./roots.js";
import { getModulesOf, pairsToCompare } from "./since.js";

/** Writes the fixes or, for `--dry-run`, prints them. */
export async function fixRoots(invocation: Invocation, roots: Roots, options: FixOptions): Promise<void> {
  const { loader, verdict, directories } = roots;
  const within = foldersGiven(loader, invocation.positionals, invocation);
  const reached = options.change ? pairsToCompare(invocation, roots, options.change, "code") : [];
  await getModulesOf(
    invocation,
    roots,
    reached.map(({ before }) => before),
  );
  const pairs = byDirectory(reached);
  const review = (isRetry: boolean): FixPlan =>
    reviewFixes(directories, { ...options, pairs, within, loader: isRetry ? loader.with({}) : loader });
  const isDryRun = invocation.has("dry-run");
  const { plan, problem } = isDryRun ? { plan: review(false) } : await planAndApply(review);
  stderr.diagnostics(plan.diagnostics);
  for (const { message } of plan.refusals)
    stderr.write(`${wrap(`Not fixed: ${printable(message)}`, widthOf(stderr)).join("\n")}\n`);
  if (isDryRun) {
    printDiff(plan.changes);
    return;
  }
  if (problem) stderr.diagnostics([diagnostic("write-failed", undefined, problem.message)]);
  else for (const { path } of plan.changes) stderr.write(`Fixed ${pathText(path)}\n`);
  verdict.note({ failed: problem !== undefined });
  // Otherwise Ctrl-C would wait for the whole check that follows.
  await deliverSignals();
}
