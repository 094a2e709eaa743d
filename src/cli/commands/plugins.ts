import type { LoadedRoot } from "../../load/root.js";
import { type FoundPackages, findPackages } from "../../remote/providers/packages/discovery.js";
import { pluginsToJson, pluginsToText } from "../../reports/plugins.js";
import { withFindings } from "../../reports/with-findings.js";
import type { Command } from "../command.js";
import { printRoots } from "../print-roots.js";
import { openRoots, ROOT_OPTIONS, type Roots } from "../roots.js";

function* withPackages(roots: Roots): Generator<LoadedRoot & { readonly found: FoundPackages }> {
  for (const root of roots) {
    const found = findPackages(root);
    yield { ...withFindings(root, found.diagnostics), found };
  }
}

export const command: Command = {
  usage: "[DIR...]",
  description:
    "Lists the provider packages on this machine and, for each requirement, the one that the engine would use.",
  options: ROOT_OPTIONS,
  examples: ["tftree plugins infra/prod", "tftree plugins --json"],
  async run(invocation) {
    const roots = await openRoots(invocation);
    return printRoots(withPackages(roots), roots, invocation, {
      json: (root) => pluginsToJson(root, root.found),
      text: (root, style) => pluginsToText(root, root.found, style),
    });
  },
};
