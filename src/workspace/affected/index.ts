// Which roots need a new plan after some paths have changed? It loads no remote module and expands no instances.
//
// For each root, `RootTree` finds the modules that it may call, and `Inputs` gathers what its plan depends on: those
// folders, its variable and settings files, and the paths that its expressions may name (value-reads.ts). Such a path
// is worked out as a guess (../guesses/), and only for the arguments that pass the text prefilter of path-signs.ts.
// `ChangeMatcher` matches the inputs with the changes. variable-changes.ts narrows a change to a tfvars file to deployments.
import { basename, dirname, resolve } from "node:path";
import { type Diagnostic, diagnostic, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { type Deployment, namesOf, selectedDeployments } from "../../load/deployments/index.js";
import type { FileSystem } from "../../load/files/file-system.js";
import { STACK_FILE } from "../../load/files/folder-kinds.js";
import { checkoutGaps, makesModule, routeOf } from "../../load/repository/index.js";
import type { Dependency, Root } from "../../load/root.js";
import { sortedBy } from "../../util/collections.js";
import { childPath, displayPath, isWithin } from "../../util/paths.js";
import { quote, someOf } from "../../util/wording.js";
import type { Progress } from "../call-graph.js";
import type { Workspace } from "../workspace.js";
import { ChangeSet } from "./change-set.js";
import { LooseFiles } from "./loose-files.js";
import { SharedFacts } from "./shared-facts.js";
import { ChangeMatcher, type ReachingChange } from "./trace.js";
import { VariableChanges } from "./variable-changes.js";

/** What `Workspace.affected` may be told besides the changed paths. */
export interface AffectedOptions {
  /** The files as they were before the change, as `changeSince` gives them. Without it, deleted roots are only warned of. */
  readonly before?: FileSystem | undefined;
  /** Whether to list the roots that come after an affected or a deleted one too. */
  readonly dependents?: boolean | undefined;
  /** Whether to list the library modules that the change reaches too. */
  readonly modules?: boolean | undefined;
  /** @internal The folders to look at in place of the roots. Every edit of what they read then counts. */
  readonly among?: readonly string[] | undefined;
}

/** A root that needs a new plan. */
export interface AffectedRoot {
  /** Absolute, with links resolved. */
  readonly directory: string;
  /** True for a library module, which is listed only on request. */
  readonly isLibrary: boolean;
  /** Each changed path that reaches it. */
  readonly changes: readonly ReachingChange[];
  /** The sorted names of its deployments that need a new plan. None if it is planned in only one way. */
  readonly deployments: readonly string[];
  /** Those deployments themselves, or the one that has no name. */
  readonly plans: readonly Deployment[];
  /** The names of the deployments whose tfvars files the change has removed. They cannot be planned. */
  readonly deletedDeployments: readonly string[];
  /** For a root that is listed only as a dependent: the listed or deleted root that it comes after. */
  readonly follows?: Dependency | undefined;
  /** Why it cannot be ruled out that other changes reach it too. */
  readonly diagnostics: readonly Diagnostic[];
}

/** The roots that a set of changes reaches. */
export interface Affected {
  readonly roots: readonly AffectedRoot[];
  /** The folders that were roots before the change, and whose configuration is gone. They cannot be planned. */
  readonly deleted: readonly string[];
  /** A warning for each of those, for each encrypted tfvars file, and for what else may hide a root. */
  readonly diagnostics: readonly Diagnostic[];
  /** False if roots may be missing. This `diagnostics` or the workspace's then says why. */
  readonly complete: boolean;
}

export function findAffected(
  workspace: Workspace,
  changed: Iterable<string>,
  options: AffectedOptions,
  onProgress: Progress | undefined,
): Affected {
  const { files } = workspace.loader;
  const physical = (path: string): string => childPath(routeOf(files, dirname(path)).end, basename(path));
  const paths = new Set(Array.from(changed, (path) => physical(resolve(path))));
  if (paths.size === 0) return { roots: [], deleted: [], diagnostics: [], complete: workspace.complete };

  const before = options.before && workspace.formerly(options.before);
  const edited = new Set([...paths].filter((path) => makesModule(basename(path))).map((path) => dirname(path)));
  const shared = new SharedFacts(workspace, edited, options.among !== undefined);
  const loose = new LooseFiles(shared, paths, before?.loader);
  const variables = new VariableChanges(shared, paths, before?.loader);
  const tracer = new ChangeMatcher(
    shared,
    new ChangeSet(shared.repository, paths, before?.loader.files),
    loose,
    variables,
    before?.loader,
  );

  const others = (): Root[] => (options.modules ? workspace.libraries() : workspace.uncalledCycles());
  const candidates =
    options.among?.map((folder): Root => ({ ...workspace.loader.root(folder), ignores: [] })) ??
    sortedBy([...workspace.roots(), ...others()], ({ directory }) => directory);
  const absent = new Set<string>();
  const warnings: Diagnostic[] = [];
  const roots = candidates.flatMap((root, index): AffectedRoot[] => {
    onProgress?.(index, candidates.length, "roots");
    const { directory } = root;
    const { changes, deployments: plans, deleted, diagnostics, absentModules, ...trace } = tracer.trace(root);
    warnings.push(...trace.warnings);
    for (const folder of absentModules) absent.add(folder);
    const isLibrary = options.modules === true && shared.isLibrary(directory);
    if (deleted.length > 0) warnings.push(deletedDeployments(directory, deleted));
    if (plans.length + deleted.length === 0) return [];
    const row = { directory, isLibrary, deployments: namesOf(plans), plans, deletedDeployments: deleted, diagnostics };
    return [
      {
        ...row,
        get changes() {
          return changes();
        },
      },
    ];
  });

  // The search has told of what is not checked out inside its own folders.
  const gaps = workspace.complete ? [...absent].flatMap((folder) => checkoutGaps(files, folder)) : [];
  const deleted = findDeleted(workspace, before, paths, edited);
  const hasAny = roots.length + deleted.roots.length > 0;
  const later = options.dependents && hasAny ? findDependents(workspace, before, roots, deleted.roots) : undefined;
  const orderGaps = later && !workspace.order().complete ? workspace.order().diagnostics : [];
  return {
    roots: sortedBy([...roots, ...(later ?? [])], ({ directory }) => directory),
    deleted: deleted.roots,
    diagnostics: tidyDiagnostics([...warnings, ...gaps, ...orderGaps, ...deleted.diagnostics]),
    complete: workspace.complete && gaps.length === 0 && orderGaps.length === 0,
  };
}

/** The further roots that come after one that is listed. Only the old side knows which came after a deleted one. */
function findDependents(
  workspace: Workspace,
  before: Workspace | undefined,
  listed: readonly AffectedRoot[],
  deleted: readonly string[],
): AffectedRoot[] {
  const first = new Set(listed.map(({ directory }) => directory));
  const present = new Set(workspace.roots().map(({ directory }) => directory));
  const formerly = before && deleted.length > 0 ? before.order().dependents(deleted) : [];
  const orphans = [...formerly].filter(([directory]) => present.has(directory) && !first.has(directory));
  const others = workspace.order().dependents([...first, ...orphans.map(([directory]) => directory)]);
  return [...orphans, ...others].flatMap(([directory, follows]) => {
    const plans = selectedDeployments(workspace.loader.root(directory));
    const row = { directory, isLibrary: false, changes: [], follows, deletedDeployments: [], diagnostics: [] };
    return plans.length > 0 ? { ...row, deployments: namesOf(plans), plans } : [];
  });
}

function deletedDeployments(directory: string, names: readonly string[]): Diagnostic {
  const detail = `${displayPath(directory)} no longer has ${someOf(names, quote)} among its deployments. What was deployed still exists, unless it was destroyed or moved.`;
  return diagnostic("configuration-removed", undefined, detail);
}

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
