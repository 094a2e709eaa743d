import type { Constraints } from "./constraints.js";
import type { VersionTarget } from "./target.js";
import { meetsTerm, type Term } from "./term.js";
import type { Version } from "./version.js";

/** One term as it is written, in pieces. */
interface WrittenTerm {
  readonly term: Term;
  /** White space and the operator. */
  readonly lead: string;
  readonly version: string;
  readonly trail: string;
}

function writtenTerms({ text, terms }: Constraints): WrittenTerm[] {
  const parts = text.split(",");
  return terms.map((term, index) => {
    const [, lead = "", version = "", trail = ""] = /^(\W*)(\S*)(\s*)$/.exec(parts[index] ?? term.text) ?? [];
    return { term, lead, version, trail };
  });
}

/** With `precision` numbers, or as many more as it takes to leave none out. */
function spell(version: Version, precision: number): string {
  const needed = version.numbers.findLastIndex((number) => number !== 0) + 1;
  return version.numbers.slice(0, Math.max(precision, needed, 1)).join(".");
}

/** A ceiling at a major version stays at one. Any other goes only as far as was asked. */
function raisedCeiling({ version }: Term, release: Version, target: VersionTarget): string {
  const isMajor = version.numbers.slice(1).every((number) => number === 0);
  return spell(isMajor ? release.next("major") : (target.end ?? release.next("minor")), version.precision);
}

function movedVersion(term: Term, release: Version, target: VersionTarget): string {
  if (term.operator === "<") return raisedCeiling(term, release, target);
  if (term.operator !== "~>") return `${release}`;
  const { precision } = term.version;
  if (precision > 2) return `${release}`;
  const [major, minor] = target.first.numbers;
  return precision === 1 && minor === 0 ? `${major}` : `${major}.${minor}`;
}

function rewrite(constraints: Constraints, release: Version, change: (written: WrittenTerm) => string): string {
  const parts = writtenTerms(constraints).flatMap((written) => {
    if (meetsTerm(release, written.term)) return [written.lead + written.version + written.trail];
    return written.term.operator === "!=" ? [] : [change(written) + written.trail];
  });
  return parts.join(",").trim() || ">= 0";
}

/**
 * A provider constraint, in its own style, moved up to a target. `release` is the one of the target's releases that it
 * must admit, and is no older than the constraint's floor. Terms that admit it stay as they are written.
 */
export function movedConstraint(constraints: Constraints, release: Version, target: VersionTarget): string {
  // Only an exact term selects a prerelease.
  if (release.prerelease) return `${release}`;
  return rewrite(constraints, release, ({ term, lead }) => lead + movedVersion(term, release, target));
}

/** Like `movedConstraint`, but it still admits every release that it did. */
export function widenedConstraint(constraints: Constraints, release: Version, target: VersionTarget): string {
  return rewrite(constraints, release, ({ term, lead, version }) => {
    const indent = lead.slice(0, lead.length - lead.trimStart().length);
    const space = term.operator === "=" || lead.endsWith(" ") ? " " : "";
    if (term.operator === "<") return lead + raisedCeiling(term, release, target);
    const ceiling = `<${space}${spell(release.next("major"), term.version.precision)}`;
    return indent + (term.operator === "<=" ? ceiling : `>=${space}${version}, ${ceiling}`);
  });
}

/**
 * A module's `version`, changed so that `init` takes a newer release. It becomes exact, since a new range would admit
 * releases that nobody has looked at.
 */
export function pinnedConstraint(constraints: Constraints | undefined, release: string): string {
  const [only, ...others] = constraints ? writtenTerms(constraints) : [];
  if (only?.term.operator !== "=" || others.length > 0) return release;
  return only.lead + (only.version.startsWith("v") ? "v" : "") + release.replace(/^v/, "");
}

/** A module's `version` that admits `release` already, with its floor raised to that. */
export function raisedConstraint(constraints: Constraints, release: Version): string {
  const terms = writtenTerms(constraints);
  const floor = terms.find(({ term }) => term.operator === "~>" || term.operator.startsWith(">"));
  const written = terms.map(({ lead, version, trail }) => lead + version + trail);
  const needed = spell(release, floor?.term.version.precision ?? 3);
  // One more number after "~>" would lower the ceiling too.
  const isInPlace =
    floor?.term.operator === ">=" ||
    (floor?.term.operator === "~>" && needed.split(".").length === floor.term.version.precision);
  if (!floor || !isInPlace) return `${constraints.text}, >= ${release}`;
  return written.with(terms.indexOf(floor), floor.lead + needed + floor.trail).join(",");
}
