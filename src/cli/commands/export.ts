import { setFlagsFromString } from "node:v8";
import type { Module } from "../../config/module.js";
import { exportHcl2json } from "../../export/hcl2json.js";
import { inspectText } from "../../export/inspect.js";
import { type StreamedMember, writeObject } from "../../export/json-text.js";
import { writePlan } from "../../export/plan/plan.js";
import { isPattern } from "../../load/project/globs.js";
import { rootToJson } from "../../reports/root-json.js";
import { withFindings } from "../../reports/with-findings.js";
import { type Command, type Invocation, UsageError } from "../command.js";
import { DEPLOYMENT_OPTIONS } from "../deployment-option.js";
import { SCHEMAS_OPTIONS, schemasFor } from "../load-schemas.js";
import { stderr, stdout } from "../output.js";
import { openRoots, ROOT_OPTIONS, type Roots } from "../roots.js";

async function printPlans(roots: Roots, invocation: Invocation): Promise<void> {
  // The shape depends on the command line alone, never on how many roots it happens to match.
  const globs = invocation.values("deployment");
  const wrapped = roots.mayBeMany || globs.length > 1 || globs.some(isPattern) || invocation.has("json");
  const write = (text: string): void => stdout.write(text);
  for (const loaded of roots.plans()) {
    const { schemas, diagnostics, complete } = await schemasFor(invocation, roots.loader, loaded);
    const root = withFindings(loaded, diagnostics, complete);
    roots.verdict.note(root);
    const writeConfiguration = (): void => writePlan(root.config, write, { schemas });
    if (wrapped) {
      const shared = Object.entries(rootToJson(root, { deployment: loaded.deployment?.name ?? null })).map(
        ([name, value]): StreamedMember => [name, JSON.stringify(value)],
      );
      writeObject(write, [...shared, ["configuration", writeConfiguration]]);
      write("\n");
    } else if (root.config.module.directory !== "") {
      writeConfiguration();
      write("\n");
    }
    stderr.diagnostics(root.diagnostics);
  }
}

function printInspections(roots: Roots, invocation: Invocation): void {
  const printed = new Set<string>();
  const print = (module: Module): void => {
    if (!printed.has(module.directory)) stdout.write(`${inspectText(module)}\n`);
    printed.add(module.directory);
  };
  if (invocation.has("recursive")) {
    for (const root of roots) {
      for (const { status, module } of root.config.withTests()) if (status === "loaded") print(module);
      stderr.diagnostics(root.diagnostics);
    }
    return;
  }
  for (const directory of roots.directories) {
    const module = roots.loader.loadModule(directory);
    roots.verdict.note(module);
    print(module);
    stderr.diagnostics(module.diagnostics);
  }
}

async function printConversions(roots: Roots): Promise<void> {
  // Optimising the converter's WebAssembly takes longer than it saves, and Node waits for it before it exits.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  for (const loaded of roots) {
    const { modules, diagnostics } = await exportHcl2json(loaded);
    const root = withFindings(loaded, diagnostics, diagnostics.length === 0);
    roots.verdict.note(root);
    stdout.json(rootToJson(root, { modules }));
    stderr.diagnostics(root.diagnostics);
  }
}

const FORMATS = { plan: printPlans, inspect: printInspections, hcl2json: printConversions };

export const command: Command = {
  usage: "[DIR...] --format plan|inspect|hcl2json",
  description: "Prints the configuration as JSON that other tools read, with no init and no plan.",
  options: {
    format: {
      value: "NAME",
      choices: Object.keys(FORMATS),
      description: "As in show -json, terraform-config-inspect --json, or hcl2json",
    },
    ...SCHEMAS_OPTIONS,
    ...DEPLOYMENT_OPTIONS,
    ...ROOT_OPTIONS,
    json: { description: "Put a plan inside an object with its root and diagnostics" },
  },
  examples: [
    "tftree export infra/prod --format plan",
    "tftree export infra/prod --format inspect -r",
    "tftree export infra/prod --format hcl2json",
  ],
  async run(invocation) {
    const format = invocation.value("format") as keyof typeof FORMATS | undefined;
    if (!format) throw new UsageError("Choose a shape: --format plan, --format inspect or --format hcl2json.");
    if (invocation.has("schemas") && format !== "plan") throw new UsageError("--schemas goes only with --format plan.");
    if (invocation.has("deployment") && format !== "plan")
      throw new UsageError("--deployment goes only with --format plan.");
    const roots = await openRoots(
      invocation,
      invocation.positionals,
      format === "inspect" ? "every-folder" : "every-module",
    );
    await FORMATS[format](roots, invocation);
    return roots.verdict.status;
  },
};
