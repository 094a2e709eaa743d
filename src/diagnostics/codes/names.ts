import type { CodeTable } from "./entry.js";

export const NAME_CODES = {
  "misplaced-reference": ["error", "This name cannot be used here"],
  "wrong-instance-key": ["error", "Instance key is missing or not wanted"],
  "wrong-argument-count": ["error", "Wrong number of arguments"],
  "invalid-template": ["error", "JSON string is not a valid template"],
  "names-not-checked": ["warning", "Too many doubtful names to check them all"],
  "latent-error": ["warning", "This fails if it is ever reached"],
  "unused-variable": ["warning", "Variable is not used"],
  "unused-local": ["warning", "Local value is not used"],
  "unused-data-source": ["warning", "Data source is not used"],
} as const satisfies CodeTable;
