import type { WrittenConstraints } from "../../config/blocks/version-constraint.js";
import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import { describeLack, type FeatureUse, firstReleaseFor, stopsLoading } from "../../config/releases/feature-use.js";
import { lackingFeatures } from "../../config/releases/lacking-features.js";
import type { Range } from "../../diagnostics/source.js";
import { ENGINES, otherEngine, otherEngineAdvice } from "../../engines/engines.js";
import { FEATURES, type FeatureName } from "../../engines/features.js";
import { compareReleases, hasFeature } from "../../engines/releases.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { releaseOrigin } from "../../load/engine/engine-choice.js";
import type { ConstraintLine } from "../../requirements/explain.js";
import { outermostRemote } from "../../requirements/explain.js";
import { coreRequirement, type Origin, type VersionRequirement } from "../../requirements/requirements.js";
import { memoize } from "../../util/memoize.js";
import { displayPath } from "../../util/paths.js";
import { didYouMean, listOf, quote, someOf } from "../../util/wording.js";
import { minimalConflict } from "../../versions/conflict.js";
import { Constraints } from "../../versions/constraints.js";
import { boundSetters, VersionSet } from "../../versions/version-set.js";
import { builtInRule, type RuleReport } from "../rule.js";

type WrittenOrigin = Pick<ConstraintLine, "constraints" | "range" | "editableCalls">;

/** A constraint and its file or, if it came in a download, the call that the user can edit. */
export function describeOrigin({ constraints, range, editableCalls: [call] }: WrittenOrigin): string {
  const file = displayPath((call ?? range).source.filename);
  return `${quote(constraints.text)} (${call ? `in a remote module that ${file} calls` : file})`;
}

function withEditableCall({ constraints, range, config }: Origin): WrittenOrigin {
  const call = outermostRemote(config)?.call;
  return { constraints, range, editableCalls: call ? [call.range] : [] };
}

/** If no version fits, reports a minimal set of constraints that clash: one as the range, the others as related. */
function reportConflict({ origins }: VersionRequirement, subject: string, why: string, report: RuleReport): void {
  const culprits = minimalConflict(origins, (origin) => origin.constraints);
  const [first, ...others] = culprits ?? [];
  if (!culprits || !first) return;
  const advice = others.length > 0 ? `Loosen one of them; "tftree why ${why}" shows who calls them.` : "Loosen it.";
  report(
    first.range,
    `No version of ${subject} meets ${others.length > 0 ? "all of " : ""}${someOf(culprits.map(withEditableCall), describeOrigin)}. ${advice}`,
    others.map(({ constraints, range }) => ({ message: `It clashes with ${quote(constraints.text)} here`, range })),
  );
}

/** Some version of each provider must meet the constraints of all modules. */
export const constraintConflict = builtInRule("constraint-conflict", {
  root({ requirements }, report) {
    for (const [fqn, requirement] of requirements) {
      const { provider } = requirement;
      if (!provider.isBuiltIn) reportConflict(requirement, fqn, provider.type, report);
    }
  },
});

/** Some release of the engine must meet the `required_version` of all modules. */
export const coreVersionConflict = builtInRule("core-version-conflict", {
  root({ config, engine }, report) {
    reportConflict(coreRequirement(config), ENGINES[engine].title, "--core", report);
  },
});

/** Of the features that only one engine has, those that neither loading nor another rule refuses under the other. */
const OTHERWISE_UNNOTICED: readonly FeatureName[] = ["terraform-data-store", "oci-source"];

/** What the root's release lacks, but notices only after loading, such as a function. Loading reports the rest. */
export const unsupportedFeature = builtInRule("unsupported-feature", {
  root(root, report) {
    const engine = ENGINES[root.engine];
    const release = root.engineVersion ?? engine.releases.newest;
    for (const use of new Set(root.nodes.flatMap((node) => lackingFeatures(node, release)))) {
      const lack = describeLack(use, engine, release);
      if (!hasFeature(engine, use.feature)) {
        if (OTHERWISE_UNNOTICED.includes(use.feature)) report(use.range, `${lack} ${otherEngineAdvice(engine)}`);
      } else if (!stopsLoading(use, release)) {
        report(use.range, lack + releaseOrigin(root));
      }
    }
  },
});

/** The oldest release that a module's own constraints admit, if they admit any. */
const admitted = /* @__PURE__ */ memoize((module: Module) => {
  const compatibleWith = module.files.flatMap(({ languages }) =>
    languages.flatMap((block) => block.compatibleWith ?? []),
  );
  const all = [...module.requiredVersions, ...compatibleWith].map(({ constraints }) => constraints);
  return { oldest: new VersionSet(Constraints.merge(all, "core")).lowest?.toString() };
});

function lowerBoundOf({ requiredVersions }: Module): WrittenConstraints | undefined {
  return boundSetters(requiredVersions, ({ constraints }) => constraints).floor[0] ?? requiredVersions[0];
}

/** A module's `required_version` speaks for itself, and for the modules below it that have none. */
export const requiredVersionTooLow = builtInRule("required-version-too-low", {
  root({ config, engine: name }, report) {
    const engine = ENGINES[name];
    const speakers = new Map<Config | undefined, Module | undefined>();
    const newestUses = new Map<Module, { use: FeatureUse; since: string }>();
    for (const node of config) {
      const speaker = node.module.requiredVersions.length > 0 ? node.module : speakers.get(node.parent);
      speakers.set(node, speaker);
      const oldest = speaker && admitted(speaker).oldest;
      if (!speaker || oldest === undefined) continue;
      for (const use of lackingFeatures(node, oldest)) {
        const since = firstReleaseFor(use, engine);
        const known = newestUses.get(speaker);
        if (since && (!known || compareReleases(since, known.since) > 0)) newestUses.set(speaker, { use, since });
      }
    }
    for (const [module, { use, since }] of newestUses) {
      const written = lowerBoundOf(module);
      if (!written) continue;
      const detail = `${quote(written.constraints.text)} admits releases that do not have ${FEATURES[use.feature].title}, which came in ${engine.title} ${since}. Raise its lower bound to ${since}.`;
      report(written.range, detail, [{ message: "It is used here", range: use.range }]);
    }
  },
});

const CODE = "invalid-backend-type";

/** The backends that a module's `terraform_remote_state` blocks name with a constant. They may also name `cloud`. */
const remoteBackends = /* @__PURE__ */ memoize(({ resources }: Module): { type: string; range: Range }[] =>
  [...resources.values()].flatMap(({ mode, type, provider, body }) => {
    if (mode !== "data" || type !== "terraform_remote_state" || !provider.isBuiltIn) return [];
    const range = body?.attributes.find(({ name }) => name === "backend")?.expression;
    const value = range && evaluate(range);
    return range && value?.kind === "string" && value.value !== "cloud" ? { type: value.value, range } : [];
  }),
);

/** A root's backend, and each one whose state it reads, must be one that its engine has. */
export const invalidBackendType = builtInRule(CODE, {
  root({ config, diagnostics }, report) {
    const { backend } = config.module;
    const engine = ENGINES[config.module.engine];
    const own = backend && !diagnostics.some(({ code }) => code === CODE) ? [backend] : [];
    for (const { type, range } of new Set([...own, ...[...config].flatMap(({ module }) => remoteBackends(module))])) {
      if (engine.backends.includes(type)) continue;
      const advice = otherEngine(engine).backends.includes(type)
        ? ` ${otherEngineAdvice(engine)}`
        : didYouMean(type, engine.backends) || ` Choose ${listOf(engine.backends)}.`;
      report(range, `${engine.title} has no backend ${quote(type)}.${advice}`);
    }
  },
});
