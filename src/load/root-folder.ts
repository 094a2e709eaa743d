import { join } from "node:path";
import { FileProblem } from "./files.js";
import type { Root } from "./root.js";

export const LOCK_FILE_NAME = ".terraform.lock.hcl";

/** The workspace that the engine would use: the selected one, else the only one that the project file names. */
export function workspaceOf({ files, directory, dataDirectory, loader, workspaces }: Root): string {
  const { TF_WORKSPACE, TF_DATA_DIR } = loader.env;
  if (TF_WORKSPACE) return TF_WORKSPACE;
  // Most roots have no data folder, which their listing shows sooner than a failed look-up.
  const mayHaveData = TF_DATA_DIR || files.listOrEmpty(directory).some(({ name }) => name === ".terraform");
  const file = mayHaveData ? files.source(join(dataDirectory, "environment")) : undefined;
  const selected = file instanceof FileProblem ? undefined : file?.text.trim();
  const [only, ...more] = workspaces;
  return selected || (more.length === 0 && only) || "default";
}
