import type { CodeTable } from "./entry.js";

export const EDIT_CODES = {
  "write-failed": ["error", "Edits could not be written"],
  "root-may-follow": ["warning", "Root that was not upgraded may follow"],
} as const satisfies CodeTable;
