// The options that use installed providers: `--schemas` and `--verify-plugins`.
import { resolve } from "node:path";
import { checkSchemas } from "../checks/schemas/check-schemas.js";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { FileProblem } from "../load/files.js";
import type { Loader } from "../load/loader.js";
import type { LoadedRoot } from "../load/root.js";
import type { PackageVerifier } from "../remote/providers/packages/verify.js";
import { SchemaReader, type SchemasResult } from "../remote/schemas/reader.js";
import { parseSchemas, savedSchemasFor } from "../remote/schemas/saved.js";
import { memoize } from "../util/memoize.js";
import { displayPath } from "../util/paths.js";
import { Problem } from "../util/problem.js";
import { type Invocation, type Options, UsageError } from "./command.js";
import { whileWaiting } from "./progress.js";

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

function fromProviders(invocation: Invocation, { env }: Loader): SchemaSource {
  const timeoutSeconds = invocation.has("plugin-timeout") ? Number(invocation.value("plugin-timeout")) : undefined;
  if (timeoutSeconds !== undefined && !(timeoutSeconds > 0))
    throw new UsageError("Write --plugin-timeout as a number of seconds.");
  const reader = new SchemaReader({ env, timeoutSeconds });
  return (root) => whileWaiting(() => `Reading the schemas of ${displayPath(root.directory)}`, reader.read(root));
}

/** One for all the roots of a command line. */
export const schemaSource = memoize((invocation: Invocation, loader: Loader): SchemaSource => {
  const file = invocation.value("schemas");
  return file ? fromFile(resolve(file), loader) : fromProviders(invocation, loader);
});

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

export const PLUGIN_CHECK_OPTIONS: Options = {
  ...SCHEMAS_OPTIONS,
  "verify-plugins": { description: "Hash the installed provider packages and compare them with the lock file" },
};

let verifier: PackageVerifier | undefined;

/** What `--schemas` and `--verify-plugins` find in a root. Without them it does nothing. */
export async function checkPlugins(
  invocation: Invocation,
  loader: Loader,
  root: LoadedRoot,
): Promise<{ diagnostics: readonly Diagnostic[]; complete: boolean }> {
  let { schemas, diagnostics, complete } = await schemasFor(invocation, loader, root);
  if (schemas.size > 0) diagnostics = diagnostics.concat(checkSchemas(root.config, schemas));
  if (invocation.has("verify-plugins")) {
    const plugins = await import("../remote/providers/packages/verify.js");
    verifier ??= new plugins.PackageVerifier({ env: loader.env });
    diagnostics = diagnostics.concat(await verifier.verify(root));
  }
  return { diagnostics, complete };
}
