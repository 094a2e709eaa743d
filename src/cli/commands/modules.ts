import { modulesToJson, modulesToText } from "../../reports/modules.js";
import type { Command } from "../command.js";
import { openRoots, printRoots, ROOT_OPTIONS } from "../roots.js";

export const command: Command = {
  usage: "[DIR...]",
  description: "Draws the tree of module calls, with the source and version of each.",
  options: ROOT_OPTIONS,
  examples: ["tftree modules infra/prod", "tftree modules --json -r"],
  run: async (invocation) =>
    printRoots(await openRoots(invocation), invocation, { json: modulesToJson, text: modulesToText }),
};
