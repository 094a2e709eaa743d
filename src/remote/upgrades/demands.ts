import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Config } from "../../config/config.js";
import { coreRequirement, type Origin, providerRequirements } from "../../requirements/requirements.js";
import { Constraints } from "../../versions/constraints.js";
import type { Term } from "../../versions/term.js";
import type { Version } from "../../versions/version.js";
import { VersionSet } from "../../versions/version-set.js";
import { outermostRemote } from "./trees.js";

/** One constraint of a tree. */
export interface Demand extends Origin {
  /** A provider's FQN, or `required_version`. */
  readonly subject: string;
  /** The user's own call of the remote module that it lies in, if it lies in one. */
  readonly through: ModuleCall | undefined;
}

export function demandsOf(root: Config): Demand[] {
  const requirements = [...providerRequirements(root), ["required_version", coreRequirement(root)] as const];
  return requirements.flatMap(([subject, { origins }]) =>
    origins.map((origin) => ({ ...origin, subject, through: outermostRemote(origin.config)?.call })),
  );
}

function isUnmeetable(demands: readonly Demand[], subject: string): boolean {
  const constraints = demands.filter((demand) => demand.subject === subject).map((demand) => demand.constraints);
  return constraints.length > 0 && new VersionSet(Constraints.merge(constraints)).isEmpty;
}

/** A subject, other than `except`, of which no version is left once `added` joins `rest`, though one was before. */
export function findClash(added: readonly Demand[], rest: readonly Demand[], except: string): string | undefined {
  const all = [...rest, ...added];
  return [...new Set(added.map(({ subject }) => subject))].find(
    (subject) => subject !== except && isUnmeetable(all, subject) && !isUnmeetable(rest, subject),
  );
}

function movedTerm({ operator, version }: Term, wanted: Version): string[] {
  if (operator === "!=") return [];
  if (operator === "=") return [`${wanted}`];
  if (operator === "~>") return [`~> ${wanted.numbers.slice(0, Math.max(2, version.precision)).join(".")}`];
  return [operator.startsWith(">") ? `>= ${wanted}` : `< ${wanted.next("major")}`];
}

/** A constraint in the same style that admits `wanted`. Terms that already do stay as they are written. */
export function admitting(constraints: Constraints, wanted: Version): string {
  const written = constraints.text.split(",");
  const terms = constraints.terms.flatMap((term, index) =>
    (Constraints.parse(term.text, "provider") as Constraints).keeps(wanted)
      ? [written[index]?.trim() ?? term.text]
      : movedTerm(term, wanted),
  );
  // Only an exact term selects a prerelease.
  return wanted.prerelease || terms.length === 0 ? `${wanted}` : terms.join(", ");
}
