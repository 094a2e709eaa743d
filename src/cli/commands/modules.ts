import { modulesToJson, modulesToText } from "../../reports/requirements/trees.js";
import { moduleUses, usesSummary } from "../../reports/requirements/versions.js";
import type { Command } from "../run.js";
import { ROOT_OPTIONS, TREE_OPTIONS } from "../steps/options.js";
import { printRoots } from "../steps/print.js";
import { openRoots } from "../steps/roots.js";

export const command: Command = {
  usage: "[DIR...]",
  description: "Draws the tree of module calls, with the source and version of each.",
  options: { ...TREE_OPTIONS, ...ROOT_OPTIONS },
  examples: ["tftree modules infra/prod", "tftree modules -r", "tftree modules --json -r"],
  async execute(run) {
    const roots = await openRoots(run, "every-module");
    const overview = { keep: moduleUses, summary: usesSummary.bind(null, "remote module") };
    printRoots(roots, roots, { json: modulesToJson, text: modulesToText }, overview);
  },
};
