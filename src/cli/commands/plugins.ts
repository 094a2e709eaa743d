import { displayPath } from "../../load/paths.js";
import { findPackages } from "../../plugins/packages/discovery.js";
import { pluginsToJson, pluginsToText } from "../../reports/plugins.js";
import { printable } from "../../reports/terminal.js";
import { withFindings } from "../../reports/with-findings.js";
import type { Command } from "../command.js";
import { stderr, stdout } from "../output.js";
import { LOAD_OPTIONS, openRoots } from "../roots.js";

export const command: Command = {
  usage: "[DIR]",
  description:
    "Lists the provider packages on this machine and, for each requirement, the one that the engine would use.",
  options: LOAD_OPTIONS,
  examples: ["tftree plugins infra/prod", "tftree plugins --json"],
  async run(invocation) {
    const roots = await openRoots(invocation);
    for (const loaded of roots) {
      const found = findPackages(loaded);
      const root = withFindings(loaded, found.diagnostics);
      roots.verdict.note(root);
      if (invocation.has("json")) {
        stdout.json(pluginsToJson(root, found));
        continue;
      }
      if (roots.directories.length > 1) stdout.write(`# ${printable(displayPath(root.directory))}\n`);
      if (root.config.module.files.length > 0) stdout.write(pluginsToText(root, found, stdout.style));
      stderr.diagnostics(root.diagnostics);
    }
    return roots.verdict.status;
  },
};
