import type { CodeTable } from "./entry.js";

export const TERRAGRUNT_CODES = {
  "terragrunt-generate-conflict": ["warning", "Two generate blocks write one file"],
  "terragrunt-invalid": ["error", "Terragrunt cannot run this"],
  "terragrunt-missing-input": ["warning", "Something that Terragrunt reads is missing"],
  "terragrunt-stack-not-generated": ["warning", "Remote part of a stack is not generated"],
  "terragrunt-unknown-value": ["warning", "Value is known only when Terragrunt runs"],
  "terragrunt-unsupported": ["warning", "tftree does not know this part of Terragrunt"],
} as const satisfies CodeTable;
