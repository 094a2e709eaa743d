import { checkSchemas } from "../checks/schemas/check-schemas.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Loader } from "../load/loader.js";
import type { LoadedRoot } from "../load/root.js";
import type { PackageVerifier } from "../remote/providers/packages/verify.js";
import type { Invocation, Options } from "./command.js";
import { SCHEMAS_OPTIONS, schemasFor } from "./load-schemas.js";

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
