import type { Diagnostic, Report } from "../../diagnostics/diagnostic.js";
import { ENGINES, type Engine } from "../../engines/engines.js";
import { compareLines, hasFeature } from "../../engines/releases.js";
import { quote } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import { VersionSet } from "../../versions/version-set.js";
import type { Config } from "../config.js";
import { engineConstraints } from "../module-settings.js";
import { describeLack, type FeatureUse, isLacking, stopsLoading } from "../releases/feature-use.js";
import { lackingFeatures } from "../releases/lacking-features.js";

/** The errors about names that a later release may have added to the language. */
const NAMES_OF_THE_LANGUAGE = ["unknown-function", "unsupported-block", "unsupported-argument", "unsupported-feature"];

/** Makes a warning of such an error if the root names, or its `required_version` demands, a release that tftree does not know. */
export function allowingForNewerRelease(item: Diagnostic, { module }: Config, release: string | undefined): Diagnostic {
  if (item.severity !== "error" || !NAMES_OF_THE_LANGUAGE.includes(item.code)) return item;
  const { title, releases } = ENGINES[module.engine];
  const demands = engineConstraints(module, release).map(({ constraints }) => constraints);
  const oldest = release ?? new VersionSet(Constraints.merge(demands, "core")).lowest?.toString();
  if (oldest === undefined || compareLines(oldest, releases.newest) <= 0) return item;
  return {
    ...item,
    severity: "warning",
    detail: `${item.detail} ${title} ${oldest} may have it: tftree knows up to ${releases.newest}.`,
  };
}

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
  if (compareLines(release, engine.releases.newest) >= 0) return;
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
  if (compareLines(release, oldest) < 0) {
    const detail = `tftree knows the language of ${title} from ${oldest} on, so it may accept what ${release} refuses.`;
    report("unknown-engine-release", undefined, detail);
  } else if (compareLines(release, newest) > 0) {
    const detail = `tftree knows the language of ${title} up to ${newest}, so it only warns of functions, blocks and arguments that it does not know.`;
    report("unknown-engine-release", undefined, detail);
  }
}
