import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../load/root.js";
import type { Summary } from "../reports/root-tally.js";
import { paragraphs } from "../reports/screen.js";
import type { Invocation } from "./command.js";
import { stderr, stdout } from "./output.js";
import type { Roots } from "./roots.js";

/** Whether to sum the roots up, and not print each. */
export function wantsSummary(invocation: Invocation, { directories }: Roots): boolean {
  return directories.length > 1 && !invocation.has("json");
}

/** A root's warnings are for `check` to give, unless they may say why its tree is incomplete. */
export function obstaclesOf({ complete, diagnostics }: LoadedRoot): readonly Diagnostic[] {
  return complete ? diagnostics.filter(({ severity }) => severity === "error") : diagnostics;
}

/** The verdict comes last, so that it is what stays on the screen. */
export function printSummary({ details, verdict }: Summary, diagnostics: readonly Diagnostic[]): void {
  if (details.length > 0) stdout.write(`${paragraphs(details)}\n`);
  stderr.diagnostics(diagnostics);
  stdout.write(paragraphs(verdict));
}
