import { dirname } from "node:path";
import type { Range } from "../../diagnostics/source.js";
import { type Edit, replaceText } from "../../hcl/edits/edit.js";
import { stringLiteral } from "../../hcl/edits/new-text.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { coreRequirement, providerRequirements } from "../../requirements/requirements.js";
import { groupBy } from "../../util/collections.js";
import { Constraints } from "../../versions/constraints.js";
import { movedConstraint, widenedConstraint } from "../../versions/rewrite.js";
import type { VersionTarget } from "../../versions/target.js";
import type { Version } from "../../versions/version.js";
import { VersionSet } from "../../versions/version-set.js";
import { placeOf, type RemoteCall, RemoteCalls } from "./calls.js";

/** One constraint of a tree. */
export interface Demand {
  /** A provider's FQN, or `required_version`. */
  readonly subject: string;
  readonly constraints: Constraints;
  readonly range: Range;
  /** The address of the module that it is written in. */
  readonly module: string;
  /** The user's own call of the remote module that it lies in, if it lies in one. */
  readonly through: RemoteCall | undefined;
}

/** What a tree is to admit: any one of some releases of a provider. */
export interface Goal {
  readonly subject: string;
  readonly target: VersionTarget;
  /** Newest first. */
  readonly releases: readonly Version[];
}

export function demandsOf(root: LoadedRoot, calls = new RemoteCalls(root)): Demand[] {
  const requirements = [
    ...providerRequirements(root.config),
    ["required_version", coreRequirement(root.config)] as const,
  ];
  return requirements.flatMap(([subject, { origins }]) =>
    origins
      .filter(({ constraints }) => !constraints.isEmpty)
      .map(({ constraints, range, module, config }) => ({
        subject,
        constraints,
        range,
        module,
        through: calls.through(config, range.source),
      })),
  );
}

/** The releases of a goal that some demands leave. */
export function releasesLeft(demands: readonly Demand[], { subject, releases }: Goal): Version[] {
  const relevant = demands.filter((demand) => demand.subject === subject);
  return releases.filter((release) => relevant.every(({ constraints }) => constraints.keeps(release)));
}

export function blocks(demand: Demand, goal: Goal): boolean {
  return demand.subject === goal.subject && !goal.releases.some((release) => demand.constraints.keeps(release));
}

function isUnmeetable(demands: readonly Demand[], subject: string): boolean {
  const constraints = demands.filter((demand) => demand.subject === subject).map((demand) => demand.constraints);
  return constraints.length > 0 && new VersionSet(Constraints.merge(constraints)).isEmpty;
}

/** A subject of which no version is left once `added` joins `rest`. The user's own demands on the goal can still be changed. */
export function findClash(added: readonly Demand[], rest: readonly Demand[], goal: Goal): string | undefined {
  const all = [...rest, ...added];
  if (
    releasesLeft(
      all.filter(({ through }) => through),
      goal,
    ).length === 0
  )
    return goal.subject;
  return [...new Set(added.map(({ subject }) => subject))].find(
    (subject) => subject !== goal.subject && isUnmeetable(all, subject) && !isUnmeetable(rest, subject),
  );
}

/** A constraint that one root needs changed. */
export interface OutdatedConstraint {
  readonly demand: Demand;
  readonly root: LoadedRoot;
  readonly release: Version;
}

/** Whether a constraint is a root's own, and not that of a module which other callers may have. */
export function isRootsOwn({ module, range: { source } }: Demand, { directory, role }: LoadedRoot): boolean {
  return (
    module === "" && role.kind !== "library" && (source.pieces !== undefined || dirname(source.filename) === directory)
  );
}

/** The new text of one constraint. A root's own is moved, as `~> 5.0` to `~> 6.0`. One that others read is widened. */
function newText(
  group: readonly OutdatedConstraint[],
  target: VersionTarget,
  readersOf: (edit: Edit) => Iterable<Root>,
): string {
  const { demand, release } = group[0] as OutdatedConstraint;
  const [moved = "", ...others] = new Set(
    group.map((one) => movedConstraint(one.demand.constraints, one.release, target)),
  );
  const movers = new Set(group.map(({ root }) => root.directory));
  const isOwn = others.length === 0 && group.every((one) => isRootsOwn(one.demand, one.root));
  if (
    isOwn &&
    [...readersOf(replaceText(demand.range, stringLiteral(moved)))].every(({ directory }) => movers.has(directory))
  )
    return moved;
  return widenedConstraint(demand.constraints, release, target);
}

/** The edit for each constraint. All roots that share one get the same new text. */
export function constraintEdits(
  outdated: readonly OutdatedConstraint[],
  target: VersionTarget,
  readersOf: (edit: Edit) => Iterable<Root>,
): Map<OutdatedConstraint, Edit> {
  const byPlace = groupBy(
    outdated,
    ({ demand, root }) => `${placeOf(demand.range, root.files)} ${demand.constraints.text}`,
  );
  const edits = new Map<OutdatedConstraint, Edit>();
  for (const group of byPlace.values()) {
    const text = stringLiteral(newText(group, target, readersOf));
    for (const one of group) edits.set(one, replaceText(one.demand.range, text));
  }
  return edits;
}
