import { findOutdated } from "../../remote/upgrades/outdated.js";
import { outdatedSummary, outdatedToJson, outdatedToText } from "../../reports/outdated.js";
import type { Command } from "../command.js";
import { printRoots } from "../print-roots.js";
import { printSummary, wantsSummary } from "../print-summary.js";
import { withModuleProgress } from "../progress.js";
import { openRoots, ROOT_OPTIONS } from "../roots.js";

export const command: Command = {
  usage: "[DIR...]",
  description:
    "For each provider and remote module: the version in use, the one that init -upgrade would choose, the latest,\nand what holds it back. It asks the registries and Git repositories, and changes nothing.",
  options: { ...ROOT_OPTIONS, recursive: { short: "r", description: "Take every root below each DIR" } },
  examples: ["tftree outdated infra/prod", "tftree outdated -r"],
  async run(invocation) {
    const roots = await openRoots(invocation, invocation.positionals, "roots");
    const results = await withModuleProgress((onProgress) => findOutdated(roots.unloaded, { onProgress }));
    if (wantsSummary(invocation, roots)) return printSummary(results, roots, outdatedSummary);
    return printRoots(results, roots, invocation, { json: outdatedToJson, text: outdatedToText });
  },
};
