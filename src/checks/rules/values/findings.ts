import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import { valueErrors } from "../../../instances/errors/errors.js";
import type { RootContext } from "../../root-context.js";
import { touchesNameMistake } from "../names/findings.js";
import { assumptionsFor } from "./assumptions.js";

/** The rules for values share one evaluation of each root. */
const findingsByRoot = new WeakMap<RootContext, readonly Diagnostic[]>();

function evaluateRoot(root: RootContext): Diagnostic[] {
  const found = valueErrors(root.config, assumptionsFor(root), root.diagnostics, (module) =>
    root.isNew(module, "values"),
  );
  return found.filter(({ range }) => !(range && touchesNameMistake(root, range)));
}

/** All that evaluating a root finds, and neither loading it nor the rules for names. */
export function valueFindings(root: RootContext): readonly Diagnostic[] {
  const findings = findingsByRoot.get(root) ?? evaluateRoot(root);
  findingsByRoot.set(root, findings);
  return findings;
}
