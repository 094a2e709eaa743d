import SemVer from "semver/classes/semver.js";
import { Problem } from "../util/wording.js";

/** Whose rules apply: those for providers, for registry modules, or for `required_version`. */
export type Dialect = "provider" | "module" | "core";

/** Leaves room for the version after it, which is the ceiling of a `~>`. */
const MAX_NUMBER = Number.MAX_SAFE_INTEGER - 1;
const PROVIDER_VERSION =
  /^(\d+(?:\.\d+){0,2})(?:-(\.?[\da-zA-Z-]+(?:\.[\da-zA-Z-]+)*)|-$)?(?:\+([\da-zA-Z-]+(?:\.[\da-zA-Z-]+)*))?$/;
const MODULE_VERSION =
  /^v?(\d+(?:\.\d+)*)(?:(?:-|(?=[a-zA-Z~-]))([\da-zA-Z~-]+(?:\.[\da-zA-Z~-]+)*))?(?:\+([\da-zA-Z~-]+(?:\.[\da-zA-Z~-]+)*))?$/;

/** A version of a provider, a module or an engine. */
export class Version {
  /** At least three numbers: missing ones are zeros. Only modules and `required_version` may have more. */
  readonly numbers: readonly number[];
  /** How many numbers were written, which decides the reach of `~>`. */
  readonly precision: number;
  #semver: SemVer | undefined;

  constructor(
    readonly dialect: Dialect,
    numbers: readonly number[],
    readonly prerelease = "",
    readonly metadata = "",
  ) {
    this.precision = numbers.length;
    this.numbers = numbers.length >= 3 ? numbers : [numbers[0] ?? 0, numbers[1] ?? 0, 0];
  }

  /** The first three numbers alone. */
  get release(): Version {
    return new Version(this.dialect, this.numbers.slice(0, 3));
  }

  /** The prerelease and metadata with their signs, such as `-rc.1+build.5`. */
  get suffix(): string {
    return (this.prerelease && `-${this.prerelease}`) + (this.metadata && `+${this.metadata}`);
  }

  /** @internal */
  get semver(): SemVer {
    if (!this.#semver) {
      this.#semver = new SemVer(this.numbers.slice(0, 3).join("."));
      // Set apart from the parse, since the engines allow labels that SemVer does not, such as "02" and "a~b".
      if (this.prerelease) this.#semver.prerelease = this.prerelease.split(".");
    }
    return this.#semver;
  }

  /** The first release of the next major version, minor version or patch. */
  next(level: "major" | "minor" | "patch"): Version {
    const { major, minor, patch } = this.release.semver.inc(level);
    return new Version(this.dialect, [major, minor, patch]);
  }

  toString(): string {
    return this.numbers.join(".") + this.suffix;
  }

  toJSON(): string {
    return this.toString();
  }
}

/** Parses one version, such as `1.2.3` or `2.0.0-rc.1`. */
export function parseVersion(text: string, dialect: Dialect): Version | Problem {
  const match = (dialect === "provider" ? PROVIDER_VERSION : MODULE_VERSION).exec(text);
  if (!match) return new Problem(`${JSON.stringify(text)} is not a version: ${versionAdvice(text, dialect)}.`);
  const numbers = (match[1] as string).split(".").map(Number);
  if (numbers.some((number) => number > MAX_NUMBER)) {
    return new Problem(`A number in ${JSON.stringify(text)} is too large: use numbers up to ${MAX_NUMBER}.`);
  }
  return new Version(dialect, numbers, match[2], match[3]);
}

function versionAdvice(text: string, dialect: Dialect): string {
  if (dialect === "provider" && /^v\d/.test(text)) return 'leave out the "v" before a provider version';
  if (dialect === "provider" && /^\d+(\.\d+){3}/.test(text)) return "give a provider version at most three numbers";
  if (/^(v?\d+\.)*[xX*]/.test(text)) return 'wildcards do not exist, so write "~> 1.2.0" for any 1.2 release';
  return 'write numbers joined by dots, such as "1.2.3" or "1.2.3-beta.1"';
}

/** Negative if `a` is older than `b`, positive if it is newer. Build metadata does not count. */
export function compareVersions(a: Version, b: Version): number {
  return compareNumbers(a, b) || comparePrereleases(a, b);
}

/** Like `compareVersions`, but prereleases do not count either. */
export function compareNumbers(a: Version, b: Version): number {
  let order: number = a.semver.compareMain(b.semver);
  for (let i = 3; order === 0 && i < Math.max(a.numbers.length, b.numbers.length); i++) {
    order = Math.sign((a.numbers[i] ?? 0) - (b.numbers[i] ?? 0));
  }
  return order;
}

function comparePrereleases(a: Version, b: Version): number {
  if (a.prerelease === b.prerelease) return 0;
  if (a.dialect === "provider" && a.prerelease && b.prerelease) {
    // Unlike in SemVer, a last label sorts before any label that has more after it: "b" is older than "a.1".
    const [left, right] = [a.semver.prerelease, b.semver.prerelease];
    const last = Math.min(left.length, right.length) - 1;
    const sameStart = left.slice(0, last).every((label, i) => label === right[i]);
    if (sameStart && left.length !== right.length) return Math.sign(left.length - right.length);
  }
  // Labels that differ only in leading zeros are different versions, which semver takes as equal.
  return a.semver.comparePre(b.semver) || Math.sign(a.prerelease.length - b.prerelease.length);
}
