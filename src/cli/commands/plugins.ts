import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { findPackages } from "../../remote/providers/packages/discovery.js";
import { pluginsSummary, pluginsToJson, pluginsToText, type RootPackages } from "../../reports/plugins.js";
import { withFindings } from "../../reports/with-findings.js";
import type { Command } from "../command.js";
import { printRoots } from "../print-roots.js";
import { obstaclesOf, printSummary, wantsSummary } from "../print-summary.js";
import { openRoots, ROOT_OPTIONS, type Roots } from "../roots.js";

function* withPackages(roots: Roots): Generator<RootPackages & { readonly ownDiagnostics: readonly Diagnostic[] }> {
  for (const root of roots) {
    const { diagnostics, ...found } = findPackages(root);
    yield { ...withFindings(root, diagnostics), ...found, ownDiagnostics: diagnostics };
  }
}

export const command: Command = {
  usage: "[DIR...]",
  description:
    "Lists the provider packages on this machine and, for each requirement, the one that the engine would use.",
  options: { ...ROOT_OPTIONS, recursive: { short: "r", description: "Take every root below each DIR" } },
  examples: ["tftree plugins infra/prod", "tftree plugins --json"],
  async run(invocation) {
    const roots = await openRoots(invocation, invocation.positionals, "roots");
    if (!wantsSummary(invocation, roots))
      return printRoots(withPackages(roots), roots, invocation, { json: pluginsToJson, text: pluginsToText });
    return printSummary([...withPackages(roots)], roots, pluginsSummary, (result) => [
      ...obstaclesOf(result),
      ...result.ownDiagnostics,
    ]);
  },
};
