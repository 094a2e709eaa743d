import { workspaceOf as namedWorkspace } from "./deployments/index.js";
import type { Root } from "./root.js";

export const LOCK_FILE_NAME = ".terraform.lock.hcl";

export function workspaceOf(root: Root): string {
  return namedWorkspace(root) ?? "default";
}
