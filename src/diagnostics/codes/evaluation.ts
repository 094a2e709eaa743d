import type { CodeTable } from "./entry.js";

export const EVALUATION_CODES = {
  "variable-not-allowed": ["error", "Only a constant is allowed here"],
  "function-not-allowed": ["error", "Functions cannot be called here"],
  "unknown-variable": ["error", "Nothing has this name"],
  "unknown-function": ["error", "No function has this name"],
  "unevaluated-function": ["warning", "Function was not evaluated"],
  "invalid-function-call": ["error", "Function call failed"],
  "invalid-operand": ["error", "Value cannot be used this way"],
  "invalid-index": ["error", "No such attribute or element"],
  "invalid-type": ["error", "Invalid type constraint"],
  "invalid-optional-default": ["error", "Default does not fit the optional attribute"],
  "evaluation-limit": ["error", "Evaluation takes too much work"],
  "unexpanded-block": ["warning", "Instances of a block are not known"],
} as const satisfies CodeTable;
