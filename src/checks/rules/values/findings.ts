import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import { valueErrors } from "../../../instances/errors/errors.js";
import { perRoot } from "../../per-root.js";
import type { RootContext } from "../../root-context.js";
import { touchesNameMistake } from "../names/findings.js";
import { assumptionsFor } from "./assumptions.js";

function evaluateRoot(root: RootContext): Diagnostic[] {
  const { inputs, options } = assumptionsFor(root);
  const found = valueErrors(
    root.config,
    { inputs, options: { ...options, peeks: root.peeks } },
    root.diagnostics,
    (module) => root.isNew(module, "values"),
  );
  return found.filter(({ range }) => !(range && touchesNameMistake(root, range)));
}

/** All that evaluating a root finds, and neither loading it nor the rules for names. The rules for values share it. */
export const valueFindings = /* @__PURE__ */ perRoot(evaluateRoot);
