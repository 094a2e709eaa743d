import type { CodeTable } from "./entry.js";

export const WORKSPACE_CODES = {
  "unsearched-folder": ["warning", "Folder cannot be searched"],
  "unknown-calls": ["warning", "Root is listed because its calls cannot be worked out"],
  "unknown-path": ["warning", "Root is listed because it may read any file"],
  "configuration-removed": ["warning", "Folder no longer has a configuration"],
  "shared-state": ["warning", "Two deployments keep the same state"],
  "missing-remote-output": ["warning", "Root whose state is read has no such output"],
  "dropped-attribute": ["warning", "Attribute is dropped by the variable's type"],
} as const satisfies CodeTable;
