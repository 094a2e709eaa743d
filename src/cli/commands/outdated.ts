import { findOutdated } from "../../remote/upgrades/outdated.js";
import { outdatedToJson, outdatedToText } from "../../reports/outdated.js";
import type { Command } from "../command.js";
import { withModuleProgress } from "../module-progress.js";
import { printRoots } from "../print-roots.js";
import { openRoots, ROOT_OPTIONS } from "../roots.js";

export const command: Command = {
  usage: "[DIR...]",
  description:
    "For each provider and registry module: the version in use, the one that init -upgrade would choose, the latest,\nand what holds it back. It asks the registries, and changes nothing.",
  options: ROOT_OPTIONS,
  examples: ["tftree outdated infra/prod", "tftree outdated -r --json"],
  async run(invocation) {
    const roots = await openRoots(invocation);
    const { loader, directories } = roots;
    const results = await withModuleProgress((onProgress) => findOutdated(directories, { loader, onProgress }));
    return printRoots(results, roots, invocation, { json: outdatedToJson, text: outdatedToText });
  },
};
