import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { LoadedRoot, Loader } from "../load/loader.js";
import type { ProviderSchemas } from "../plugins/schema-types.js";
import { type Invocation, type Options, UsageError } from "./command.js";

export const SCHEMAS_OPTIONS: Options = {
  schemas: {
    value: "FILE",
    optionalValue: true,
    description: "Use provider schemas: from the installed providers, or from saved schema JSON",
  },
};

/** For `--schemas[=FILE]`. Without the option there are none. Print the diagnostics and note the result in the verdict. */
export async function schemasFor(
  invocation: Invocation,
  _loader: Loader,
  _root: LoadedRoot,
): Promise<{ schemas: ProviderSchemas; diagnostics: readonly Diagnostic[]; complete: boolean }> {
  if (!invocation.has("schemas")) return { schemas: new Map(), diagnostics: [], complete: true };
  throw new UsageError("This build cannot read schemas.");
}
