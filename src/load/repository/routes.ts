import { dirname, isAbsolute, parse } from "node:path";
import { childPath, withSlashes } from "../../util/paths.js";
import { FileProblem, type Files } from "../files/files.js";

/** The most that Linux follows in one path. */
export const MAX_LINKS_IN_PATH = 40;

/** How a path is reached. */
export interface Route {
  /** Where each link on the way is. */
  readonly links: readonly string[];
  /** Where it ends, whether or not anything is there. */
  readonly end: string;
}

/** Follows a path one name at a time. `step` gives the real path of each entry on the way, or a link's target. */
export function followLinks(
  path: string,
  step: (entry: string, linkCount: number, isLast: boolean) => string | { readonly target: string },
): Route {
  const links: string[] = [];
  const waiting: string[] = [];
  let end = "";
  const turnTo = (target: string): void => {
    const { root } = parse(target);
    if (isAbsolute(target)) end = root;
    const names = withSlashes(target.slice(root.length)).split("/");
    waiting.push(...names.filter((name) => name !== "" && name !== ".").reverse());
  };
  turnTo(path);
  for (let name = waiting.pop(); name !== undefined; name = waiting.pop()) {
    const entry = name === ".." ? dirname(end) : childPath(end, name);
    const next = step(entry, links.length, waiting.length === 0);
    if (typeof next === "string") end = next;
    else {
      links.push(entry);
      turnTo(next.target);
    }
  }
  return { links, end };
}

/** A change to any link on the way changes what a path means. */
export function routeOf(files: Files, path: string): Route {
  if (files.realPath(path) === path) return { links: [], end: path };
  return followLinks(path, (entry, linkCount) => {
    const target = linkCount < MAX_LINKS_IN_PATH ? files.linkTarget(entry) : entry;
    if (!(target instanceof FileProblem) && target !== entry) return { target };
    // This gives the name's true spelling where a file system ignores case.
    const real = files.realPath(entry);
    return typeof real === "string" ? real : entry;
  });
}
