import { applyFix, formatFix, reviewFixes, setAttribute, stringLiteral } from "tftree";

const describedVariables = {
  code: "variable-description",
  severity: "warning",
  summary: "Variable has no description",
  module(module, report) {
    for (const { name, description, block, range } of module.variables.values()) {
      const edit = setAttribute(block, "description", stringLiteral(`The ${name}.`));
      if (!description) report(range, "Say what it is for.", { edit });
    }
  },
};

const { fixes, refusals } = reviewFixes("infra/prod", { rules: [describedVariables], within: "infra" });
for (const { message } of refusals) console.log(message);
for (const fix of fixes) {
  process.stdout.write(formatFix(fix));
  applyFix(fix);
}
