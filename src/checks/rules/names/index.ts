// One survey of each module lists its mistakes: the references and calls that are wrong whatever they hold. A mistake is
// an error only if the engine comes to it, which reach.ts decides.
import type { ModulePart } from "../../../config/walk/parts.js";
import type { Code } from "../../../diagnostics/codes.js";
import { builtInRule, type Rule } from "../../rule.js";
import { circularReference } from "./circular-reference.js";
import { reportMistakes } from "./findings.js";
import { MAX_DOUBTFUL_NAMES, surveyedIn } from "./survey.js";

/** A rule that reports one kind of mistake in a name, where the engine would certainly meet it. */
function certainRule(code: Code): Rule {
  return builtInRule(code, { root: (root, report) => reportMistakes(root, "certain", code, report) });
}

/** A rule against one kind of declaration that nothing refers to. */
function unusedRule(code: Code, kind: ModulePart["kind"]): Rule {
  return builtInRule(code, {
    offByDefault: true,
    root(root, report) {
      for (const { node, unused } of surveyedIn(root)) {
        if (!root.isNew(node.module, code)) continue;
        for (const { address, declaration } of unused.filter((part) => part.kind === kind)) {
          // A test's assertions can read anything in the module.
          if (node.tests.some(({ file }) => file.source.text.includes(address))) continue;
          report(declaration.range, `Nothing refers to ${address}. Use it, or remove it.`);
        }
      }
    },
  });
}

/** Says where the other rules for names stopped at their limit. */
const namesNotChecked = builtInRule("names-not-checked", {
  root(root, report) {
    const detail = `tftree looks into up to ${MAX_DOUBTFUL_NAMES} wrong or circular names in one module, and stopped here.`;
    for (const { stoppedAt } of surveyedIn(root)) if (stoppedAt) report(stoppedAt, detail);
  },
});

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
    root: (root, report) => reportMistakes(root, "possible", undefined, report),
  }),
  unusedRule("unused-variable", "variable"),
  unusedRule("unused-local", "local"),
  unusedRule("unused-data-source", "resource"),
];
