import type { CodeTable } from "./entry.js";

export const VALUE_CODES = {
  "unknown-input": ["warning", "The value of a root variable is not known"],
} as const satisfies CodeTable;
