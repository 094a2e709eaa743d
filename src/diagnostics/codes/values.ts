import type { CodeTable } from "./entry.js";

export const VALUE_CODES = {
  "invalid-repetition": ["error", "Value cannot decide the instances"],
  "failed-precondition": ["error", "Precondition fails"],
  "too-many-instances": ["error", "Tree has too many instances"],
  "values-not-checked": ["warning", "Some values were not checked"],
  "unknown-input": ["warning", "The value of a root variable is not known"],
} as const satisfies CodeTable;
