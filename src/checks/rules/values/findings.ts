import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import { type Assumptions, valueErrors } from "../../../instances/errors/errors.js";
import { perRoot } from "../../per-root.js";
import type { RootContext } from "../../root-context.js";
import { touchesNameMistake } from "../names/findings.js";
import { assumptionsFor, likelyAssumptionsFor } from "./assumptions.js";

function evaluateRoot(root: RootContext): Diagnostic[] {
  const fresh = new Set([...root.config].map(({ module }) => module).filter((module) => root.isNew(module, "values")));
  const errorsUnder = ({ inputs, options }: Assumptions): Diagnostic[] => {
    const unvalidated = new Set(fresh);
    const assumptions = { inputs, options: { ...options, peeks: root.peeks } };
    return valueErrors(root.config, assumptions, root.diagnostics, (module) => unvalidated.delete(module));
  };
  // Most roots have no error even so, and are spared the search of the repository.
  const likely = likelyAssumptionsFor(root);
  let found = errorsUnder(likely);
  if (found.length === 0) return found;
  const certain = assumptionsFor(root);
  if (certain.inputs.unknownInputs !== likely.inputs.unknownInputs) found = errorsUnder(certain);
  return found.filter(({ range }) => !(range && touchesNameMistake(root, range)));
}

/** All that evaluating a root finds, and neither loading it nor the rules for names. The rules for values share it. */
export const valueFindings = /* @__PURE__ */ perRoot(evaluateRoot);
