// What `--since` compares: the roots and deployments that a change reaches, each as it is and as it was.
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { namesOf, selectedDeployments } from "../load/deployments/index.js";
import type { Loader } from "../load/loader.js";
import { type GitChange, holdsModule } from "../load/repository/index.js";
import type { Root } from "../load/root.js";
import { memoize } from "../util/memoize.js";
import { sortedBy } from "../util/order.js";
import type { Workspace } from "./workspace.js";

/** One root on the two sides of a change. */
export interface RootPair {
  readonly directory: string;
  /** As it was at the merge base. Undefined if the change adds it. */
  readonly before: Root | undefined;
  /** Undefined if the change deletes it. */
  readonly after: Root | undefined;
  /** The names of the deployments that the change reaches. None for a root that is planned in only one way. */
  readonly deployments: readonly string[];
}

/** The roots that a change reaches. */
export interface ReachedRoots {
  /** In path order if they come from a search, with the deleted ones. */
  readonly pairs: readonly RootPair[];
  /** Why roots may be missing. */
  readonly diagnostics: readonly Diagnostic[];
  readonly complete: boolean;
}

const formerLoaders = memoize(({ before }: GitChange) =>
  memoize((loader: Loader) => loader.with({ fileSystem: before })),
);

/** A loader with the same options that sees the merge base. Files that are unchanged are not parsed again. */
export function formerLoader(change: GitChange, loader: Loader): Loader {
  return formerLoaders(change)(loader);
}

function ifPresent(root: Root): Root | undefined {
  return root.kind === "unit" || holdsModule(root.files, root.directory) ? root : undefined;
}

/** A root with its former self. A folder that is a root on neither side counts as added, so that its error shows. */
export function rootPair(root: Root, change: GitChange, deployments?: readonly string[]): RootPair {
  const { directory, loader } = root;
  const before = ifPresent(formerLoader(change, loader).root(directory));
  const after = before ? ifPresent(root) : root;
  const all = (): string[] => [after, before].flatMap((side) => (side ? namesOf(selectedDeployments(side)) : []));
  return { directory, before, after, deployments: deployments ?? [...new Set(all())].sort() };
}

/** Those of a workspace's roots that a change reaches or deletes. `among` stands in for its roots. */
export function reachedRoots(
  workspace: Workspace,
  change: GitChange,
  among: readonly Root[] = workspace.roots(),
): ReachedRoots {
  const { loader } = workspace;
  const wanted = new Set(among.map(({ directory }) => directory));
  const { roots, deleted, diagnostics, complete } = workspace.affected(change.paths, {
    before: change.before,
    modules: true,
  });
  const pairs = [
    ...roots
      .filter(({ directory }) => wanted.has(directory))
      .map(({ directory }) => rootPair(loader.root(directory), change)),
    ...deleted.map((directory) => rootPair(loader.root(directory), change)),
  ];
  return { pairs: sortedBy(pairs, ({ directory }) => directory), diagnostics: complete ? [] : diagnostics, complete };
}
