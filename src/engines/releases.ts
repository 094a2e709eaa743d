import type { Engine } from "./engine.js";
import { FEATURES, type FeatureName } from "./features.js";

/** The major and minor number of a release such as `1.5.7`, `v1.10` or `1.7.0-beta1`. */
function lineOf(release: string): [major: number, minor: number] {
  const [, major = "0", minor = "0"] = /^v?(\d+)(?:\.(\d+))?/.exec(release) ?? [];
  return [Number(major), Number(minor)];
}

/** Orders releases by their lines. The language does not change within one, so patches and prereleases do not count. */
export function compareReleases(a: string, b: string): number {
  const [majorA, minorA] = lineOf(a);
  const [majorB, minorB] = lineOf(b);
  return majorA - majorB || minorA - minorB;
}

/** Whether a release is of the line `since` or a later one. No release means the newest; no `since` means never. */
export function hasReached(release: string | undefined, since: string | undefined): boolean {
  return since !== undefined && (release === undefined || compareReleases(release, since) >= 0);
}

/** Whether a release of an engine, by default its newest, has a feature. */
export function hasFeature(engine: Engine, feature: FeatureName, release?: string): boolean {
  return hasReached(release, FEATURES[feature].since[engine.name]);
}
