import { withoutRepeats } from "../../config/scope/tree.js";
import type { RootInputs } from "../../config/scope/variables.js";
import type { Report } from "../../diagnostics/diagnostic.js";

export function withoutTfvarsText(
  inputs: RootInputs,
  report: Report,
  search: (inputs: RootInputs, report: Report) => void,
): void {
  search(inputs, withoutRepeats(report));
}
