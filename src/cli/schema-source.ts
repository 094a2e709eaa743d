import { resolve } from "node:path";
import { diagnostic } from "../diagnostics/diagnostic.js";
import { FileProblem } from "../load/files.js";
import type { Loader } from "../load/loader.js";
import type { LoadedRoot } from "../load/root.js";
import { SchemaReader, type SchemasResult } from "../remote/schemas/reader.js";
import { parseSchemas, savedSchemasFor } from "../remote/schemas/saved.js";
import { memoize } from "../util/memoize.js";
import { displayPath } from "../util/paths.js";
import { Problem } from "../util/problem.js";
import { type Invocation, UsageError } from "./command.js";
import { whileWaiting } from "./waiting.js";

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
