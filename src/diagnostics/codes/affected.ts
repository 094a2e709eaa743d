import type { CodeTable } from "./entry.js";

export const AFFECTED_CODES = {
  "partial-checkout": ["warning", "Part of the repository is not checked out"],
} as const satisfies CodeTable;
