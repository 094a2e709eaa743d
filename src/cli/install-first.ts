import { INSTALL_CODES } from "../diagnostics/codes/install.js";
import { type Diagnostic, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import type { Loader } from "../load/loader.js";
import { installModules } from "../remote/modules/install.js";
import { ModuleCache } from "../remote/modules/module-cache.js";
import { sideBySide } from "../remote/side-by-side.js";
import { memoize } from "../util/memoize.js";
import type { Invocation } from "./command.js";
import { noteModuleProgress, withModuleProgress } from "./module-progress.js";
import { stderr } from "./output.js";

/** The command itself reports what is wrong with the configuration. */
function printOwn(found: readonly Diagnostic[]): { diagnostics: readonly Diagnostic[] } {
  const diagnostics = tidyDiagnostics(found.filter(({ code }) => code in INSTALL_CODES));
  stderr.diagnostics(diagnostics);
  return { diagnostics };
}

/** For `--get`: installs remote modules, prints what went wrong, and leaves the loader up to date. */
export async function installFirst(
  loader: Loader,
  directories: readonly string[],
): Promise<{ diagnostics: readonly Diagnostic[] }> {
  const roots = await withModuleProgress((onProgress) => installModules(directories, { loader, onProgress }));
  return printOwn(roots.flatMap((root) => root.diagnostics));
}

/** For `--fetch`: the cache that all the loaders of a command line share. It lasts until the program ends. */
export const moduleCacheFor = memoize((_invocation: Invocation): ModuleCache => {
  const cache = new ModuleCache({ onProgress: noteModuleProgress });
  process.once("exit", () => cache.close());
  return cache;
});

/** For `--fetch`: downloads what the loader's cache lacks, and prints warnings. A failed download stays in its tree. */
export async function fetchFirst(
  loader: Loader,
  directories: readonly string[],
): Promise<{ diagnostics: readonly Diagnostic[] }> {
  const cache = loader.options.remoteModules;
  if (!(cache instanceof ModuleCache)) return { diagnostics: [] };
  const found = await withModuleProgress(() =>
    sideBySide(directories, async (directory) => (await cache.load(loader, directory)).diagnostics),
  );
  return printOwn([...cache.diagnostics, ...found.flat()].filter(({ severity }) => severity === "warning"));
}
