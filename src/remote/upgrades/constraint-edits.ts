import { dirname } from "node:path";
import { type Edit, replaceText } from "../../hcl/edits/edit.js";
import { stringLiteral } from "../../hcl/edits/new-text.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { addToGroup } from "../../util/groups.js";
import { movedConstraint, widenedConstraint } from "../../versions/rewrite.js";
import type { VersionTarget } from "../../versions/target.js";
import type { Version } from "../../versions/version.js";
import { placeOf } from "./calls.js";
import type { Demand } from "./demands.js";

/** A constraint that one root needs changed. */
export interface Outdated {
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
function newText(group: readonly Outdated[], target: VersionTarget, readersOf: (edit: Edit) => Iterable<Root>): string {
  const { demand, release } = group[0] as Outdated;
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
  outdated: readonly Outdated[],
  target: VersionTarget,
  readersOf: (edit: Edit) => Iterable<Root>,
): Map<Outdated, Edit> {
  const byPlace = new Map<string, Outdated[]>();
  for (const one of outdated) {
    const { range, constraints } = one.demand;
    addToGroup(byPlace, `${placeOf(range, one.root.files)} ${constraints.text}`, one);
  }
  const edits = new Map<Outdated, Edit>();
  for (const group of byPlace.values()) {
    const text = stringLiteral(newText(group, target, readersOf));
    for (const one of group) edits.set(one, replaceText(one.demand.range, text));
  }
  return edits;
}
