import { Problem } from "../util/wording.js";
import { Constraints } from "./constraints.js";
import { compareVersions, type Dialect, parseVersion, type Version } from "./version.js";
import { VersionSet } from "./version-set.js";

/** The version that a user asks about: one release such as `6.2.1`, or any release of a line such as `6` or `6.2`. */
export class VersionTarget {
  /** The first release past a line. Undefined for one release. */
  readonly end: Version | undefined;
  /** What its releases meet, and no others. */
  readonly constraints: Constraints;

  private constructor(readonly first: Version) {
    const isLine = first.precision < 3 && first.suffix === "";
    this.end = isLine ? first.next(first.precision === 1 ? "major" : "minor") : undefined;
    const exact = first.dialect === "core" ? first.release : first;
    const text = this.end ? `>= ${first}, < ${this.end}` : `${exact}`;
    this.constraints = Constraints.parse(text, first.dialect) as Constraints;
  }

  static parse(text: string, dialect: Dialect): VersionTarget | Problem {
    const first = parseVersion(text.replace(/(\.[xX*])+$/, ""), dialect);
    return first instanceof Problem ? first : new VersionTarget(first);
  }

  /** Whether the engine could select one of its releases under these constraints. */
  isAllowedBy(constraints: Constraints): boolean {
    if (!this.end) return constraints.allows(this.first);
    return !new VersionSet(Constraints.merge([constraints, this.constraints])).isEmpty;
  }

  /** Whether these constraints rule out all its releases, whatever others say. */
  isBlockedBy(constraints: Constraints): boolean {
    return this.end ? !this.isAllowedBy(constraints) : !constraints.keeps(this.first);
  }

  /** Whether a version is newer than all its releases. */
  isBefore(version: Version): boolean {
    return this.end ? compareVersions(version.release, this.end) >= 0 : compareVersions(version, this.first) > 0;
  }

  /** Whether some version meets the constraints, and each that does is newer than all its releases. */
  isPassedBy(constraints: Constraints): boolean {
    const { lowest, floor } = new VersionSet(constraints);
    // A "!=" that takes out the very release asked for leaves older ones, unless a floor stands there too.
    return lowest !== undefined && floor !== undefined && this.isBefore(lowest);
  }

  /** `6.x`, `6.2.x` or `6.2.1` */
  toString(): string {
    return this.end ? `${this.first.numbers.slice(0, this.first.precision).join(".")}.x` : `${this.first}`;
  }
}
