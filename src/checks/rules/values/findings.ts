import { withoutRepeats } from "../../../config/scope/tree.js";
import { type Diagnostic, type Report, reportTo } from "../../../diagnostics/diagnostic.js";
import { planErrors, validationErrors } from "../../../instances/errors.js";
import type { RootContext } from "../../root-context.js";
import { touchesNameMistake } from "../names/findings.js";
import { assumptionsFor } from "./assumptions.js";

/** The rules for values share one evaluation of each root. */
const findingsByRoot = new WeakMap<RootContext, readonly Diagnostic[]>();

function evaluateRoot(root: RootContext): Diagnostic[] {
  const found: Diagnostic[] = [];
  const keep = withoutRepeats(reportTo(found));
  const report: Report = (code, range, detail, related) => {
    // A limit of tftree's own is no fault of the configuration.
    const isLimit = code === "evaluation-limit" || code === "too-many-instances";
    keep(isLimit ? "values-not-checked" : code, range, detail, related);
  };
  const { inputs, options } = assumptionsFor(root);
  for (const node of root.config) {
    if (node.status === "loaded" && root.isNew(node.module, "values")) validationErrors(node, inputs, options, report);
  }
  planErrors(root.config, inputs, options, report);
  const isNew = ({ range }: Diagnostic): boolean =>
    !root.diagnostics.some((old) => old.range?.source === range?.source && old.range?.start === range?.start);
  return found.filter((item) => isNew(item) && !(item.range && touchesNameMistake(root, item.range)));
}

/** All that evaluating a root finds, and loading it has not found already. */
export function valueFindings(root: RootContext): readonly Diagnostic[] {
  const findings = findingsByRoot.get(root) ?? evaluateRoot(root);
  findingsByRoot.set(root, findings);
  return findings;
}
