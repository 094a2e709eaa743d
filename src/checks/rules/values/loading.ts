// Loading a deployment finds what is wrong with its files, and with the sources that its values choose.
import { type Diagnostic, diagnosticIdentity } from "../../../diagnostics/diagnostic.js";
import { valueErrors } from "../../../instances/errors/index.js";
import { hasPlaceholders, readTfvars } from "../../../load/deployments/variable-file.js";
import { isVariableFile } from "../../../load/files/folder-kinds.js";
import { loadRoot, plansOf } from "../../../load/read-root.js";
import type { LoadedRoot } from "../../../load/root.js";
import { isWithin } from "../../../util/paths.js";
import type { RootContext } from "../../root-context.js";
import { assumptionsFor } from "./assumptions.js";
import { gradedFor } from "./findings.js";

/** These are mistakes in a tfvars file, whichever root is given it. */
const CODES_OF_SYNTAX = ["syntax-error", "invalid-json", "duplicate-argument", "unsupported-block", "unreadable-file"];

/** The trees to check for a root: its own, or one for each deployment if loading needs the value of a variable. */
export function treesOf(root: LoadedRoot): LoadedRoot[] {
  const plans = root.config.needsInputs ? [...plansOf(root)] : [];
  return plans.some(({ config }) => config !== root.config) ? plans : [root];
}

/** What loading finds in a root itself, and in each of its deployments. */
export function loadingFindings(root: LoadedRoot & Pick<RootContext, "plans">): Diagnostic[] {
  const general = root.deployment ? loadRoot(root).diagnostics : root.diagnostics;
  const known = new Set(general.map(diagnosticIdentity));
  const isKnown = (item: Diagnostic): boolean => known.has(diagnosticIdentity(item));
  const ofPlans = root.plans().flatMap((plan) =>
    graded(
      plan,
      plan.diagnostics.filter((item) => !isKnown(item)),
    ),
  );
  return [...root.diagnostics.filter(isKnown), ...ofPlans];
}

/** All that is wrong with one deployment, given what listing its instances has `met`. It has no error that `check` lacks. */
export function deploymentDiagnostics(plan: LoadedRoot, met: readonly Diagnostic[]): Diagnostic[] {
  const ofLoading = loadingFindings({ ...plan, plans: () => [plan] });
  if (met.length === 0) return ofLoading;
  const certain = valueErrors(plan.config, assumptionsFor(plan), plan.diagnostics, () => true);
  const isOfValue = ({ code }: Diagnostic): boolean =>
    !["circular-reference", "evaluation-limit", "too-many-instances"].includes(code);
  return [...ofLoading, ...met.filter((item) => !isOfValue(item)), ...gradedFor(plan, met.filter(isOfValue), certain)];
}

/** Findings of loading that hold for one deployment. */
function graded(plan: LoadedRoot, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const assumed = plan.deployment?.inputs.filter(({ isCertain }) => !isCertain).map(({ file }) => file) ?? [];
  const found = diagnostics.filter(({ code, range }) => {
    const file = range?.source.filename ?? "";
    // A file that several roots share sets more than each of them declares.
    return code !== "undeclared-variable-value" || !assumed.includes(file) || isWithin(file, plan.directory);
  });
  const isCertain = ({ code, range }: Diagnostic): boolean => {
    const file = range?.source.filename ?? "";
    if (!assumed.includes(file)) return assumed.length === 0 || isVariableFile(file);
    return CODES_OF_SYNTAX.includes(code) && !hasPlaceholders(readTfvars(plan.files, file));
  };
  return gradedFor(plan, found, found.filter(isCertain));
}
