import { runRule } from "tftree/testing";

const noOutputs = {
  code: "no-outputs",
  severity: "warning",
  summary: "Module has an output",
  module: ({ outputs }, report) => outputs.forEach(({ range }) => report(range, "Remove it.")),
};
console.log(runRule(noOutputs, { "main.tf": 'output "id" { value = 1 }' }).length); // 1
