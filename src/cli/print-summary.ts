import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../load/root.js";
import type { Summary } from "../reports/root-tally.js";
import { paragraphs, type Screen } from "../reports/screen.js";
import type { ExitStatus, Invocation } from "./command.js";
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

/** Prints what `diagnosticsOf` gives for each root between the details and the verdict, which stays on the screen. */
export function printSummary<T extends { readonly diagnostics: readonly Diagnostic[]; readonly complete?: boolean }>(
  results: readonly T[],
  roots: Roots,
  summarise: (results: readonly T[], screen: Screen) => Summary,
  diagnosticsOf = (result: T): readonly Diagnostic[] => result.diagnostics,
): ExitStatus {
  for (const result of results) roots.verdict.note(result);
  const { details, verdict } = summarise(results, stdout);
  if (details.length > 0) stdout.write(`${paragraphs(details)}\n`);
  stderr.diagnostics(results.flatMap(diagnosticsOf));
  stdout.write(paragraphs(verdict));
  return roots.verdict.status;
}
