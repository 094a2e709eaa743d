import { type FixOptions, reviewFixes } from "../checks/fix/plan.js";
import { diagnostic } from "../diagnostics/diagnostic.js";
import type { Loader } from "../load/loader.js";
import { pathText, widthOf, wrap } from "../reports/screen.js";
import { printable } from "../reports/terminal.js";
import { writeChanges } from "../workspace/edits/file-change.js";
import { foldersGiven, printDiff } from "./changes.js";
import type { Invocation } from "./command.js";
import { stderr } from "./output.js";
import type { Roots } from "./roots.js";

/** Writes the fixes or, for `--dry-run`, prints them. Gives a loader that sees the files as they now are. */
export function fixRoots(invocation: Invocation, roots: Roots, options: FixOptions): Loader {
  const { loader, verdict } = roots;
  const within = foldersGiven(loader, invocation.positionals, invocation);
  const { fixes, refusals, diagnostics } = reviewFixes(roots.unloaded, { ...options, within });
  stderr.diagnostics(diagnostics);
  for (const { message } of refusals)
    stderr.write(`${wrap(`Not fixed: ${printable(message)}`, widthOf(stderr)).join("\n")}\n`);
  if (invocation.has("dry-run")) {
    printDiff(fixes);
    return loader;
  }
  const problem = writeChanges(fixes);
  if (problem) stderr.diagnostics([diagnostic("write-failed", undefined, problem.message)]);
  else for (const { path } of fixes) stderr.write(`Fixed ${pathText(path)}\n`);
  verdict.note({ failed: problem !== undefined });
  return loader.with({});
}
