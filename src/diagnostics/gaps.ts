import type { Code } from "./codes/index.js";
import type { Diagnostic } from "./diagnostic.js";

const GAP_CODES: ReadonlySet<string> = new Set<Code>([
  "module-not-checked-out",
  "module-not-installed",
  "module-stale",
  "names-not-checked",
  "partial-checkout",
  "stack-partly-read",
  "terragrunt-missing-input",
  "terragrunt-stack-not-generated",
  "terragrunt-unknown-value",
  "terragrunt-unsupported",
  "unevaluated-function",
  "unexpanded-block",
  "unknown-input",
  "unsearched-folder",
  "values-not-checked",
  "withheld-file",
  "wrapper-not-followed",
]);

/** Whether a warning says why an answer may be incomplete. Unlike one about style, it matters wherever it arises. */
export function isGap({ code }: Pick<Diagnostic, "code">): boolean {
  return GAP_CODES.has(code);
}
