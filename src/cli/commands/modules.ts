import { modulesToJson, modulesToText } from "../../reports/modules.js";
import type { Command } from "../command.js";
import { printRoots } from "../print-roots.js";
import { openRoots, ROOT_OPTIONS } from "../roots.js";

export const command: Command = {
  usage: "[DIR...]",
  description: "Draws the tree of module calls, with the source and version of each.",
  options: ROOT_OPTIONS,
  examples: ["tftree modules infra/prod", "tftree modules --json -r"],
  async run(invocation) {
    const roots = await openRoots(invocation);
    return printRoots(roots, roots, invocation, { json: modulesToJson, text: modulesToText });
  },
};
