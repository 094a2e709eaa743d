import { findPackages } from "../../remote/providers/packages/discovery.js";
import { pluginsSummary, pluginsToJson, pluginsToText } from "../../reports/install/packages.js";
import { withFindings } from "../../reports/json/common.js";
import type { Command } from "../run.js";
import { ONLY_ROOTS_OPTIONS } from "../steps/options.js";
import { obstaclesOf, printResults } from "../steps/print.js";
import { openRoots } from "../steps/roots.js";

export const command: Command = {
  usage: "[DIR...]",
  description:
    "Lists the provider packages on this machine and, for each requirement, the one that the engine would use.",
  options: ONLY_ROOTS_OPTIONS,
  examples: ["tftree plugins infra/prod", "tftree plugins --json"],
  async execute(run) {
    const roots = await openRoots(run, "roots");
    const results = Array.from(roots, (root) => {
      const { diagnostics, ...found } = findPackages(root);
      return { ...withFindings(root, diagnostics), ...found, shown: [...obstaclesOf(root), ...diagnostics] };
    });
    const report = { json: pluginsToJson, text: pluginsToText, summary: pluginsSummary };
    printResults(roots, results, report, ({ shown }) => shown);
  },
};
