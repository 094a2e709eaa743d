import { findOutdated } from "../../remote/upgrades/outdated.js";
import { outdatedSummary, outdatedToJson, outdatedToText } from "../../reports/install/outdated.js";
import type { Command } from "../run.js";
import { withModuleProgress } from "../steps/downloads.js";
import { ONLY_ROOTS_OPTIONS } from "../steps/options.js";
import { printResults } from "../steps/print.js";
import { openRoots } from "../steps/roots.js";

export const command: Command = {
  usage: "[DIR...]",
  description:
    "For each provider and remote module: the version in use, the one that init -upgrade would choose, the latest,\nand what holds it back. It asks the registries and Git repositories, and changes nothing.",
  options: ONLY_ROOTS_OPTIONS,
  examples: ["tftree outdated infra/prod", "tftree outdated -r"],
  async execute(run) {
    const roots = await openRoots(run, "roots");
    const results = await withModuleProgress((onProgress) => findOutdated(roots.unloaded, { onProgress }));
    printResults(roots, results, { json: outdatedToJson, text: outdatedToText, summary: outdatedSummary });
  },
};
