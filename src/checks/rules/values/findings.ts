import type { Config } from "../../../config/config.js";
import { CODES, type Code } from "../../../diagnostics/codes.js";
import { codeAndPlace, type Diagnostic, type DiagnosticDeployment } from "../../../diagnostics/diagnostic.js";
import type { Range, Source } from "../../../diagnostics/source.js";
import type { FileAccess } from "../../../hcl/functions/files.js";
import { checkDroppedDefaults } from "../../../instances/errors/dropped-attributes.js";
import { type PlanAssumptions, valueErrors } from "../../../instances/errors/index.js";
import { type Selection, splitByInputs } from "../../../instances/errors/variation.js";
import { ENCRYPTED, encryptedFile } from "../../../load/files/files.js";
import type { LoadedRoot } from "../../../load/root.js";
import { memoize } from "../../../util/memoize.js";
import type { RootContext } from "../../root-context.js";
import { builtInRule, type Rule } from "../../rule.js";
import { hasNameMistakes, touchesNameMistake } from "../names/survey.js";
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

/** Errors that hold for one deployment. Those that are not among the `certain` ones become warnings. */
export function gradedFor(plan: LoadedRoot, found: readonly Diagnostic[], certain = found): Diagnostic[] {
  const places = new Set(certain.filter(({ severity }) => severity === "error").map(codeAndPlace));
  const deployments = [deploymentOf(plan)];
  return found.map((item) => ({
    ...item,
    severity: places.has(codeAndPlace(item)) ? "error" : "warning",
    deployments,
  }));
}

export function isGuessed({ deployment }: LoadedRoot): boolean {
  return deployment?.inputs.some(({ isCertain }) => !isCertain) ?? false;
}

type Adapt = (assumptions: PlanAssumptions) => PlanAssumptions;

/** The errors that the plan of one deployment meets in its values. */
function planFindings(plan: LoadedRoot, adapt: Adapt, selection?: Selection): Diagnostic[] {
  const errorsUnder = ({ inputs, options }: PlanAssumptions): Diagnostic[] =>
    valueErrors(plan.config, adapt({ inputs, options: { ...options, selection } }), plan.diagnostics, () => false);
  const found = errorsUnder(likelyAssumptionsFor(plan));
  return gradedFor(plan, found, found.length > 0 && isGuessed(plan) ? errorsUnder(assumptionsFor(plan)) : found);
}

/** With fewer, finding out which blocks they share costs more than it saves. */
const MANY_DEPLOYMENTS = 4;

/** The same for all the deployments that share a tree. What no input changes is checked once. */
function findingsOfAll(plans: readonly LoadedRoot[], config: Config, adapt: Adapt): Diagnostic[] {
  const [first] = plans;
  if (!first || plans.length < MANY_DEPLOYMENTS) return plans.flatMap((plan) => planFindings(plan, adapt));
  const differs = (of: (plan: LoadedRoot) => unknown): boolean => plans.some((plan) => of(plan) !== of(first));
  const sidesOf = memoize((plan: LoadedRoot) => [likelyAssumptionsFor(plan).inputs, assumptionsFor(plan).inputs]);
  const varies = (name: string): boolean =>
    [0, 1].some((side) =>
      differs((plan) => sidesOf(plan)[side]?.variables?.get(name) ?? sidesOf(plan)[side]?.unknownInputs),
    );
  const variables = [...config.module.variables.keys()].filter(varies);
  const { fixed, varying } = splitByInputs(
    config,
    variables,
    differs(({ deployment }) => deployment?.workspace),
  );
  const deployments = plans.map(deploymentOf);
  const common = fixed ? planFindings(first, adapt, fixed).map((item) => ({ ...item, deployments })) : [];
  return [...common, ...plans.flatMap((plan) => planFindings(plan, adapt, varying))];
}

function evaluateRoot(root: RootContext): { findings: Diagnostic[]; met: PlacesMet } {
  const met = new PlacesMet();
  const onMet = hasNameMistakes(root) ? met.add : undefined;
  const encrypted = new Set<string>();
  const adapt = ({ inputs, options }: PlanAssumptions): PlanAssumptions => {
    const files = inputs.files && notingEncrypted(inputs.files, encrypted);
    return { inputs: { ...inputs, files }, options: { ...options, peeks: root.peeks, onMet } };
  };
  // No input changes what validation finds, so that is done once for each module.
  const { inputs, options } = adapt(likelyAssumptionsFor(root.plans()[0] ?? root));
  const validation = { inputs, options, onlyValidation: true };
  const invalid = valueErrors(root.config, validation, root.diagnostics, (module) => root.isNew(module, "values"));
  const found = [...invalid, ...findingsOfAll(root.plans(), root.config, adapt)];
  const places = new Set(invalid.map(codeAndPlace));
  const errors = found.filter(
    (item) =>
      !(item.deployments && places.has(codeAndPlace(item))) && !(item.range && touchesNameMistake(root, item.range)),
  );
  return { findings: [...errors, ...Array.from(encrypted, encryptedFile)], met };
}

/** The one search of a root for errors in values. The rules for names ask it what the engine comes to. */
export const searchOf = /* @__PURE__ */ memoize(evaluateRoot);

/** All that evaluating a root finds, and neither loading it nor the rules for names. */
function valueFindings(root: RootContext): Diagnostic[] {
  return searchOf(root).findings;
}

/** What a search for errors meets in any instance: the blocks that have instances, and the expressions that fail. */
export class PlacesMet {
  /** For each file, the ends of the places by their starts. */
  private readonly placesIn = memoize((_source: Source) => new Map<number, number>());

  readonly add = ({ source, start, end }: Range): void => {
    const places = this.placesIn(source);
    places.set(start, Math.min(end, places.get(start) ?? end));
  };

  hasAnyIn({ source, start, end }: Range): boolean {
    const places = this.placesIn(source);
    for (let at = start; at < end; at++) if ((places.get(at) ?? Infinity) <= end) return true;
    return false;
  }
}

/** Evaluation also meets undeclared names, cycles and unknown functions. The rules for names report those. */
const CODES_OF_VALUES: readonly Code[] = [
  "dropped-attribute",
  "encrypted-file",
  "failed-postcondition",
  "failed-precondition",
  "invalid-dynamic-block",
  "invalid-function-call",
  "invalid-import",
  "invalid-index",
  "invalid-moved",
  "invalid-operand",
  "invalid-provisioner",
  "invalid-removed",
  "invalid-repetition",
  "invalid-root-output",
  "invalid-variable-value",
  "misplaced-ephemeral",
  "missing-instance",
  "sensitive-output",
  "values-not-checked",
  "wrong-type",
];

export const VALUE_RULES: readonly Rule[] = CODES_OF_VALUES.map((code) =>
  builtInRule(code, {
    ...(code === "dropped-attribute" ? { module: checkDroppedDefaults } : {}),
    root(root, report) {
      for (const finding of valueFindings(root)) {
        const { range, detail, related, deployments, severity } = finding;
        const isAssumed = severity !== CODES[code][0];
        if (finding.code === code && range) report(range, detail, { related, deployments, isAssumed });
      }
    },
  }),
);
