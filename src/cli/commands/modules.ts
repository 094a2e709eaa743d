import { modulesToJson, modulesToText, moduleUses } from "../../reports/modules.js";
import { VersionTally } from "../../reports/version-tally.js";
import type { Command } from "../command.js";
import { printRoots, TREE_OPTIONS } from "../print-roots.js";
import { openRoots, ROOT_OPTIONS } from "../roots.js";

export const command: Command = {
  usage: "[DIR...]",
  description: "Draws the tree of module calls, with the source and version of each.",
  options: { ...TREE_OPTIONS, ...ROOT_OPTIONS },
  examples: ["tftree modules infra/prod", "tftree modules -r", "tftree modules --json -r"],
  async run(invocation) {
    const roots = await openRoots(invocation);
    return printRoots(roots, roots, invocation, {
      json: modulesToJson,
      text: modulesToText,
      summary: () => new VersionTally("remote module", moduleUses),
    });
  },
};
