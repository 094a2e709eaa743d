import type { Report } from "../../diagnostics/diagnostic.js";
import { ENGINES, type Engine } from "../../engines/engines.js";
import { compareReleases, hasFeature } from "../../engines/releases.js";
import { quote } from "../../util/wording.js";
import type { Config } from "../config.js";
import { describeLack, type FeatureUse, isLacking, stopsLoading } from "../releases/feature-use.js";
import { lackingFeatures } from "../releases/lacking-features.js";
import { engineConstraints } from "../releases/version-constraints.js";

/** What one release of the engine refuses while it loads a tree. */
export function checkRelease(root: Config, release: string, report: Report): void {
  const engine = ENGINES[root.module.engine];
  checkKnownRelease(engine, release, report);
  const nodes = root.withTests();
  for (const module of new Set(nodes.map((node) => node.module))) {
    for (const { constraints, range } of engineConstraints(module, release)) {
      if (constraints.allows(release)) continue;
      const detail = `${engine.title} ${release} does not meet ${quote(constraints.text)}. Use another release, or change the constraint.`;
      report("unsupported-engine-version", range, detail);
    }
  }
  if (compareReleases(release, engine.releases.newest) >= 0) return;
  const uses = new Set([
    ...nodes.flatMap((node) => lackingFeatures(node, release)),
    ...root.tests.flatMap(({ file }) => file.features),
  ]);
  checkFeatures(uses, engine, release, report);
}

/** Reports the uses that keep a release from loading. Those that only the other engine has are their decoders' to report. */
export function checkFeatures(uses: Iterable<FeatureUse>, engine: Engine, release: string, report: Report): void {
  for (const use of uses) {
    if (hasFeature(engine, use.feature) && isLacking(use, engine, release) && stopsLoading(use, release)) {
      report(use.mistake?.code ?? "unsupported-feature", use.range, describeLack(use, engine, release));
    }
  }
}

function checkKnownRelease({ title, releases: { oldest, newest } }: Engine, release: string, report: Report): void {
  if (compareReleases(release, oldest) < 0) {
    const detail = `tftree knows the language of ${title} from ${oldest} on, so it may accept what ${release} refuses.`;
    report("unknown-engine-release", undefined, detail);
  } else if (compareReleases(release, newest) > 0) {
    const detail = `tftree knows the language of ${title} up to ${newest}, so it may refuse what ${release} accepts.`;
    report("unknown-engine-release", undefined, detail);
  }
}
