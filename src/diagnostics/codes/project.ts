import type { CodeTable } from "./entry.js";

export const PROJECT_CODES = {
  "invalid-project-setting": ["error", "Setting in .tftree.hcl is not valid"],
  "missing-variable-file": ["warning", "Variable file does not exist"],
  "unknown-root": ["warning", "Path names no root"],
  "root-cycle": ["warning", "Roots come after each other"],
  "unknown-remote-state": ["warning", "Root reads a state whose owner is not known"],
  "not-for-atlantis": ["warning", "Root cannot be an Atlantis project"],
} as const satisfies CodeTable;
