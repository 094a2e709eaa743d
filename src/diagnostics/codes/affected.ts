import type { CodeTable } from "./entry.js";

export const AFFECTED_CODES = {
  "partial-checkout": ["warning", "Part of the repository is not checked out"],
  "unknown-changes": ["warning", "Git cannot say what has changed"],
  "unknown-variables": ["warning", "Root is listed because its variables cannot be worked out"],
} as const satisfies CodeTable;
