import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import type { FileAccess } from "../../../hcl/functions/files.js";
import { type Assumptions, valueErrors } from "../../../instances/errors/errors.js";
import { ENCRYPTED, encryptedFile } from "../../../load/git-crypt.js";
import { memoize } from "../../../util/memoize.js";
import type { RootContext } from "../../root-context.js";
import { touchesNameMistake } from "../names/findings.js";
import { assumptionsFor, likelyAssumptionsFor } from "./assumptions.js";

/** File access that notes each encrypted file that is asked for. */
function notingEncrypted(files: FileAccess, encrypted: Set<string>): FileAccess {
  return {
    ...files,
    read(path) {
      const content = files.read(path);
      const absolute = content === ENCRYPTED && files.absolute(path);
      if (typeof absolute === "string") encrypted.add(absolute);
      return content;
    },
  };
}

function evaluateRoot(root: RootContext): Diagnostic[] {
  const fresh = new Set([...root.config].map(({ module }) => module).filter((module) => root.isNew(module, "values")));
  const encrypted = new Set<string>();
  const errorsUnder = ({ inputs, options }: Assumptions): Diagnostic[] => {
    const unvalidated = new Set(fresh);
    const files = inputs.files && notingEncrypted(inputs.files, encrypted);
    const assumptions = { inputs: { ...inputs, files }, options: { ...options, peeks: root.peeks } };
    return valueErrors(root.config, assumptions, root.diagnostics, (module) => unvalidated.delete(module));
  };
  // Most roots have no error even so, and are spared the search of the repository.
  const likely = likelyAssumptionsFor(root);
  let found = errorsUnder(likely);
  const certain = found.length > 0 ? assumptionsFor(root) : likely;
  if (certain.inputs.unknownInputs !== likely.inputs.unknownInputs) found = errorsUnder(certain);
  const errors = found.filter(({ range }) => !(range && touchesNameMistake(root, range)));
  return [...errors, ...Array.from(encrypted, encryptedFile)];
}

/** All that evaluating a root finds, and neither loading it nor the rules for names. The rules for values share it. */
export const valueFindings = /* @__PURE__ */ memoize(evaluateRoot);
