import { join } from "node:path";
import type { Environment } from "../util/environment.js";
import { FileProblem, type Files } from "./files.js";
import { dataDirectory } from "./manifest.js";
import type { Root } from "./root.js";

export const LOCK_FILE_NAME = ".terraform.lock.hcl";

/** The workspace that the engine would use: the selected one, else the only one that the project file names. */
export function workspaceOf({ files, directory, loader, workspaces }: Root): string {
  const [only, ...more] = workspaces;
  return selectedWorkspace(files, directory, loader.env, more.length === 0 ? only : undefined);
}

/** @deprecated Use `workspaceOf`. */
export function selectedWorkspace(files: Files, root: string, env: Environment, fallback = "default"): string {
  if (env.TF_WORKSPACE) return env.TF_WORKSPACE;
  // Most roots have no data folder, which their listing shows sooner than a failed look-up.
  if (!env.TF_DATA_DIR && !files.listOrEmpty(root).some(({ name }) => name === ".terraform")) return fallback;
  const file = files.source(join(dataDirectory(root, env), "environment"));
  return (!(file instanceof FileProblem) && file.text.trim()) || fallback;
}
