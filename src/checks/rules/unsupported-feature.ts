import { describeLack, stopsLoading } from "../../config/releases/feature-use.js";
import { lackingFeatures } from "../../config/releases/lacking-features.js";
import { ENGINES, otherEngineAdvice } from "../../engines/engines.js";
import type { FeatureName } from "../../engines/features.js";
import { hasFeature } from "../../engines/releases.js";
import { releaseOrigin } from "../../load/release-origin.js";
import { builtInRule } from "../rule.js";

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
