import type { Engine } from "./engine.js";
import { FEATURES, type FeatureName } from "./features.js";

/** The numbers of a release such as `1.5.7`, `v1.10` or `1.7.0-beta1`. A prerelease counts as its release. */
function numbersOf(release: string): [major: number, minor: number, patch: number] {
  const [, major = "0", minor = "0", patch = "0"] = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?/.exec(release) ?? [];
  return [Number(major), Number(minor), Number(patch)];
}

/** Orders releases by their lines, so that `1.15.5` equals `1.15`. */
export function compareLines(a: string, b: string): number {
  const [[majorA, minorA], [majorB, minorB]] = [numbersOf(a), numbersOf(b)];
  return majorA - majorB || minorA - minorB;
}

/** Orders releases. A line stands for its first release. */
export function compareReleases(a: string, b: string): number {
  return compareLines(a, b) || numbersOf(a)[2] - numbersOf(b)[2];
}

/** Whether a release is `since` or a later one. No release means the newest; no `since` means never. */
export function hasReached(release: string | undefined, since: string | undefined): boolean {
  return since !== undefined && (release === undefined || compareReleases(release, since) >= 0);
}

/** Whether a release of an engine, by default its newest, has a feature. */
export function hasFeature(engine: Engine, feature: FeatureName, release?: string): boolean {
  return hasReached(release, FEATURES[feature].since[engine.name]);
}
