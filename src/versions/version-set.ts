import type { Constraints } from "./constraints.js";
import { pessimisticLimit, type Term } from "./term.js";
import { compareVersions, Version } from "./version.js";

/** One end of a range. */
export interface Bound {
  readonly version: Version;
  readonly inclusive: boolean;
}

type RangeEnd = "floor" | "ceiling";

/**
 * The versions that meet a constraint, whether or not they are published. The set is drawn from the plain releases
 * X.Y.Z; a prerelease or a build such as `1.0.0+a` counts only where an exact term names it.
 */
export class VersionSet {
  /** The tightest lower bound, if any term sets one. */
  readonly floor: Bound | undefined;
  /** The tightest upper bound, if any term sets one. */
  readonly ceiling: Bound | undefined;
  /** The versions between the bounds that `!=` takes out, oldest first. */
  readonly excluded: readonly Version[];
  /** The oldest version in the set. */
  readonly lowest: Version | undefined;
  private readonly pin: Version | undefined;

  constructor(readonly constraints: Constraints) {
    const { terms, dialect } = constraints;
    this.floor = tightest(terms, "floor");
    this.ceiling = tightest(terms, "ceiling");
    this.pin = terms.find((term) => term.operator === "=")?.version;
    const holes = terms.filter((term) => term.operator === "!=" && this.spans(term.version));
    this.excluded = [...new Map(holes.map((term) => [term.text, term.version])).values()].sort(compareVersions);
    const candidate = (dialect === "core" ? this.pin?.release : this.pin) ?? this.firstFreeRelease();
    this.lowest = constraints.allows(candidate) ? candidate : undefined;
  }

  /** Whether no version can meet the constraint. */
  get isEmpty(): boolean {
    return this.lowest === undefined;
  }

  /** The range that is left, such as `>= 5.7.0, < 6.0.0, != 5.9.0`, `1.2.3`, `any version` or `no version`. */
  toString(): string {
    const { floor, ceiling, lowest } = this;
    if (!lowest) return "no version";
    if (this.pin || (ceiling && compareVersions(lowest, ceiling.version) === 0)) return lowest.toString();
    const parts = this.excluded.map((version) => `!= ${version}`);
    if (ceiling) parts.unshift(`${ceiling.inclusive ? "<=" : "<"} ${ceiling.version}`);
    if (floor) parts.unshift(`${floor.inclusive ? ">=" : ">"} ${floor.version}`);
    return parts.join(", ") || "any version";
  }

  /** @internal Whether a version lies between the bounds. */
  spans(version: Version): boolean {
    return admits(this.floor, "floor", version) && admits(this.ceiling, "ceiling", version);
  }

  private firstFreeRelease(): Version {
    const { dialect } = this.constraints;
    const taken = new Set(this.excluded.map(excludedRelease));
    if (dialect === "provider") taken.add("0.0.0");
    let release = this.floor?.version.release ?? new Version(dialect, [0, 0, 0]);
    while (!admits(this.floor, "floor", release) || taken.has(release.toString())) release = release.next("patch");
    return release;
  }
}

/** The items whose constraints set the floor and the ceiling of them all, in the order given. */
export function boundSetters<T>(
  items: readonly T[],
  constraintsOf: (item: T) => Constraints,
): { floor: T[]; ceiling: T[] } {
  const settersOf = (side: RangeEnd): T[] => {
    const bounds = items.map((item) => tightest(constraintsOf(item).terms, side));
    const overall = bounds.reduce((a, b) => tighter(a, b, side), undefined);
    return items.filter((_, i) => overall !== undefined && tighter(bounds[i], overall, side) === bounds[i]);
  };
  return { floor: settersOf("floor"), ceiling: settersOf("ceiling") };
}

/** The text of the plain release that `!= version` takes out, if it takes one out. */
export function excludedRelease(version: Version): string | undefined {
  if (version.dialect === "provider" && version.metadata) return undefined;
  const { release } = version;
  return compareVersions(release, version) === 0 ? release.toString() : undefined;
}

function tightest(terms: readonly Term[], side: RangeEnd): Bound | undefined {
  let bound: Bound | undefined;
  for (const term of terms) bound = tighter(bound, boundOf(term, side), side);
  return bound;
}

function boundOf({ operator, version }: Term, side: RangeEnd): Bound | undefined {
  if (operator === "~>" && side === "ceiling") {
    const limit = pessimisticLimit(version);
    return limit && { version: limit, inclusive: false };
  }
  if (operator === "=" || operator === "~>") return { version, inclusive: true };
  if (!operator.startsWith(side === "floor" ? ">" : "<")) return undefined;
  return { version, inclusive: operator.endsWith("=") };
}

/** The bound that admits less; `a` if they are the same. */
function tighter(a: Bound | undefined, b: Bound | undefined, side: RangeEnd): Bound | undefined {
  if (!a || !b) return a ?? b;
  const order = inward(b.version, a, side) || Number(a.inclusive) - Number(b.inclusive);
  return order > 0 ? b : a;
}

function admits(bound: Bound | undefined, side: RangeEnd, version: Version): boolean {
  if (!bound) return true;
  const order = inward(version, bound, side);
  return order > 0 || (order === 0 && bound.inclusive);
}

/** Positive if the version lies on the inner side of the bound. */
function inward(version: Version, bound: Bound, side: RangeEnd): number {
  return compareVersions(version, bound.version) * (side === "floor" ? 1 : -1);
}
