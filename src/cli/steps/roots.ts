// From the DIR arguments to roots: globs, `-r`, `--exclude` and `--deployment`.

import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { namesOf, selectedDeployments } from "../../load/deployments/index.js";
import { forgivingVersionFile } from "../../load/engine/engine-choice.js";
import { FileProblem } from "../../load/files/files.js";
import { Loader } from "../../load/loader.js";
import { isPattern } from "../../load/project/globs.js";
import { loadRoot, plansOf } from "../../load/read-root.js";
import { exclusions } from "../../load/repository/path-rules.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { printable } from "../../reports/text/terminal.js";
import { compareText } from "../../util/collections.js";
import { displayPath } from "../../util/paths.js";
import { listOf, quote, someOf } from "../../util/wording.js";
import { hasConfiguration, matchFolders } from "../../workspace/search/search.js";
import { Workspace } from "../../workspace/workspace.js";
import { clearProgress, showProgress, stderr } from "../output.js";
import { type Run, UsageError } from "../run.js";
import { fetchStacks, getModules } from "./downloads.js";
import { createLoader } from "./options.js";

/**
 * What `-r` takes:
 * - `roots`: only what is deployed
 * - `every-module`: also enough further folders that each module is in some tree
 * - `every-folder`: also the called modules that have test files, so that no file is left out
 */
export type SearchReach = "roots" | "every-module" | "every-folder";

/** From this many folders on, memory matters more than speed. */
const MANY_FOLDERS = 2000;

/** The roots that a command line names. Iterating loads them one at a time, and notes each in the run. */
export class Roots {
  constructor(
    readonly run: Run,
    readonly loader: Loader,
    /** Absolute, in argument order. */
    readonly directories: readonly string[],
    /** Whether the arguments could name several roots. The shape of JSON goes by this, and not by the count. */
    readonly mayBeMany: boolean,
    private readonly searched?: Workspace,
  ) {}

  /** What `-r` has searched, or else the named folders. */
  get workspace(): Workspace {
    return this.searched ?? new Workspace(this.directories, { loader: this.loader });
  }

  /** The roots without their trees. */
  get unloaded(): Root[] {
    return this.directories.map((directory) => this.loader.root(directory));
  }

  /** With `--deployment`, each root as those deployments plan it. Otherwise each root with what is given. */
  *plans(): Generator<LoadedRoot> {
    if (!this.loader.options.deployments?.length) yield* this;
    else for (const root of this.unloaded) yield* plansOf(root);
  }

  *[Symbol.iterator](): Generator<LoadedRoot> {
    for (const loaded of this.strictly()) {
      const root = forgivingVersionFile(loaded);
      this.run.note(root);
      yield root;
    }
  }

  /** For `check`, which decides by itself what counts. */
  *strictly(): Generator<LoadedRoot> {
    for (const [index, directory] of this.directories.entries()) {
      showProgress(`Loading ${index + 1}/${this.directories.length} ${displayPath(directory)}`);
      const root = loadRoot(this.loader.root(directory));
      clearProgress();
      yield root;
    }
  }
}

/** A folder's own name wins over what it would mean as a glob. */
export function isGlob({ files }: Loader, pattern: string): boolean {
  return isPattern(pattern) && files.kind(resolve(pattern)) instanceof FileProblem;
}

/** With no DIR, a command takes the working directory. */
function orHere(patterns: readonly string[]): readonly string[] {
  return patterns.length > 0 ? patterns : ["."];
}

/** The folders that DIR arguments name, whatever they hold. Files are changed only inside these. */
export function foldersGiven(run: Run, loader: Loader, patterns: readonly string[]): string[] {
  return orHere(patterns).flatMap((pattern) =>
    isGlob(loader, pattern) ? matchFolders(loader, pattern, run.values("exclude")).folders : resolve(pattern),
  );
}

