import { dirname, isAbsolute, parse, sep } from "node:path";
import { FileProblem, type Files } from "../../load/files.js";
import { childPath } from "../../util/paths.js";
import { SKIPPED_FOLDERS } from "../search.js";

/** The most that Linux follows in one path. */
const MOST_LINKS = 40;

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
    const target = links.length < MOST_LINKS ? files.linkTarget(next) : next;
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

/** The files and the links in and below a folder. Links are not followed. */
export interface Contents {
  readonly files: readonly string[];
  readonly links: readonly string[];
}

export function contentsOf(files: Files, folder: string, skips: (folder: string) => boolean): Contents {
  const found = { files: [] as string[], links: [] as string[] };
  const waiting = [folder];
  for (const current of waiting) {
    for (const { name, kind } of files.listOrEmpty(current)) {
      const path = childPath(current, name);
      if (SKIPPED_FOLDERS.includes(name)) continue;
      if (kind === "link") found.links.push(path);
      if (kind !== "directory") found.files.push(path);
      else if (!skips(path)) waiting.push(path);
    }
  }
  return found;
}
