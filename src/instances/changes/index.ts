// What a change does to the instances of a root, with the earlier side taken for the state. `inventory` lists each side,
// `compare` follows the moves and sorts the instances into actions, and `arguments` says which values differ. `renames`
// then pairs deletions with creations, and `moved-blocks` turns those pairs into the blocks that were forgotten.
import { sortedBy } from "../../util/collections.js";
import type { Instances } from "../instances.js";
import { type ListingFilter, passes, refusal } from "../listing.js";
import type { ModuleInstance } from "../module-instance.js";
import type { ResourceInstance } from "../resource-instance.js";
import { Comparison, type ResourceChange, type UnlistedChange } from "./compare.js";

export type { ResourceChange, UnlistedChange } from "./compare.js";

/** A deleted instance, and the created one that it probably is. */
export interface SuggestedMove {
  readonly from: string;
  readonly to: string;
}

/** What a change does to one deployment. */
export interface InstanceChanges {
  /** Deletions first, then by action and address. */
  readonly changes: readonly ResourceChange[];
  readonly suggestedMoves: readonly SuggestedMove[];
  /** If there is any, `changes` is not the whole answer. */
  readonly unexpanded: readonly UnlistedChange[];
}

export const ACTIONS = ["delete", "forget", "update", "move", "import", "create"] as const;

const EVERYTHING: ListingFilter = { hasType: () => true, addresses: [] };

/** Compares two sets of instances. Leave one out for a root that only the other side has. */
export function compareInstances(before: Instances | undefined, after: Instances | undefined): InstanceChanges {
  return changesAmong(before, after, EVERYTHING);
}

export function changesAmong(
  before: Instances | undefined,
  after: Instances | undefined,
  filter = EVERYTHING,
): InstanceChanges {
  const large = [after, before].find((side) => side?.isTooLarge());
  if (large) {
    const unexpanded = refusal(large).unexpanded.map((part) => ({
      ...part,
      status: "changed" as const,
      instance: large.root,
    }));
    return { changes: [], suggestedMoves: [], unexpanded };
  }
  const comparison = new Comparison(before, after);
  comparison.compareKept();
  const isWanted = (...instances: (ResourceInstance | ModuleInstance | undefined)[]): boolean =>
    instances.some((instance) => instance && passes(instance, filter));
  const changes = comparison.changes.filter((change) => isWanted(change.before, change.after));
  const moves = comparison.renames
    .filter(({ from, to }) => isWanted(from.listed, to.listed))
    .map(({ from, to }) => ({ from: from.address, to: to.address }));
  const renamed = new Map(comparison.renames.map(({ from, to }) => [from.address, to.address]));
  const parts = comparison.unlisted
    .filter(({ instance }) => isWanted(instance))
    .map((part) => [part.address, { ...part, renamedTo: renamed.get(part.address) }] as const);
  return {
    changes: sortedBy(changes, ({ action, address }) => ACTIONS.indexOf(action) + inNumberOrder(address)),
    suggestedMoves: sortedBy(moves, ({ from }) => inNumberOrder(from)),
    // Both sides may name the same block.
    unexpanded: sortedBy(new Map(parts).values(), ({ address }) => inNumberOrder(address)),
  };
}

/** So that `[9]` comes before `[10]`. */
function inNumberOrder(address: string): string {
  return address.replace(/(?<=\[)\d+(?=\])/g, (index) => index.padStart(8, "0"));
}
