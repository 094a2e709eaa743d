import { providersToJson, providersToText } from "../../reports/providers.js";
import type { Command } from "../command.js";
import { openRoots, printRoots, ROOT_OPTIONS } from "../roots.js";

export const command: Command = {
  usage: "[DIR...]",
  description: "Draws the providers that each module needs, then the versions that the whole tree allows.",
  options: ROOT_OPTIONS,
  examples: ["tftree providers infra/prod", "tftree providers --json 'infra/*'"],
  run: async (invocation) =>
    printRoots(await openRoots(invocation), invocation, { json: providersToJson, text: providersToText }),
};
