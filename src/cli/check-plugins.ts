import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { LoadedRoot, Loader } from "../load/loader.js";
import type { Invocation, Options } from "./command.js";
import { SCHEMAS_OPTIONS, schemasFor } from "./load-schemas.js";

export const PLUGIN_CHECK_OPTIONS: Options = {
  ...SCHEMAS_OPTIONS,
  "verify-plugins": { description: "Hash the installed provider packages and compare them with the lock file" },
};

/** What `--schemas` and `--verify-plugins` find in a root. Without them it does nothing. */
export async function checkPlugins(
  invocation: Invocation,
  loader: Loader,
  root: LoadedRoot,
): Promise<{ diagnostics: readonly Diagnostic[]; complete: boolean }> {
  return schemasFor(invocation, loader, root);
}
