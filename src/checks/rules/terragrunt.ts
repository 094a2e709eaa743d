import type { Code } from "../../diagnostics/codes/index.js";
import { unitOf } from "../../load/terragrunt/index.js";
import * as wiring from "../../load/terragrunt/wiring.js";
import { builtInRule, type Rule } from "../rule.js";

/** The checks are named inside a function, so that Terragrunt's code is loaded only for a unit. */
function unitRule(code: Code, checks: () => readonly wiring.WiringCheck[]): Rule {
  return builtInRule(code, {
    root(root, report) {
      const unit = root.kind === "unit" ? unitOf(root) : undefined;
      if (unit) for (const check of checks()) check(unit, root, report);
    },
  });
}

/** How a Terragrunt unit fits its module, its dependencies and its release of Terragrunt. */
export const TERRAGRUNT_RULES: readonly Rule[] = [
  unitRule("terragrunt-invalid", () => [wiring.checkCycles, wiring.checkBackend, wiring.checkRelease]),
  unitRule("terragrunt-missing-output", () => [wiring.checkOutputs]),
  unitRule("terragrunt-unset-variable", () => [wiring.checkRequiredInputs]),
  unitRule("terragrunt-misspelt-input", () => [wiring.checkInputNames]),
];
