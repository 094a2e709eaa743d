import { describeLack, stopsLoading } from "../../config/releases/feature-use.js";
import { lackingFeatures } from "../../config/releases/lacking-features.js";
import { ENGINES } from "../../engines/engines.js";
import { hasFeature } from "../../engines/releases.js";
import { releaseOrigin } from "../../load/release-origin.js";
import { builtInRule } from "../rule.js";

/** What the root's release lacks, but notices only after loading, such as a function. Loading reports the rest. */
export const unsupportedFeature = builtInRule("unsupported-feature", {
  root(root, report) {
    const { nodes, engineVersion: release } = root;
    if (release === undefined) return;
    const engine = ENGINES[root.engine];
    for (const use of new Set(nodes.flatMap((node) => lackingFeatures(node, release)))) {
      if (hasFeature(engine, use.feature) && !stopsLoading(use, release))
        report(use.range, describeLack(use, engine, release) + releaseOrigin(root));
    }
  },
});
