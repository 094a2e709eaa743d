import type { ModulePart } from "../../../config/walk/parts.js";
import type { Code } from "../../../diagnostics/codes/index.js";
import { builtInRule, type Rule } from "../../rule.js";
import { surveyedIn } from "./surveyed.js";

/** A rule against one kind of declaration that nothing refers to. */
export function unusedRule(code: Code, kind: ModulePart["kind"]): Rule {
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
