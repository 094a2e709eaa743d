import { CODES, type Code } from "../../../diagnostics/codes/index.js";
import { checkDroppedDefaults } from "../../../instances/errors/dropped-attributes.js";
import { builtInRule, type Rule } from "../../rule.js";
import { valueFindings } from "./findings.js";

/** Evaluation also meets undeclared names, cycles and unknown functions. The rules for names report those. */
const CODES_OF_VALUES: readonly Code[] = [
  "dropped-attribute",
  "encrypted-file",
  "failed-postcondition",
  "failed-precondition",
  "invalid-dynamic-block",
  "invalid-function-call",
  "invalid-import",
  "invalid-index",
  "invalid-moved",
  "invalid-operand",
  "invalid-provisioner",
  "invalid-removed",
  "invalid-repetition",
  "invalid-root-output",
  "invalid-variable-value",
  "misplaced-ephemeral",
  "missing-instance",
  "sensitive-output",
  "values-not-checked",
  "wrong-type",
];

export const VALUE_RULES: readonly Rule[] = CODES_OF_VALUES.map((code) =>
  builtInRule(code, {
    ...(code === "dropped-attribute" ? { module: checkDroppedDefaults } : {}),
    root(root, report) {
      for (const finding of valueFindings(root)) {
        const { range, detail, related, deployments, severity } = finding;
        const isAssumed = severity !== CODES[code][0];
        if (finding.code === code && range) report(range, detail, { related, deployments, isAssumed });
      }
    },
  }),
);
