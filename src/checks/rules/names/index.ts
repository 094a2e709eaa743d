import type { Code } from "../../../diagnostics/codes/index.js";
import { builtInRule, type Rule } from "../../rule.js";
import { circularReference } from "./circular-reference.js";
import { reportSuspects } from "./findings.js";
import { namesNotChecked } from "./names-not-checked.js";
import { unusedRule } from "./unused.js";

/** A rule that reports one kind of mistake in a name, where the engine would certainly meet it. */
function certainRule(code: Code): Rule {
  return builtInRule(code, { root: (root, report) => reportSuspects(root, "certain", code, report) });
}

/** The rules about names. They share one reading of each module, and need no values unless they find a mistake. */
export const NAME_RULES: readonly Rule[] = [
  certainRule("undeclared-reference"),
  certainRule("invalid-reference"),
  certainRule("misplaced-reference"),
  certainRule("wrong-instance-key"),
  certainRule("unknown-function"),
  certainRule("wrong-argument-count"),
  certainRule("invalid-template"),
  certainRule("unknown-module-output"),
  circularReference,
  namesNotChecked,
  builtInRule("latent-error", {
    offByDefault: true,
    root: (root, report) => reportSuspects(root, "possible", undefined, report),
  }),
  unusedRule("unused-variable", "variable"),
  unusedRule("unused-local", "local"),
  unusedRule("unused-data-source", "resource"),
];
