// The options that use installed providers: `--schemas` and `--verify-plugins`.

import { resolve } from "node:path";
import { checkSchemas } from "../../checks/schemas/check-schemas.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { FileProblem } from "../../load/files/files.js";
import type { Loader } from "../../load/loader.js";
import type { LoadedRoot } from "../../load/root.js";
import type { PackageVerifier } from "../../remote/providers/packages/verify.js";
import { SchemaReader, type SchemasResult } from "../../remote/schemas/reader.js";
import { parseSchemas, savedSchemasFor } from "../../remote/schemas/saved.js";
import { memoize } from "../../util/memoize.js";
import { displayPath } from "../../util/paths.js";
import { Problem } from "../../util/wording.js";
import { whileWaiting } from "../output.js";
import { type CommandOptions, type Run, UsageError } from "../run.js";

type SchemaSource = (root: LoadedRoot) => Promise<SchemasResult>;

/** Just below the longest text that Node can hold. */
const MAX_SCHEMAS_BYTES = 500 * 2 ** 20;

function fromFile(path: string, { files }: Loader): SchemaSource {
  const bytes = files.bytes(path, undefined, MAX_SCHEMAS_BYTES);
  if (bytes instanceof FileProblem) throw new UsageError(`--schemas: ${bytes.message}`);
  const saved = parseSchemas(new TextDecoder().decode(bytes));
  if (!(saved instanceof Problem)) return async (root) => savedSchemasFor(root, saved);
  const diagnostics = [diagnostic("invalid-schemas-file", undefined, `${displayPath(path)}: ${saved.message}`)];
  return async () => ({ schemas: new Map(), diagnostics, complete: false });
}

function fromProviders(run: Run, { env }: Loader): SchemaSource {
  const timeoutSeconds = run.has("plugin-timeout") ? Number(run.value("plugin-timeout")) : undefined;
  if (timeoutSeconds !== undefined && !(timeoutSeconds > 0))
    throw new UsageError("Write --plugin-timeout as a number of seconds.");
  const reader = new SchemaReader({ env, timeoutSeconds });
  return (root) => whileWaiting(() => `Reading the schemas of ${displayPath(root.directory)}`, reader.read(root));
}

/** One for all the roots of a command line. */
export const schemaSource = memoize((run: Run, loader: Loader): SchemaSource => {
  const file = run.value("schemas");
  return file ? fromFile(resolve(file), loader) : fromProviders(run, loader);
});

export const TIMEOUT_OPTIONS: CommandOptions = {
  "plugin-timeout": { value: "SECONDS", description: "How long a provider may take to give its schema (default: 60)" },
};

export const SCHEMAS_OPTIONS: CommandOptions = {
  schemas: {
    value: "FILE",
    optionalValue: true,
    description: "Use provider schemas: start the locked providers, or read saved schema JSON",
  },
  ...TIMEOUT_OPTIONS,
};

/** For `--schemas[=FILE]`. Without the option there are none. */
export async function schemasFor(run: Run, root: LoadedRoot): Promise<SchemasResult> {
  if (!run.has("schemas")) return { schemas: new Map(), diagnostics: [], complete: true };
  return schemaSource(run, root.loader)(root);
}

let verifier: PackageVerifier | undefined;

/** What `--schemas` and `--verify-plugins` find in a root. Without them it does nothing. */
export async function checkPlugins(
  run: Run,
  root: LoadedRoot,
): Promise<{ diagnostics: readonly Diagnostic[]; complete: boolean }> {
  let { schemas, diagnostics, complete } = await schemasFor(run, root);
  if (schemas.size > 0) diagnostics = diagnostics.concat(checkSchemas(root.config, schemas));
  if (run.has("verify-plugins")) {
    const plugins = await import("../../remote/providers/packages/verify.js");
    verifier ??= new plugins.PackageVerifier({ env: root.loader.env });
    diagnostics = diagnostics.concat(await verifier.verify(root));
  }
  return { diagnostics, complete };
}
