import type { CodeTable } from "./entry.js";

export const PROJECT_CODES = {
  "invalid-project-setting": ["error", "Setting in .tftree.hcl is not valid"],
  "missing-variable-file": ["warning", "Variable file does not exist"],
  "unknown-root": ["warning", "Path names no root"],
} as const satisfies CodeTable;
