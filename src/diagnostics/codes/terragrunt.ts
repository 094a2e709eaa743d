import type { CodeTable } from "./entry.js";

export const TERRAGRUNT_CODES = {
  "terragrunt-generate-conflict": ["warning", "Two generate blocks write one file"],
  "terragrunt-invalid": ["error", "Terragrunt cannot run this"],
  "terragrunt-missing-input": ["warning", "Something that Terragrunt reads is missing"],
  "terragrunt-missing-output": ["warning", "Dependency has no such output"],
  "terragrunt-misspelt-input": ["warning", "Input looks like a slip for a variable"],
  "terragrunt-stack-not-generated": ["warning", "Remote part of a stack is not fetched"],
  "terragrunt-unknown-value": ["warning", "Value is known only when Terragrunt runs"],
  "terragrunt-unset-variable": ["warning", "Unit sets no value for a required variable"],
  "terragrunt-unsupported": ["warning", "tftree does not know this part of Terragrunt"],
} as const satisfies CodeTable;
