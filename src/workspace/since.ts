// What `--since` compares, in every command: the roots and deployments that a change reaches, as they are and as they were.
import { basename, dirname } from "node:path";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { namesOf, selectedDeployments } from "../load/deployments/index.js";
import { PROJECT_FILE_NAME } from "../load/project/project.js";
import { type GitChange, holdsModule } from "../load/repository/index.js";
import type { Root } from "../load/root.js";
import { compareText, sortedBy } from "../util/collections.js";
import { isWithin } from "../util/paths.js";
import type { Workspace } from "./workspace.js";

/** One root on the two sides of a change. */
export interface RootPair {
  readonly directory: string;
  /** As it was at the merge base. Undefined if the change adds it. */
  readonly before: Root | undefined;
  /** Undefined if the change deletes it. */
  readonly after: Root | undefined;
  /** The sorted names of the deployments that the change reaches, adds or deletes. None if it is planned in only one way. */
  readonly deployments: readonly string[];
}

/** The roots that a change reaches. */
export interface ReachedRoots {
  /** In path order, with the deleted ones. */
  readonly pairs: readonly RootPair[];
  /** Why roots may be missing, besides what the workspace itself says. */
  readonly diagnostics: readonly Diagnostic[];
  readonly complete: boolean;
}

/** These decide how all below them is read and judged. */
const SETTINGS_FILES = [PROJECT_FILE_NAME, ".gitignore", ".gitmodules"];

function ifPresent(root: Root): Root | undefined {
  return root.kind === "unit" || holdsModule(root.files, root.directory) ? root : undefined;
}

/** A root with its former self, by default with all their deployments. A folder that is no root on either side is "added". */
export function rootPair(root: Root, change: GitChange, reached?: readonly string[]): RootPair {
  const { directory, loader } = root;
  const before = ifPresent(loader.formerly(change.before).root(directory));
  const after = before ? ifPresent(root) : root;
  let deployments = reached;
  return {
    directory,
    before,
    after,
    // Finding them lists the repository, and requirements do not depend on them.
    get deployments() {
      deployments ??= [after, before].flatMap((side) => (side ? namesOf(selectedDeployments(side)) : []));
      return [...new Set(deployments)].sort(compareText);
    },
  };
}

/**
 * The roots of a workspace that a change reaches or deletes, as `affected` lists them. With `folders`, it is those of
 * them in which anything may read otherwise, even if no plan would: `ignores` does not count, nor that a value is unused.
 */
export function reachedRoots(workspace: Workspace, change: GitChange, folders?: readonly string[]): ReachedRoots {
  const { loader } = workspace;
  const scopes = change.paths.filter((path) => SETTINGS_FILES.includes(basename(path))).map((path) => dirname(path));
  const governed = new Set(folders?.filter((folder) => scopes.some((scope) => isWithin(folder, scope))));
  const among = folders?.filter((folder) => !governed.has(folder));
  const { roots, deleted, diagnostics, complete } = workspace.affected(change.paths, { before: change.before, among });
  const pairs = [
    ...[...governed, ...deleted].map((directory) => rootPair(loader.root(directory), change)),
    ...roots.map(({ directory, deployments, deletedDeployments }) =>
      rootPair(loader.root(directory), change, [...deployments, ...deletedDeployments]),
    ),
  ];
  const gaps = diagnostics.filter(({ code }) => code === "partial-checkout");
  return { pairs: sortedBy(pairs, ({ directory }) => directory), diagnostics: gaps, complete };
}
