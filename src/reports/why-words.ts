import type { Explanation } from "../requirements/explain.js";
import type { Constraints } from "../versions/constraints.js";
import { VersionTarget } from "../versions/target.js";
import type { WhyQuestion } from "../workspace/why.js";
import { printable } from "./terminal.js";

/** What was asked about, if any version was. */
export type Target = VersionTarget | undefined;

export const PRERELEASE_NOTE = "only an exact constraint selects it";

export function targetOf({ provider, version }: WhyQuestion): Target {
  const target = version && VersionTarget.parse(version, provider === undefined ? "core" : "provider");
  return target instanceof VersionTarget ? target : undefined;
}

export function subjectText({ provider }: Explanation): string {
  return printable(provider?.toString() ?? "required_version");
}

export function constraintText({ text }: Constraints): string {
  return printable(text.trim()) || "any version";
}