/** Expands globs. Unless the folders are to be searched further, a glob gives only those that have a configuration. */
function expand(run: Run, loader: Loader, patterns: readonly string[], recursive: boolean): string[] {
  const exclude = run.values("exclude");
  // Several names are often a glob that the shell has expanded.
  const excluded = patterns.length > 1 ? exclusions(exclude, [process.cwd()]) : [];
  const folders = patterns.flatMap((pattern) => {
    const path = resolve(pattern);
    if (!isGlob(loader, pattern)) return excluded.some((rules) => rules.verdict(path, true)) ? [] : [path];
    const found = matchFolders(loader, pattern, exclude);
    run.noteSearch(found.diagnostics, found.diagnostics.length === 0);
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

let savesMemory = false;

/** V8 lets a large heap double before it collects, which is quicker but can take a CI runner's last gigabyte. */
function saveMemory(): void {
  if (!savesMemory) setFlagsFromString("--heap-growing-percent=10");
  savesMemory = true;
}

function searchWorkspace(run: Run, loader: Loader, patterns: readonly string[]): Workspace {
  const directories = expand(run, loader, patterns, true);
  for (const directory of directories) {
    const real = loader.files.realPath(directory);
    const entries = real instanceof FileProblem ? real : loader.files.list(real);
    if (entries instanceof FileProblem) throw new UsageError(`${entries.message} Name a folder to search.`);
  }
  const workspace = new Workspace(directories, {
    loader,
    exclude: run.values("exclude"),
    onProgress: (done, total, unit) => {
      if (total >= MANY_FOLDERS) saveMemory();
      showProgress(`Reading ${done}/${total} ${unit}`);
    },
  });
  workspace.roots();
  clearProgress();
  return workspace;
}

/** The folders of a workspace that `-r` takes. */
function foldersIn(run: Run, workspace: Workspace, patterns: readonly string[], reach: SearchReach): readonly string[] {
  const folders =
    reach === "roots"
      ? workspace.roots().map(({ directory }) => directory)
      : workspace.entryPoints({ testFiles: reach === "every-folder" });
  // The mistakes in a project file come with each root that it applies to.
  const projects = new Set(folders.map((folder) => workspace.loader.root(folder).project));
  const withRoots = new Set([...projects].flatMap((project) => project.diagnostics));
  const others = workspace.diagnostics.filter((item) => !withRoots.has(item));
  run.noteSearch(others, workspace.complete);
  // A change may have deleted the last root.
  if (folders.length === 0 && workspace.complete && !run.has("since")) {
    const where = `No folder in or below ${listOf(patterns)}`;
    if (workspace.folders().length === 0) throw new UsageError(`${where} has .tf files.`);
    stderr.write(`${printable(where)} is a root. To take a library module, name it without -r.\n`);
  }
  return folders;
}

/** A misspelt name must not pass for a run that has found nothing wrong. */
export function requireDeployments(roots: readonly Root[]): void {
  const globs = roots[0]?.loader.options.deployments ?? [];
  if (globs.length === 0 || roots.some((root) => selectedDeployments(root).length > 0)) return;
  const names = [...new Set(roots.flatMap((root) => namesOf(root.deployments())))].sort(compareText);
  const advice =
    names.length > 0
      ? `There are: ${someOf(names, quote, 20)}.`
      : 'tftree has found none here. Name them with "deployments" or "workspaces" in .tftree.hcl.';
  throw new UsageError(`No deployment fits ${someOf(globs, quote)}. ${advice}`);
}

/** For the commands that list roots: the workspace below the DIR arguments, with its roots found. */
export async function openWorkspace(run: Run, loader: Loader): Promise<Workspace> {
  const patterns = orHere(run.positionals);
  await fetchStacks(run, loader, patterns, true);
  const workspace = searchWorkspace(run, loader, patterns);
  run.noteSearch(workspace.diagnostics, workspace.complete);
  requireDeployments(workspace.roots());
  return workspace;
}

/** Expands globs and `-r`, but gets no remote modules. */
export async function selectRoots(run: Run, reach: SearchReach, given = run.positionals): Promise<Roots> {
  const patterns = orHere(given);
  const hasGlob = patterns.some((pattern) => isGlob(new Loader(), pattern));
  const mayBeMany = patterns.length > 1 || run.has("recursive") || hasGlob;
  const loader = createLoader(run, mayBeMany);
  await fetchStacks(run, loader, patterns, mayBeMany);
  const workspace = run.has("recursive") ? searchWorkspace(run, loader, patterns) : undefined;
  let folders = patterns;
  if (workspace) folders = foldersIn(run, workspace, patterns, reach);
  else if (hasGlob || run.has("exclude")) folders = expand(run, loader, patterns, false);
  const directories = folders.map((path) => resolve(path));
  const roots = new Roots(run, loader, directories, mayBeMany, workspace);
  // Under --since, the name may be one that only the merge base has.
  if (run.has("deployment") && !run.has("since")) requireDeployments(roots.unloaded);
  return roots;
}

/** `selectRoots`, and then `--get` and `--fetch`. */
export async function openRoots(run: Run, reach: SearchReach, given = run.positionals): Promise<Roots> {
  const roots = await selectRoots(run, reach, given);
  await getModules(run, roots.loader, roots.directories);
  return roots;
}
