import { dirname, isAbsolute, parse, sep } from "node:path";
import { FileProblem, type Files } from "../../load/files.js";
import { MAX_LINKS_IN_PATH } from "../../load/git-file-system.js";
import { childPath } from "../../util/paths.js";

/** How a path is reached. */
export interface Route {
  /** Where each link on the way is. */
  readonly links: readonly string[];
  /** Where it ends, whether or not anything is there. */
  readonly end: string;
}

/** Follows a path one name at a time, since a change to any link on the way changes what it means. */
export function routeOf(files: Files, path: string): Route {
  const links: string[] = [];
  if (files.realPath(path) === path) return { links, end: path };
  let end = "";
  const waiting: string[] = [];
  const turnTo = (target: string): void => {
    const { root } = parse(target);
    if (isAbsolute(target)) end = root;
    waiting.push(
      ...target
        .slice(root.length)
        .split(sep === "/" ? "/" : /[\\/]/)
        .reverse(),
    );
  };
  turnTo(path);
  for (let name = waiting.pop(); name !== undefined; name = waiting.pop()) {
    if (name === "" || name === ".") continue;
    const next = name === ".." ? dirname(end) : childPath(end, name);
    const target = links.length < MAX_LINKS_IN_PATH ? files.linkTarget(next) : next;
    if (target instanceof FileProblem || target === next) {
      // This gives the name's true spelling where a file system ignores case.
      const real = files.realPath(next);
      end = typeof real === "string" ? real : next;
    } else {
      links.push(next);
      turnTo(target);
    }
  }
  return { links, end };
}
