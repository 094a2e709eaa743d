import type { Loader } from "../load/loader.js";
import type { LoadedRoot } from "../load/root.js";
import type { SchemasResult } from "../remote/schemas/reader.js";
import type { Invocation, Options } from "./command.js";
import { schemaSource } from "./schema-source.js";

export const TIMEOUT_OPTIONS: Options = {
  "plugin-timeout": { value: "SECONDS", description: "How long a provider may take to give its schema (default: 60)" },
};

export const SCHEMAS_OPTIONS: Options = {
  schemas: {
    value: "FILE",
    optionalValue: true,
    description: "Use provider schemas: start the locked providers, or read saved schema JSON",
  },
  ...TIMEOUT_OPTIONS,
};

/** For `--schemas[=FILE]`. Without the option there are none. */
export async function schemasFor(invocation: Invocation, loader: Loader, root: LoadedRoot): Promise<SchemasResult> {
  if (!invocation.has("schemas")) return { schemas: new Map(), diagnostics: [], complete: true };
  return schemaSource(invocation, loader)(root);
}
