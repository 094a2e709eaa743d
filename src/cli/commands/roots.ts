import { selectedDeployments } from "../../load/deployments/index.js";
import { formatAtlantis } from "../../reports/roots/atlantis.js";
import { formatPaths, summarizeRoots, workspaceRootToJson } from "../../reports/roots/lists.js";
import type { WorkspaceRoot } from "../../workspace/search/survey.js";
import type { Workspace } from "../../workspace/workspace.js";
import { stderr, stdout } from "../output.js";
import { type Command, UsageError } from "../run.js";
import { createLoader, LIST_OPTIONS } from "../steps/options.js";
import { openWorkspace } from "../steps/roots.js";

function inOrder(workspace: Workspace): WorkspaceRoot[] {
  const order = workspace.order();
  return workspace.roots().toSorted((a, b) => order.stageOf(a.directory) - order.stageOf(b.directory));
}

export const command: Command = {
  usage: "[DIR...]",
  description: "Lists what is deployed below DIR: root modules, Terragrunt units and Stacks, but no library modules.",
  options: {
    format: {
      value: "NAME",
      choices: ["text", "json", "atlantis"],
      description: "Print paths, lines of JSON or an atlantis.yaml (default: text)",
    },
    ...LIST_OPTIONS,
  },
  examples: [
    "tftree roots --order",
    "tftree roots infra --exclude examples --json",
    "tftree roots --format atlantis > atlantis.yaml",
  ],
  async execute(run) {
    const { format } = run;
    if (run.has("json") && format !== "json") throw new UsageError("Pass either --json or --format.");
    const workspace = await openWorkspace(run, createLoader(run));
    const isOrdered = run.has("order");
    const all = isOrdered ? inOrder(workspace) : workspace.roots();
    const roots = run.has("deployment") ? all.filter((root) => selectedDeployments(root).length > 0) : all;
    if (format === "atlantis") {
      const { text, diagnostics } = formatAtlantis(workspace);
      stdout.write(text);
      stderr.diagnostics(diagnostics);
    } else if (format === "json") {
      for (const root of roots) stdout.json(workspaceRootToJson(root, workspace.order().of(root.directory)));
    } else {
      stdout.write(formatPaths(roots));
    }
    if (isOrdered || format !== "text") {
      const { diagnostics, complete, cycles } = workspace.order();
      if (format !== "json") stderr.diagnostics(diagnostics);
      run.note({ diagnostics, complete, failed: isOrdered && cycles.length > 0 });
    }
    if (format === "text" && stdout.isTerminal) stderr.write(summarizeRoots(workspace));
  },
};
