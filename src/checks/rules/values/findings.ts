import type { Diagnostic, DiagnosticDeployment } from "../../../diagnostics/diagnostic.js";
import type { FileAccess } from "../../../hcl/functions/files.js";
import { type Assumptions, valueErrors } from "../../../instances/errors/errors.js";
import { ENCRYPTED, encryptedFile } from "../../../load/git-crypt.js";
import type { LoadedRoot } from "../../../load/root.js";
import { memoize } from "../../../util/memoize.js";
import type { RootContext } from "../../root-context.js";
import { hasNameMistakes, touchesNameMistake } from "../names/findings.js";
import { PlacesMet } from "../names/reach.js";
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

export function deploymentOf({ directory, deployment }: LoadedRoot): DiagnosticDeployment {
  return { root: directory, deployment: deployment?.name };
}

function placeOf({ code, range }: Diagnostic): string {
  return `${range?.source.filename}:${range?.start}:${code}`;
}

/** Errors that hold for one deployment. Those that are not among the `certain` ones become warnings. */
export function gradedFor(plan: LoadedRoot, found: readonly Diagnostic[], certain = found): Diagnostic[] {
  const places = new Set(certain.filter(({ severity }) => severity === "error").map(placeOf));
  const deployments = [deploymentOf(plan)];
  return found.map((item) => ({ ...item, severity: places.has(placeOf(item)) ? "error" : "warning", deployments }));
}

export function isGuessed({ deployment }: LoadedRoot): boolean {
  return deployment?.inputs.some(({ isCertain }) => !isCertain) ?? false;
}

/** The errors that the plan of one deployment meets in its values. */
export function planFindings(plan: LoadedRoot, adapt = (assumptions: Assumptions) => assumptions): Diagnostic[] {
  const errorsUnder = (assumptions: Assumptions): Diagnostic[] =>
    valueErrors(plan.config, adapt(assumptions), plan.diagnostics, () => false);
  const found = errorsUnder(likelyAssumptionsFor(plan));
  return gradedFor(plan, found, found.length > 0 && isGuessed(plan) ? errorsUnder(assumptionsFor(plan)) : found);
}

function evaluateRoot(root: RootContext): { findings: Diagnostic[]; met: PlacesMet } {
  const met = new PlacesMet();
  const onMet = hasNameMistakes(root) ? met.add : undefined;
  const encrypted = new Set<string>();
  const adapt = ({ inputs, options }: Assumptions): Assumptions => {
    const files = inputs.files && notingEncrypted(inputs.files, encrypted);
    return { inputs: { ...inputs, files }, options: { ...options, peeks: root.peeks, onMet } };
  };
  // No input changes what validation finds, so that is done once for each module.
  const { inputs, options } = adapt(likelyAssumptionsFor(root.plans()[0] ?? root));
  const validation = { inputs, options, onlyValidation: true };
  const invalid = valueErrors(root.config, validation, root.diagnostics, (module) => root.isNew(module, "values"));
  const found = [...invalid, ...root.plans().flatMap((plan) => planFindings(plan, adapt))];
  const places = new Set(invalid.map(placeOf));
  const errors = found.filter(
    (item) => !(item.deployments && places.has(placeOf(item))) && !(item.range && touchesNameMistake(root, item.range)),
  );
  return { findings: [...errors, ...Array.from(encrypted, encryptedFile)], met };
}

/** The one search of a root for errors in values. The rules for names ask it what the engine comes to. */
export const searchOf = /* @__PURE__ */ memoize(evaluateRoot);

/** All that evaluating a root finds, and neither loading it nor the rules for names. */
export function valueFindings(root: RootContext): Diagnostic[] {
  return searchOf(root).findings;
}
