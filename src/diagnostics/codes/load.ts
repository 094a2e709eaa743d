import type { CodeTable } from "./entry.js";

export const LOAD_CODES = {
  "not-a-folder": ["error", "Folder cannot be read"],
  "no-configuration": ["error", "Folder has no configuration"],
  "unreadable-file": ["error", "File cannot be read"],
  "file-too-large": ["error", "File is too large"],
  "encrypted-file": ["warning", "File is encrypted"],
  "withheld-file": ["warning", "File is not the repository's own"],
  "stack-partly-read": ["warning", "Terraform Stack is read only in part"],
  "wrapper-not-followed": ["warning", "Another tool supplies a part of this answer"],
  "invalid-version-file": ["warning", "Version file cannot be read"],
  "unreadable-module": ["error", "Module's folder cannot be read"],
  "module-not-checked-out": ["warning", "Module is not in this checkout"],
  "module-not-installed": ["warning", "Module is not installed"],
  "module-stale": ["warning", "Installed module is out of date"],
  "invalid-manifest": ["error", "List of installed modules is damaged"],
} as const satisfies CodeTable;
