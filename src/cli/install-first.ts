import { INSTALL_CODES } from "../diagnostics/codes/install.js";
import { type Diagnostic, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import type { Loader } from "../load/loader.js";
import { installModules } from "../remote/modules/install.js";
import { withModuleProgress } from "./module-progress.js";
import { stderr } from "./output.js";

/** For `--get`: installs remote modules, prints what went wrong, and leaves the loader up to date. */
export async function installFirst(
  loader: Loader,
  directories: readonly string[],
): Promise<{ diagnostics: readonly Diagnostic[] }> {
  const roots = await withModuleProgress((onProgress) => installModules(directories, { loader, onProgress }));
  // The command itself reports what is wrong with the configuration.
  const diagnostics = tidyDiagnostics(
    roots.flatMap((root) => root.diagnostics).filter(({ code }) => code in INSTALL_CODES),
  );
  stderr.diagnostics(diagnostics);
  return { diagnostics };
}
