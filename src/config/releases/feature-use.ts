import type { Code } from "../../diagnostics/codes.js";
import type { Range } from "../../diagnostics/source.js";
import type { Engine } from "../../engines/engines.js";
import { ALWAYS, FEATURES, type FeatureName } from "../../engines/features.js";
import { compareLines, hasFeature } from "../../engines/releases.js";

/** One place where a configuration uses something that not every release has. */
export interface FeatureUse {
  readonly feature: FeatureName;
  readonly range: Range;
  /** True if, in this place, a release that lacks the feature fails only after loading. */
  readonly failsLate?: boolean;
  /** Where the feature is that a mistake no longer counts: that mistake. */
  readonly mistake?: { readonly code: Code; readonly detail: string };
}

/** Whether a release lacks what is used. Of two features that came together, only the outer one counts. */
export function isLacking({ feature }: FeatureUse, engine: Engine, release: string): boolean {
  const { since, partOf } = FEATURES[feature];
  const cameWithWhole =
    partOf !== undefined && since[engine.name] === FEATURES[partOf as FeatureName].since[engine.name];
  return !cameWithWhole && !hasFeature(engine, feature, release);
}

/** Whether a release that lacks what is used refuses even to load the configuration. */
export function stopsLoading(use: FeatureUse, release: string): boolean {
  return !use.failsLate && !FEATURES[use.feature].failsLate && !passesOver(use.feature, release);
}

/** Whether a release of Terraform lacks a feature, and passes over it in silence. */
export function passesOver(feature: FeatureName, release: string): boolean {
  const { skippedIn } = FEATURES[feature];
  return skippedIn !== undefined && compareLines(release, skippedIn) === 0;
}

/** The first release that can run what is used. Undefined if every release can, or none. */
export function firstReleaseFor({ feature }: FeatureUse, engine: Engine): string | undefined {
  const since = FEATURES[feature].since[engine.name];
  return since === ALWAYS ? undefined : since;
}

/** Says what a release lacks, and which is the first to have it. */
export function describeLack({ feature, mistake }: FeatureUse, engine: Engine, release: string): string {
  const { title, since } = FEATURES[feature];
  if (!since[engine.name]) return `${engine.title} does not have ${title}.`;
  const first = `${engine.title} ${since[engine.name]}`;
  if (mistake) return `${mistake.detail} Only from ${first} on does this not matter.`;
  const lack = passesOver(feature, release) ? "silently ignores" : "does not have";
  return `${engine.title} ${release} ${lack} ${title}. It needs ${first} or later.`;
}
