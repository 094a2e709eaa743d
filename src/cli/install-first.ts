import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Loader } from "../load/loader.js";
import { UsageError } from "./command.js";

/** For `--get`: installs remote modules, prints what went wrong, and leaves the loader up to date. */
export async function installFirst(
  _loader: Loader,
  _directories: readonly string[],
): Promise<{ diagnostics: readonly Diagnostic[] }> {
  throw new UsageError("This build cannot install modules.");
}
