import { join } from "node:path";
import { DEFAULT_HOSTS, type EngineName } from "../addresses/host.js";
import { isConfigurationFile } from "../config/file-names.js";
import type { Environment } from "../util/environment.js";
import { FileProblem, type Files } from "./files.js";
import { dataDirectory } from "./manifest.js";

export const LOCK_FILE_NAME = ".terraform.lock.hcl";

/** A folder is OpenTofu's if it has `.tofu` files, an `.opentofu-version` or a lock file that names OpenTofu's registry. */
export function detectEngine(files: Files, folder: string, names: readonly string[]): EngineName {
  const isTofuFile = (name: string): boolean =>
    (name.endsWith(".tofu") || name.endsWith(".tofu.json")) && isConfigurationFile(name);
  if (names.some(isTofuFile) || names.includes(".opentofu-version")) return "opentofu";
  const lock = names.includes(LOCK_FILE_NAME) ? files.source(join(folder, LOCK_FILE_NAME)) : undefined;
  return lock && !(lock instanceof FileProblem) && lock.text.includes(`provider "${DEFAULT_HOSTS.opentofu}/`)
    ? "opentofu"
    : "terraform";
}

/** The name of the engine's selected workspace. */
export function selectedWorkspace(files: Files, root: string, env: Environment): string {
  if (env.TF_WORKSPACE) return env.TF_WORKSPACE;
  // Most roots have no data folder, which their listing shows sooner than a failed look-up.
  const entries = env.TF_DATA_DIR ? undefined : files.list(root);
  if (Array.isArray(entries) && !entries.some(({ name }) => name === ".terraform")) return "default";
  const file = files.source(join(dataDirectory(root, env), "environment"));
  return (!(file instanceof FileProblem) && file.text.trim()) || "default";
}
