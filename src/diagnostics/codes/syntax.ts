import type { CodeTable } from "./entry.js";

export const SYNTAX_CODES = {
  "syntax-error": ["error", "Syntax error"],
  "invalid-encoding": ["error", "File is not UTF-8"],
  "invalid-json": ["error", "Invalid JSON"],
  "invalid-json-structure": ["error", "JSON value has the wrong shape"],
  "nesting-too-deep": ["error", "Nesting is too deep"],
  "too-many-problems": ["error", "Too many problems to list"],
  "converter-unavailable": ["error", "The hcl2json converter cannot be loaded"],
  "duplicate-argument": ["error", "Argument is set twice"],
  "missing-argument": ["error", "Required argument is missing"],
  "unsupported-argument": ["error", "Unknown argument"],
  "unsupported-block": ["error", "Unknown block type"],
  "wrong-label-count": ["error", "Wrong number of block labels"],
} as const satisfies CodeTable;
