import { resolve } from "node:path";
import { FileProblem } from "../load/files.js";
import type { Loader } from "../load/loader.js";
import { exclusions } from "../load/repository/path-rules.js";
import { printable } from "../reports/terminal.js";
import { listOf, quote } from "../util/wording.js";
import { matchFolders } from "../workspace/match-folders.js";
import { hasConfiguration } from "../workspace/search.js";
import { Workspace } from "../workspace/workspace.js";
import { type Invocation, UsageError } from "./command.js";
import { stderr } from "./output.js";
import { clearProgress, showProgress } from "./progress.js";
import { isGlob, type Reach, type Selection } from "./select-folders.js";
import { prepareForFolders } from "./v8-settings.js";
import type { Verdict } from "./verdict.js";

/** Expands globs. Unless the folders are to be searched further, a glob gives only those that have a configuration. */
function expand(
  loader: Loader,
  patterns: readonly string[],
  invocation: Invocation,
  verdict: Verdict,
  recursive: boolean,
): string[] {
  const exclude = invocation.values("exclude");
  // Several names are often a glob that the shell has expanded.
  const excluded = patterns.length > 1 ? exclusions(exclude, [process.cwd()]) : [];
  const folders = patterns.flatMap((pattern) => {
    const path = resolve(pattern);
    if (!isGlob(loader, pattern)) return excluded.some((rules) => rules.verdict(path, true)) ? [] : [path];
    const found = matchFolders(loader, pattern, exclude);
    verdict.noteSearch(found.diagnostics, found.diagnostics.length === 0);
    const matches = found.folders.filter(
      (folder) => recursive || hasConfiguration(loader, folder) || loader.root(folder).kind === "unit",
    );
    if (matches.length > 0) return matches;
    const advice = found.folders.length > 0 ? " that has .tf files. Pass -r to find the roots below them" : "";
    throw new UsageError(`${quote(pattern)} matches no folder${advice}.`);
  });
  if (folders.length === 0) throw new UsageError("--exclude leaves none of the folders.");
  return [...new Set(folders)];
}

function searchWorkspace(
  loader: Loader,
  patterns: readonly string[],
  invocation: Invocation,
  verdict: Verdict,
): Workspace {
  const directories = expand(loader, patterns.length > 0 ? patterns : ["."], invocation, verdict, true);
  for (const directory of directories) {
    const real = loader.files.realPath(directory);
    const entries = real instanceof FileProblem ? real : loader.files.list(real);
    if (entries instanceof FileProblem) throw new UsageError(`${entries.message} Name a folder to search.`);
  }
  const workspace = new Workspace(directories, {
    loader,
    exclude: invocation.values("exclude"),
    onProgress: (done, total, unit) => {
      prepareForFolders(total);
      showProgress(`Reading ${done}/${total} ${unit}`);
    },
  });
  workspace.roots();
  clearProgress();
  return workspace;
}

/** The workspace below the DIR arguments, with its roots found. */
export function openWorkspace(
  loader: Loader,
  patterns: readonly string[],
  invocation: Invocation,
  verdict: Verdict,
): Workspace {
  const workspace = searchWorkspace(loader, patterns, invocation, verdict);
  verdict.noteSearch(workspace.diagnostics, workspace.complete);
  return workspace;
}

/** Applies globs, `-r` and `--exclude`. */
export function searchFolders(
  loader: Loader,
  patterns: readonly string[],
  invocation: Invocation,
  verdict: Verdict,
  reach: Reach,
): Selection {
  if (!invocation.has("recursive")) return { folders: expand(loader, patterns, invocation, verdict, false) };
  const workspace = searchWorkspace(loader, patterns, invocation, verdict);
  const folders =
    reach === "roots"
      ? workspace.roots().map(({ directory }) => directory)
      : workspace.entryPoints({ testFiles: reach === "every-folder" });
  // The mistakes in a project file come with each root that it applies to.
  const projects = new Set(folders.map((folder) => loader.root(folder).project));
  const withRoots = new Set([...projects].flatMap((project) => project.diagnostics));
  const others = workspace.diagnostics.filter((item) => !withRoots.has(item));
  verdict.noteSearch(others, workspace.complete);
  // A change may have deleted the last root.
  if (folders.length === 0 && workspace.complete && !invocation.has("since")) {
    const where = `No folder in or below ${listOf(patterns)}`;
    if (workspace.folders().length === 0) throw new UsageError(`${where} has .tf files.`);
    stderr.write(`${printable(where)} is a root. To take a library module, name it without -r.\n`);
  }
  return { folders, workspace };
}
