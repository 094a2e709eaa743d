import type { Origin, VersionRequirement } from "../requirements/requirements.js";
import { displayPath } from "../util/paths.js";
import { someOf } from "../util/some-of.js";
import { quote } from "../util/wording.js";
import { minimalConflict } from "../versions/conflict.js";
import type { RuleReport } from "./rule.js";

export function describeOrigin({ constraints, range }: Pick<Origin, "constraints" | "range">): string {
  return `${quote(constraints.text)} (${displayPath(range.source.filename)})`;
}

/** If no version fits, reports a minimal set of constraints that clash: one as the range, the others as related. */
export function reportConflict(
  { origins }: VersionRequirement,
  subject: string,
  why: string,
  report: RuleReport,
): void {
  const culprits = minimalConflict(origins, (origin) => origin.constraints);
  const [first, ...others] = culprits ?? [];
  if (!culprits || !first) return;
  const advice = others.length > 0 ? `Loosen one of them; "tftree why ${why}" shows who calls them.` : "Loosen it.";
  report(
    first.range,
    `No version of ${subject} meets ${others.length > 0 ? "all of " : ""}${someOf(culprits, describeOrigin)}. ${advice}`,
    others.map(({ constraints, range }) => ({ message: `It clashes with ${quote(constraints.text)} here`, range })),
  );
}
