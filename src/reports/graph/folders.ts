// The folders that become the nodes of a graph, and how they are joined when there are too many.

import { relative, resolve, sep } from "node:path";
import { maskSource } from "../../addresses/module-source.js";
import type { Config } from "../../config/config.js";
import { compareText, groupBy } from "../../util/collections.js";
import { displayPath } from "../../util/paths.js";
import type { GraphRoot } from "./types.js";

/** A folder, however many calls and roots use it. Copies of one remote package are one folder too. */
export interface GraphFolder {
  /** From the working directory, or from the address of a remote package. */
  readonly path: readonly string[];
  readonly status: Config["status"];
  isRoot: boolean;
  /** The fewest calls that lead to it from a root. */
  depth: number;
}

/** Where paths start: the working directory, or the module at the top of a remote package. */
interface PathBase {
  readonly directory: string;
  readonly path: readonly string[];
}

/** The module that calls this one or, for the module of a test run, the root under test. */
export function callerOf(config: Config, root: Config): Config | undefined {
  return config === root ? undefined : (config.parent ?? root);
}

function packageName({ source, version, versionConstraints }: Config): string {
  const address =
    source?.kind === "registry"
      ? source.normalized.replace(/^registry\.(terraform\.io|opentofu\.org)\//, "")
      : source?.normalized;
  return [maskSource(address ?? ""), version ?? versionConstraints?.text].filter(Boolean).join(" ");
}

/** The folder of each module of some trees. */
export function foldersOf(roots: readonly GraphRoot[]): Map<Config, GraphFolder> {
  const byPath = new Map<string, GraphFolder>();
  const folders = new Map<Config, GraphFolder>();
  const pathIn = (base: PathBase | undefined, directory: string): readonly string[] =>
    base
      ? [...base.path, ...relative(base.directory, directory).split(sep).filter(Boolean)]
      : displayPath(directory).split("/");
  for (const { config: root, directory, role } of roots) {
    const isRoot = roots.length === 1 || role?.kind !== "library";
    const places = new Map<Config | undefined, { base: PathBase | undefined; depth: number }>();
    for (const config of root.withTests()) {
      const { source, module, call, status } = config;
      const caller = callerOf(config, root);
      const above = places.get(caller);
      const depth = above ? above.depth + 1 : 0;
      const isPackage = caller && source && source.kind !== "local";
      const base = isPackage ? { directory: module.directory, path: [packageName(config)] } : above?.base;
      places.set(config, { base, depth });

      let path: readonly string[];
      if (!caller) path = pathIn(undefined, directory);
      else if (status === "loaded" || isPackage) path = pathIn(base, module.directory);
      else if (source) path = pathIn(base, resolve(caller.module.directory, source.normalized));
      else path = [`module.${call?.name} in ${pathIn(base, caller.module.directory).join("/")}`];
      const identity = `${status}\0${path.join("\0")}`;
      const folder = byPath.get(identity) ?? { path, status, isRoot: false, depth };
      folder.isRoot ||= !caller && isRoot;
      folder.depth = Math.min(folder.depth, depth);
      byPath.set(identity, folder);
      folders.set(config, folder);
    }
  }
  return folders;
}

/** Folders that are drawn as one node. */
interface FolderGroup {
  /** The folder itself, or the one that holds them all. */
  readonly path: readonly string[];
  readonly folders: readonly GraphFolder[];
}

/**
 * Joins folders under their common parents, deepest and fullest first, until at most `limit` groups are left.
 * Only folders of one rank are joined, the lowest first: plain modules before roots, and those in a conflict last.
 */
export function foldFolders(
  folders: Iterable<GraphFolder>,
  rankOf: (folder: GraphFolder) => number,
  limit: number,
): Set<FolderGroup> {
  const groups = new Set<FolderGroup>(Array.from(folders, (folder) => ({ path: folder.path, folders: [folder] })));
  const rankOfGroup = (group: FolderGroup): number => rankOf(group.folders[0] as GraphFolder);
  const ranks = [...new Set(Array.from(groups, rankOfGroup))].sort((a, b) => a - b);
  for (const rank of ranks) {
    const ranked = (): FolderGroup[] => [...groups].filter((group) => rankOfGroup(group) === rank);
    const deepest = ranked().reduce((most, { path }) => Math.max(most, path.length), 0);
    for (let length = deepest - 1; length >= 0 && groups.size > limit; length--) {
      for (const siblings of groupsByPrefix(ranked(), length)) {
        if (groups.size <= limit) break;
        // Join just enough of them to meet the limit, taking those furthest from a root.
        const joined = siblings.sort((a, b) => depthOf(a) - depthOf(b)).slice(limit - groups.size - 1);
        for (const group of joined) groups.delete(group);
        groups.add({ path: commonPath(joined), folders: joined.flatMap((group) => group.folders) });
      }
    }
  }
  return groups;
}

function depthOf({ folders }: FolderGroup): number {
  return (folders[0] as GraphFolder).depth;
}

function groupsByPrefix(groups: readonly FolderGroup[], length: number): FolderGroup[][] {
  const deepEnough = groups.filter(({ path }) => path.length >= length);
  const byPrefix = groupBy(deepEnough, ({ path }) => path.slice(0, length).join("\0"));
  return [...byPrefix]
    .filter(([, siblings]) => siblings.length > 1)
    .sort(([a, first], [b, second]) => second.length - first.length || compareText(a, b))
    .map(([, siblings]) => siblings);
}

function commonPath(groups: readonly FolderGroup[]): readonly string[] {
  const { path } = groups[0] as FolderGroup;
  const end = path.findIndex((name, index) => groups.some((group) => group.path[index] !== name));
  return end < 0 ? path : path.slice(0, end);
}
