import { setFlagsFromString } from "node:v8";
import type { Module } from "../../config/module.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { exportHcl2json } from "../../export/hcl2json.js";
import { inspectText } from "../../export/inspect.js";
import { writeConfiguration } from "../../export/plan/configuration.js";
import { EVERYTHING, writeListing } from "../../export/plan/plan.js";
import { instancesOf } from "../../instances/instances.js";
import { listInstances } from "../../instances/listing.js";
import { isPattern } from "../../load/project/globs.js";
import type { LoadedRoot } from "../../load/root.js";
import type { SchemasResult } from "../../remote/schemas/reader.js";
import { type RootOutcome, rootToJson, withFindings } from "../../reports/json/common.js";
import { outcomeOf } from "../../reports/resources/json.js";
import { deploymentsHint } from "../../reports/resources/text.js";
import { stderr, stdout } from "../output.js";
import { type Command, type Run, UsageError } from "../run.js";
import { DEPLOYMENT_OPTIONS, ROOT_OPTIONS } from "../steps/options.js";
import { openRoots, type Roots } from "../steps/roots.js";
import { SCHEMAS_OPTIONS, schemasFor } from "../steps/schemas.js";

/** Writes one root's document, and then gives what it found. */
type DocumentWriter = (root: LoadedRoot, schemas: SchemasResult) => RootOutcome;

const write = (text: string): void => stdout.write(text);

const configuration: DocumentWriter = (root, schemas) => {
  writeConfiguration(root, write, schemas);
  return withFindings(root, schemas.diagnostics, schemas.complete);
};

const plan: DocumentWriter = (root, schemas) => {
  const listing = listInstances(instancesOf(root, schemas), EVERYTHING);
  writeListing(listing, write, schemas);
  const { variables } = root.config.module;
  const gaps = [
    ...listing.unexpanded.map(({ address, range, reason }) =>
      diagnostic("unexpanded-block", range, `The plan lacks the instances of ${address}, because ${reason}.`),
    ),
    ...listing.unsetVariables.map((name) =>
      diagnostic(
        "unknown-input",
        variables.get(name)?.range,
        `Nothing sets var.${name}, so all that depends on it is unknown. Pass --var, --var-file or --deployment.`,
      ),
    ),
  ];
  return outcomeOf(withFindings(root, gaps), listing, schemas);
};

function printEach(name: string, writer: DocumentWriter) {
  return async (roots: Roots, run: Run): Promise<void> => {
    // The shape depends on the command line alone, never on how many roots it happens to match.
    const globs = run.values("deployment");
    const isWrapped = roots.mayBeMany || globs.length > 1 || globs.some(isPattern) || run.has("json");
    for (const root of roots.plans()) {
      const schemas = await schemasFor(run, root);
      const isPrinted = isWrapped || root.config.module.directory !== "";
      if (isWrapped) write(`{"${name}":`);
      const outcome = isPrinted ? writer(root, schemas) : root;
      // The keys that all commands share come last, since evaluation may add to them.
      if (isWrapped)
        write(`,${JSON.stringify(rootToJson(outcome, { deployment: root.deployment?.name ?? null })).slice(1)}`);
      if (isPrinted) write("\n");
      run.note(outcome);
      stderr.diagnostics(outcome.diagnostics);
      const hint = writer === plan && !isWrapped && deploymentsHint(root);
      if (hint) stderr.write(`${hint}\n`);
    }
  };
}

function printInspections(roots: Roots, run: Run): void {
  const printed = new Set<string>();
  const print = (module: Module): void => {
    if (!printed.has(module.directory)) stdout.write(`${inspectText(module)}\n`);
    printed.add(module.directory);
  };
  if (run.has("recursive")) {
    for (const root of roots) {
      for (const { status, module } of root.config.withTests()) if (status === "loaded") print(module);
      stderr.diagnostics(root.diagnostics);
    }
    return;
  }
  for (const directory of roots.directories) {
    const module = roots.loader.loadModule(directory);
    run.note(module);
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
    roots.run.note(root);
    stdout.json(rootToJson(root, { modules }));
    stderr.diagnostics(root.diagnostics);
  }
}

const FORMATS = {
  plan: printEach("plan", plan),
  configuration: printEach("configuration", configuration),
  inspect: printInspections,
  hcl2json: printConversions,
};

export const command: Command = {
  usage: "[DIR...] --format plan|configuration|inspect|hcl2json",
  description: "Prints a first plan or the configuration as JSON that other tools read, with no init.",
  options: {
    format: {
      value: "NAME",
      choices: Object.keys(FORMATS),
      description: "As in show -json or its configuration part, terraform-config-inspect --json, or hcl2json",
    },
    ...SCHEMAS_OPTIONS,
    ...DEPLOYMENT_OPTIONS,
    ...ROOT_OPTIONS,
    json: { description: "Put a plan or configuration inside an object with its root and diagnostics" },
  },
  examples: [
    "tftree export infra/prod --format plan | conftest test -",
    "tftree export infra/prod --format inspect -r",
    "tftree export infra/prod --format hcl2json",
  ],
  async execute(run) {
    const format = run.value("format") as keyof typeof FORMATS | undefined;
    if (!format) throw new UsageError("Choose a shape: --format plan, configuration, inspect or hcl2json.");
    const misplaced = ["schemas", "deployment"].find((name) => run.has(name));
    if (misplaced && format !== "plan" && format !== "configuration")
      throw new UsageError(`--${misplaced} goes only with --format plan or --format configuration.`);
    const roots = await openRoots(run, format === "inspect" ? "every-folder" : "every-module");
    await FORMATS[format](roots, run);
  },
};
