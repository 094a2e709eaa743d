import { formatSchemas } from "../../remote/schemas/saved.js";
import { stderr, stdout } from "../output.js";
import type { Command } from "../run.js";
import { ROOT_OPTIONS } from "../steps/options.js";
import { openRoots } from "../steps/roots.js";
import { schemaSource, TIMEOUT_OPTIONS } from "../steps/schemas.js";

export const command: Command = {
  usage: "[DIR...]",
  description: 'Starts the locked providers, once their hashes match, and prints what "providers schema -json" prints.',
  options: {
    "provider-meta": { description: "Add the schemas of provider_meta blocks, which the engines leave out" },
    ...TIMEOUT_OPTIONS,
    ...ROOT_OPTIONS,
    json: { description: "Changes nothing: the output is always JSON" },
  },
  examples: ["tftree schemas infra/prod > schemas.json", "tftree check --schemas=schemas.json infra/prod"],
  async execute(run) {
    const roots = await openRoots(run, "every-module");
    const read = schemaSource(run, roots.loader);
    for (const root of roots) {
      const result = await read(root);
      run.note({ ...result, failed: !result.complete });
      // The document cannot say that it lacks a provider, so one that would is not printed.
      if (result.complete && root.valid)
        stdout.write(
          `${formatSchemas(result.schemas, { engine: root.engine, providerMeta: run.has("provider-meta") })}\n`,
        );
      stderr.diagnostics([...root.diagnostics, ...result.diagnostics]);
      if (!result.complete) stderr.write("No schemas were printed, since some are missing.\n");
    }
  },
};
