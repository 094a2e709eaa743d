import { resolve } from "node:path";
import { INSTALL_CODES } from "../diagnostics/codes/install.js";
import { type Diagnostic, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import type { Loader } from "../load/loader.js";
import { isPattern } from "../load/project/globs.js";
import { changeSince } from "../load/repository/change.js";
import { packagesOfStack } from "../load/terragrunt/index.js";
import { STACK_FILE, STACK_FOLDER } from "../load/terragrunt/unit-folder.js";
import { installModules } from "../remote/modules/install.js";
import { ModuleCache } from "../remote/modules/module-cache.js";
import { sideBySide } from "../remote/side-by-side.js";
import { memoize } from "../util/memoize.js";
import { upwards } from "../util/paths.js";
import { Problem } from "../util/problem.js";
import { searchBelow } from "../workspace/search.js";
import { formerLoader } from "../workspace/since.js";
import type { Invocation } from "./command.js";
import { stderr } from "./output.js";
import { noteModuleProgress, withModuleProgress } from "./progress.js";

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

/**
 * For `--fetch`: downloads the remote units of the Terragrunt stacks in, below and above the folders that the command
 * line names, also as they were at `--since`. They are roots, so this comes before the search.
 */
export async function fetchStacks(
  invocation: Invocation,
  loader: Loader,
  patterns: readonly string[],
  searches: boolean,
): Promise<void> {
  if (!invocation.has("fetch")) return;
  const starts = (patterns.length > 0 ? patterns : ["."]).map((pattern) => resolve(isPattern(pattern) ? "." : pattern));
  const below = searches
    ? searchBelow(loader, starts, { exclude: invocation.values("exclude") }).terragruntFolders
    : [];
  const folders = new Set([...starts.flatMap((start) => [...upwards(loader.files.physicalPath(start))]), ...below]);
  const stacks = [...folders].filter(
    (folder) => !folder.includes(STACK_FOLDER) && loader.files.namesIn(folder).includes(STACK_FILE),
  );
  const changes = stacks.length > 0 ? invocation.values("since").map((ref) => changeSince(ref, starts)) : [];
  for (const side of [
    loader,
    ...changes.flatMap((change) => (change instanceof Problem ? [] : formerLoader(change, loader))),
  ]) {
    const count = (): number => stacks.reduce((sum, folder) => sum + packagesOfStack(side, folder).length, 0);
    // A stack that was fetched may name further packages.
    for (let fetched = 0; fetched < count(); ) {
      fetched = count();
      await fetchFirst(side, stacks);
    }
  }
}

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
