import { join, relative } from "node:path";
import { Workspace } from "../../src/index.js";
import { tempTree, writeTree } from "../support/folders.js";
import { repositoryAt } from "../support/memory.js";

export const local = (expression) => `locals {\n  it = ${expression}\n}\n`;
export const variable = (name, body = "") => `variable "${name}" {\n${body}\n}\n`;
export const resource = (body) => `resource "a_b" "c" {\n${body}\n}\n`;

function asker(top, workspace) {
  const result = (...paths) => workspace.affected(paths.map((path) => join(top, path)));
  const names = ({ roots }) => roots.map(({ directory }) => relative(top, directory) || ".").join(" ");
  return Object.assign((...paths) => names(result(...paths)), { result, names, top, workspace });
}

/** Gives a function from changed paths to the roots that they affect. Beside the files there is a root "other". */
export function inMemory(files, options = {}) {
  return asker("/r", new Workspace("/r", repositoryAt("/r", { "other/main.tf": "locals {}", ...files }, options)));
}

/** The same on disk, for links and absolute paths. `files` and `options` may depend on the folder. */
export function onDisk(files, options = (_top) => ({})) {
  const top = tempTree({ ".git/HEAD": "", "other/main.tf": "locals {}" });
  writeTree(top, typeof files === "function" ? files(top) : files);
  return asker(top, new Workspace(top, { env: {}, ...options(top) }));
}
