import { basename } from "node:path";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { makesModule, routeOf } from "../../load/repository/index.js";
import { STACK_FILE } from "../../load/terragrunt/unit-folder.js";
import { displayPath, isWithin } from "../../util/paths.js";
import type { Workspace } from "../workspace.js";

/** The roots that a change has removed. Without the workspace `before` it, a folder that is gone may or may not be one. */
export function findDeleted(
  workspace: Workspace,
  before: Workspace | undefined,
  changed: ReadonlySet<string>,
  editedModules: ReadonlySet<string>,
): { roots: string[]; diagnostics: Diagnostic[] } {
  const { files } = workspace.loader;
  const hasNoModule = (folder: string): boolean => !files.namesIn(folder).some(makesModule);
  const searched = workspace.directories.map((directory) => routeOf(files, directory).end);
  const emptied = [...editedModules].filter(
    (folder) => hasNoModule(folder) && searched.some((start) => isWithin(folder, start)),
  );
  const warn = (folder: string, detail: string): Diagnostic =>
    diagnostic("configuration-removed", undefined, `${displayPath(folder)} ${detail}`);
  if (!before) {
    const detail =
      "has no configuration now, so it cannot be planned. If it was a root, what it deployed still exists.";
    return { roots: [], diagnostics: emptied.map((folder) => warn(folder, detail)) };
  }

  // Searching the old side takes as long as the new, so it is done only where a root can have gone.
  const mayHaveHeldRoots = (path: string): boolean =>
    basename(path) === STACK_FILE || before.loader.files.kind(path) === "directory";
  if (emptied.length === 0 && ![...changed].some(mayHaveHeldRoots)) return { roots: [], diagnostics: [] };
  const present = new Set(workspace.roots().map(({ directory }) => directory));
  const roots = before
    .roots()
    .map(({ directory }) => directory)
    .filter((directory) => !present.has(directory) && hasNoModule(directory));
  const detail =
    "was a root, and cannot be planned now. What it deployed still exists, unless it was destroyed or moved.";
  return { roots, diagnostics: roots.map((folder) => warn(folder, detail)) };
}
