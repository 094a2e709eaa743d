import type { CodeTable } from "./entry.js";

export const VALUE_CODES = {
  "invalid-repetition": ["error", "Value cannot decide the instances"],
  "invalid-dynamic-block": ["error", "Malformed dynamic block"],
  "missing-instance": ["error", "No such instance"],
  "sensitive-output": ["error", "Root output holds a sensitive value"],
  "invalid-root-output": ["error", "Only a called module can have such an output"],
  "misplaced-ephemeral": ["error", "Ephemeral value would be stored"],
  "failed-postcondition": ["error", "Postcondition fails"],
  "failed-precondition": ["error", "Precondition fails"],
  "too-many-instances": ["error", "Tree has too many instances"],
  "values-not-checked": ["warning", "Some values were not checked"],
  "unknown-input": ["warning", "The value of a root variable is not known"],
} as const satisfies CodeTable;
