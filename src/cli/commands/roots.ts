import { FORMAT_VERSION } from "../../reports/root-json.js";
import { printable } from "../../reports/terminal.js";
import { displayPath } from "../../util/paths.js";
import type { Command } from "../command.js";
import { stdout } from "../output.js";
import { createLoader, LOAD_OPTIONS } from "../roots.js";
import { openWorkspace } from "../search-folders.js";
import { Verdict } from "../verdict.js";

export const command: Command = {
  usage: "[DIR...]",
  description:
    "Lists the root modules below DIR: folders that no other module calls, or that have a backend, a cloud block or a lock file.",
  options: LOAD_OPTIONS,
  examples: ["tftree roots", "tftree roots infra --exclude examples --json"],
  run(invocation) {
    const verdict = new Verdict(invocation);
    const workspace = openWorkspace(createLoader(invocation), invocation.positionals, invocation, verdict);
    for (const { directory, reason } of workspace.roots()) {
      const root = displayPath(directory);
      if (invocation.has("json")) stdout.json({ format_version: FORMAT_VERSION, root, reason });
      else stdout.write(`${printable(root)}\n`);
    }
    return verdict.status;
  },
};
