import type { CodeTable } from "./entry.js";

export const EDIT_CODES = {
  "write-failed": ["error", "Edits could not be written"],
} as const satisfies CodeTable;
