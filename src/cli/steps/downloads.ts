// `--get` and `--fetch`, and the progress of all downloads.

import { resolve } from "node:path";
import { INSTALL_CODES } from "../../diagnostics/codes.js";
import { type Diagnostic, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { STACK_FILE, STACK_FOLDER } from "../../load/files/folder-kinds.js";
import type { Loader } from "../../load/loader.js";
import { isPattern } from "../../load/project/globs.js";
import { changeSince } from "../../load/repository/change.js";
import { packagesOfStack } from "../../load/terragrunt/index.js";
import { type RemoteModule, requestId } from "../../remote/modules/downloads.js";
import { installModules } from "../../remote/modules/install.js";
import { ModuleCache } from "../../remote/modules/module-cache.js";
import { sideBySide } from "../../remote/side-by-side.js";
import { moduleCells } from "../../reports/install/packages.js";
import { memoize } from "../../util/memoize.js";
import { upwards } from "../../util/paths.js";
import { Problem } from "../../util/wording.js";
import { searchBelow } from "../../workspace/search/search.js";
import { stderr, whileWaiting } from "../output.js";
import type { Run } from "../run.js";

/** Shows, on a terminal, how many provider packages have been fetched. */
export function whileFetching<T>(start: (onProgress: (done: number, total: number) => void) => Promise<T>): Promise<T> {
  let text = "Looking for providers";
  const work = start((done, total) => {
    text = `Fetching provider packages ${done}/${total}`;
  });
  return whileWaiting(() => text, work);
}

/** The modules that are on their way, oldest first. */
const fetching = new Map<string, RemoteModule>();

function noteModuleProgress(module: RemoteModule, root: string): void {
  if (module.status === "fetching") fetching.set(`${root} ${module.address}`, module);
  else fetching.delete(`${root} ${module.address}`);
}

/** Shows, on a terminal, the module that has been on its way for longest. */
export function withModuleProgress<T>(start: (onProgress: typeof noteModuleProgress) => Promise<T>): Promise<T> {
  return whileWaiting(() => {
    const [module] = fetching.values();
    return module ? moduleCells(module).join(" ") : "Resolving modules";
  }, start(noteModuleProgress));
}

/** For `--fetch`: the cache that all the loaders of a command line share. It lasts until the program ends. */
export const moduleCacheFor = memoize((_run: Run): ModuleCache => {
  const cache = new ModuleCache({ onProgress: noteModuleProgress });
  process.once("exit", () => cache.close());
  return cache;
});

/** Prints and notes the problems of installing. The command itself reports what is wrong with the configuration. */
function noteOwn(run: Run, found: readonly Diagnostic[]): void {
  const diagnostics = tidyDiagnostics(found.filter(({ code }) => code in INSTALL_CODES));
  stderr.diagnostics(diagnostics);
  run.note({ diagnostics });
}

/** For `--fetch`: downloads what the loader's cache lacks, and prints warnings. A failed download stays in its tree. */
export async function fetchModules(run: Run, loader: Loader, directories: readonly string[]): Promise<void> {
  const cache = loader.options.remoteModules;
  if (!(cache instanceof ModuleCache)) return;
  const found = await withModuleProgress(() =>
    sideBySide(directories, async (directory) => (await cache.load(loader, directory)).diagnostics),
  );
  const warnings = [...cache.diagnostics, ...found.flat()].filter(({ severity }) => severity === "warning");
  noteOwn(run, warnings);
}

/** Does what `--get` and `--fetch` ask for, and leaves the loader up to date. */
export async function getModules(run: Run, loader: Loader, directories: readonly string[]): Promise<void> {
  if (run.has("get")) {
    const roots = await withModuleProgress((onProgress) => installModules(directories, { loader, onProgress }));
    noteOwn(
      run,
      roots.flatMap((root) => root.diagnostics),
    );
  }
  await fetchModules(run, loader, directories);
}

/**
 * For `--fetch`: downloads the remote units of the Terragrunt stacks in, below and above the folders that the command
 * line names, also as they were at `--since`. They are roots, so this comes before the search.
 */
export async function fetchStacks(
  run: Run,
  loader: Loader,
  patterns: readonly string[],
  searches: boolean,
): Promise<void> {
  if (!run.has("fetch")) return;
  const starts = patterns.map((pattern) => resolve(isPattern(pattern) ? "." : pattern));
  const below = searches ? searchBelow(loader, starts, { exclude: run.values("exclude") }).terragruntFolders : [];
  const folders = new Set([...starts.flatMap((start) => [...upwards(loader.files.physicalPath(start))]), ...below]);
  const stacks = [...folders].filter(
    (folder) => !folder.includes(STACK_FOLDER) && loader.files.namesIn(folder).includes(STACK_FILE),
  );
  const changes = stacks.length > 0 ? run.values("since").map((ref) => changeSince(ref, starts)) : [];
  const former = changes.flatMap((change) => (change instanceof Problem ? [] : loader.formerly(change.before)));
  for (const side of [loader, ...former]) {
    const wanted = (): string => stacks.flatMap((folder) => packagesOfStack(side, folder).map(requestId)).join();
    // A stack that was fetched may name further packages.
    for (let fetched = ""; fetched !== wanted(); ) {
      fetched = wanted();
      await fetchModules(run, side, stacks);
    }
  }
}
