import { selectedDeployments } from "../../load/deployments/index.js";
import { formatAtlantis } from "../../reports/atlantis.js";
import { workspaceRootToJson } from "../../reports/root-json.js";
import { printable } from "../../reports/terminal.js";
import { displayPath } from "../../util/paths.js";
import { plural } from "../../util/wording.js";
import type { WorkspaceRoot } from "../../workspace/survey.js";
import type { Workspace } from "../../workspace/workspace.js";
import { type Command, UsageError } from "../command.js";
import { DEPLOYMENT_OPTIONS, requireDeployments } from "../deployment-option.js";
import { fetchStacks } from "../install-first.js";
import { stderr, stdout } from "../output.js";
import { createLoader, FETCH_STACKS_OPTIONS, LOAD_OPTIONS } from "../roots.js";
import { openWorkspace } from "../search-folders.js";
import { Verdict } from "../verdict.js";

function inOrder(workspace: Workspace): WorkspaceRoot[] {
  const order = workspace.order();
  return workspace.roots().toSorted((a, b) => order.stageOf(a.directory) - order.stageOf(b.directory));
}

/** What a person wants to know after a long list, or after an empty one. */
function summaryOf(workspace: Workspace): string {
  const roots = workspace.roots();
  const guessed = roots.filter(({ reason }) => reason === "not-called" || reason === "lock-file").length;
  const libraries = workspace.libraries().length;
  const lines = [`${plural(roots.length, "root")}, and ${plural(libraries, "library module")} not listed.`];
  if (guessed > 0) {
    lines.push(`Only because nothing calls them: ${plural(guessed, "root")}. --json gives the reason for each.`);
  }
  if (guessed > 0 || (roots.length === 0 && libraries > 0)) {
    lines.push('To correct this, use "modules" and "roots" in .tftree.hcl.');
  }
  return `${roots.length > 0 ? "\n" : ""}${lines.join("\n")}\n`;
}

export const command: Command = {
  usage: "[DIR...]",
  description: "Lists what is deployed below DIR: root modules, Terragrunt units and Stacks, but no library modules.",
  options: {
    order: { description: "List each root after those that it depends on, not by path" },
    format: {
      value: "NAME",
      choices: ["text", "json", "atlantis"],
      description: "Print paths, lines of JSON or an atlantis.yaml (default: text)",
    },
    ...DEPLOYMENT_OPTIONS,
    ...FETCH_STACKS_OPTIONS,
    ...LOAD_OPTIONS,
  },
  examples: [
    "tftree roots --order",
    "tftree roots infra --exclude examples --json",
    "tftree roots --format atlantis > atlantis.yaml",
  ],
  async run(invocation) {
    const format = invocation.value("format") ?? (invocation.has("json") ? "json" : "text");
    if (invocation.has("json") && format !== "json") throw new UsageError("Pass either --json or --format.");
    const verdict = new Verdict(invocation);
    const loader = createLoader(invocation);
    await fetchStacks(invocation, loader, invocation.positionals, true);
    const workspace = openWorkspace(loader, invocation.positionals, invocation, verdict);
    const isOrdered = invocation.has("order");
    requireDeployments(workspace.roots());
    const all = isOrdered ? inOrder(workspace) : workspace.roots();
    const roots = invocation.has("deployment") ? all.filter((root) => selectedDeployments(root).length > 0) : all;
    if (format === "atlantis") {
      const { text, diagnostics } = formatAtlantis(workspace);
      stdout.write(text);
      stderr.diagnostics(diagnostics);
    } else if (format === "json") {
      for (const root of roots) stdout.json(workspaceRootToJson(root, workspace.order().of(root.directory)));
    } else {
      for (const { directory } of roots) stdout.write(`${printable(displayPath(directory))}\n`);
    }
    if (isOrdered || format !== "text") {
      const { diagnostics, complete, cycles } = workspace.order();
      if (format !== "json") stderr.diagnostics(diagnostics);
      verdict.note({ diagnostics, complete, failed: isOrdered && cycles.length > 0 });
    }
    if (format === "text" && stdout.isTerminal) stderr.write(summaryOf(workspace));
    return verdict.status;
  },
};
