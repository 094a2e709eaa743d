import type { WrittenConstraints } from "../../config/blocks/version-constraint.js";
import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import { type FeatureUse, firstReleaseFor } from "../../config/releases/feature-use.js";
import { lackingFeatures } from "../../config/releases/lacking-features.js";
import { ENGINES } from "../../engines/engines.js";
import { FEATURES } from "../../engines/features.js";
import { compareReleases } from "../../engines/releases.js";
import { memoize } from "../../util/memoize.js";
import { quote } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import { boundSetters, VersionSet } from "../../versions/version-set.js";
import { builtInRule } from "../rule.js";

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
