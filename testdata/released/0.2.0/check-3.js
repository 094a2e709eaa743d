import { formatFix, planFixes, setAttribute } from "tftree";

const describedVariables = {
  code: "undescribed-variable",
  severity: "warning",
  summary: "Variable has no description",
  module({ variables }, report) {
    for (const { description, range, block } of variables.values()) {
      if (!description) report(range, "Say what it is for.", { edit: setAttribute(block, "description", '"TODO"') });
    }
  },
};
for (const fix of planFixes("infra/prod", { rules: [describedVariables] })) process.stdout.write(formatFix(fix));
