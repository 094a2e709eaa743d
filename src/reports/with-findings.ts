import { type Diagnostic, hasErrors } from "../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../load/root.js";

/** A root with more to say about it. */
export function withFindings(root: LoadedRoot, diagnostics: readonly Diagnostic[], complete = true): LoadedRoot {
  return {
    ...root,
    diagnostics: [...root.diagnostics, ...diagnostics],
    valid: root.valid && !hasErrors(diagnostics),
    complete: root.complete && complete,
  };
}
