import { relative } from "node:path";
import { Workspace } from "../../src/index.js";
import { repositoryAt } from "../support/memory.js";

export function names(top, paths) {
  return paths.map((path) => relative(top, path.directory ?? path) || ".");
}

/** A repository at `/repo` that exists only in memory. */
export function workspaceOf(files, options = {}) {
  return new Workspace("/repo", repositoryAt("/repo", files, options));
}
