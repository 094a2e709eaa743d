import { addToGroup } from "../../util/groups.js";
import { compareText } from "../../util/order.js";
import type { Folder } from "./folders.js";

/** Folders that are drawn as one node. */
export interface Group {
  /** The folder itself, or the one that holds them all. */
  readonly path: readonly string[];
  readonly folders: readonly Folder[];
}

/**
 * Joins folders under their common parents, deepest and fullest first, until at most `limit` groups are left.
 * Only folders of one rank are joined, and a rank is touched only when the lower ones can give no more.
 */
export function foldFolders(folders: Iterable<Folder>, rankOf: (folder: Folder) => number, limit: number): Set<Group> {
  const groups = new Set<Group>(Array.from(folders, (folder) => ({ path: folder.path, folders: [folder] })));
  const rankOfGroup = (group: Group): number => rankOf(group.folders[0] as Folder);
  const ranks = [...new Set(Array.from(groups, rankOfGroup))].sort((a, b) => a - b);
  for (const rank of ranks) {
    const ranked = (): Group[] => [...groups].filter((group) => rankOfGroup(group) === rank);
    const deepest = ranked().reduce((most, { path }) => Math.max(most, path.length), 0);
    for (let length = deepest - 1; length >= 0 && groups.size > limit; length--) {
      for (const siblings of groupsByPrefix(ranked(), length)) {
        if (groups.size <= limit) break;
        // No more than needed, and those furthest from a root.
        const joined = siblings.sort((a, b) => depthOf(a) - depthOf(b)).slice(limit - groups.size - 1);
        for (const group of joined) groups.delete(group);
        groups.add({ path: commonPath(joined), folders: joined.flatMap((group) => group.folders) });
      }
    }
  }
  return groups;
}

function depthOf({ folders }: Group): number {
  return (folders[0] as Folder).depth;
}

function groupsByPrefix(groups: readonly Group[], length: number): Group[][] {
  const byPrefix = new Map<string, Group[]>();
  for (const group of groups.filter(({ path }) => path.length >= length)) {
    const prefix = group.path.slice(0, length).join("\0");
    addToGroup(byPrefix, prefix, group);
  }
  return [...byPrefix]
    .filter(([, siblings]) => siblings.length > 1)
    .sort(([a, first], [b, second]) => second.length - first.length || compareText(a, b))
    .map(([, siblings]) => siblings);
}

function commonPath(groups: readonly Group[]): readonly string[] {
  const { path } = groups[0] as Group;
  const end = path.findIndex((name, index) => groups.some((group) => group.path[index] !== name));
  return end < 0 ? path : path.slice(0, end);
}
