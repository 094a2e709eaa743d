import { deploymentDiagnostics } from "../checks/rules/values/loading.js";
import { type Diagnostic, hasErrors, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import type { Listing } from "../instances/listing.js";
import { identityOf, type LoadedRoot } from "../load/root.js";
import type { SchemasResult } from "../remote/schemas/reader.js";
import type { RootOutcome } from "./root-json.js";

/** A root with more to say about it. */
export function withFindings(root: LoadedRoot, diagnostics: readonly Diagnostic[], complete = true): LoadedRoot {
  return {
    ...root,
    diagnostics: [...root.diagnostics, ...diagnostics],
    valid: root.valid && !hasErrors(diagnostics),
    complete: root.complete && complete,
  };
}

/** The root with all that was found in it, and without its tree. */
export function outcomeOf(root: LoadedRoot, listing: Listing, schemas: SchemasResult): RootOutcome {
  const found = listing.instances.diagnostics();
  const own = root.deployment ? deploymentDiagnostics(root, found) : [...root.diagnostics, ...found];
  const { inputsGap } = root.workingFolder;
  const why = inputsGap && listing.unexpanded.length > 0 ? [inputsGap] : [];
  const diagnostics = tidyDiagnostics([...own, ...why, ...schemas.diagnostics]);
  const isCutShort = diagnostics.some(({ code }) => code === "evaluation-limit");
  const complete = root.complete && schemas.complete && listing.unexpanded.length === 0 && !isCutShort;
  const valid = !hasErrors(diagnostics);
  return { ...identityOf(root), diagnostics, valid, complete };
}
