import type { ConstraintLine } from "../requirements/explain.js";
import { outermostRemote } from "../requirements/remote-calls.js";
import type { Origin, VersionRequirement } from "../requirements/requirements.js";
import { displayPath } from "../util/paths.js";
import { someOf } from "../util/some-of.js";
import { quote } from "../util/wording.js";
import { minimalConflict } from "../versions/conflict.js";
import type { RuleReport } from "./rule.js";

type WrittenOrigin = Pick<ConstraintLine, "constraints" | "range" | "editableCalls">;

/** A constraint and its file or, if it came in a download, the call that the user can edit. */
export function describeOrigin({ constraints, range, editableCalls: [call] }: WrittenOrigin): string {
  const file = displayPath((call ?? range).source.filename);
  return `${quote(constraints.text)} (${call ? `in a remote module that ${file} calls` : file})`;
}

function withEditableCall({ constraints, range, config }: Origin): WrittenOrigin {
  const call = outermostRemote(config)?.call;
  return { constraints, range, editableCalls: call ? [call.range] : [] };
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
    `No version of ${subject} meets ${others.length > 0 ? "all of " : ""}${someOf(culprits.map(withEditableCall), describeOrigin)}. ${advice}`,
    others.map(({ constraints, range }) => ({ message: `It clashes with ${quote(constraints.text)} here`, range })),
  );
}
