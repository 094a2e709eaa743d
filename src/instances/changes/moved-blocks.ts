// Turns pairs of instances into the fewest `moved` blocks that join them.

import { type AddressStep, callNameOf } from "../../addresses/target.js";
import type { Config } from "../../config/config.js";
import { PlanScope } from "../../config/scope/plan/plan-scope.js";
import type { Range } from "../../diagnostics/source.js";
import { UNKNOWN } from "../../hcl/values/value.js";
import { addToGroup } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import { stepsOf } from "../listing.js";
import type { ModuleInstance } from "../module-instance.js";
import { AddressTree, ANY_KEY, blockAt, hasInstance, type Pattern } from "../moves.js";
import { ResourceInstance } from "../resource-instance.js";
import type { Comparison } from "./compare.js";
import { idOf, type StateEntry } from "./inventory.js";
import { cutsOf, type Rename, rewritten } from "./renames.js";

/** A `moved` block that a change lacks. */
export interface MissingMove {
  /** The module to write it in, where both ends start. */
  readonly holder: Config;
  readonly from: Pattern;
  readonly to: Pattern;
  /** Where its keys come from. */
  readonly scope: PlanScope;
  /** The block that `to` starts with. */
  readonly range: Range;
  /** Whether it may be written without asking. */
  readonly isCertain: boolean;
  /** The comparisons in which it saves something. */
  readonly comparisons: readonly Comparison[];
}

/** Where moves may be written. */
export interface MoveLimits {
  /** False for a module that came in a package. */
  isEditable(node: Config): boolean;
  /** True if the root's folder is also used with other inputs than those compared, as a library module is. */
  readonly isRootShared: boolean;
}

/** Both ends, from the module that holds the block. In a move of a whole block, the last keys are any. */
interface Ends {
  readonly from: Pattern;
  readonly to: Pattern;
}

/** An entry that a block would take, and where to. */
interface Passage {
  readonly entry: StateEntry;
  readonly to: Pattern;
}

/** The earlier side of one comparison, as the blocks so far have left it. */
class MovingState {
  readonly places = new Map<StateEntry, Pattern>();
  readonly renames: ReadonlyMap<StateEntry, Rename>;
  private readonly tree = new AddressTree<StateEntry>();
  private readonly presentIds: ReadonlySet<string>;
  private readonly byFolder = new Map<string, ModuleInstance[]>();

  constructor(readonly comparison: Comparison) {
    for (const entry of comparison.before.entries) this.put(entry, entry.steps);
    this.renames = new Map(comparison.renames.map((rename) => [rename.from, rename]));
    this.presentIds = new Set(comparison.after.entries.map(({ id }) => id));
    for (const module of comparison.after.moduleInstances())
      addToGroup(this.byFolder, module.config.module.directory, module);
  }

  /** What a block in a folder would do in each instance of that folder. Nothing if it does any harm. */
  tryBlock(folder: string, ends: Ends): Passage[] | undefined {
    const steps: Passage[] = [];
    const isWhole = ends.from.at(-1)?.key === ANY_KEY;
    const isModule = ends.from.every((step) => callNameOf(step) !== undefined);
    for (const module of this.byFolder.get(folder) ?? []) {
      const [from, to] = [
        [...stepsOf(module), ...ends.from],
        [...stepsOf(module), ...ends.to],
      ];
      const exists = hasInstance(module.planScope, (isWhole ? ends.from.slice(0, -1) : ends.from) as AddressStep[]);
      if ((blockAt(module.config, ends.from) && exists !== false) || this.entriesAt(to).length > 0) return undefined;
      for (const entry of this.entriesAt(from)) {
        const place = rewritten(this.places.get(entry) ?? [], from, to);
        const goal = this.renames.get(entry)?.to.steps;
        // Within a module that has moved, another block can take an entry further.
        const length = isModule ? to.length : undefined;
        const isRight = goal
          ? idOf(goal.slice(0, length)) === idOf(place.slice(0, length))
          : !this.presentIds.has(idOf(place));
        if (!isRight) return undefined;
        steps.push({ entry, to: place });
      }
    }
    return steps;
  }

  put(entry: StateEntry, place: Pattern): void {
    const former = this.places.get(entry);
    if (former) this.tree.at(former).items.pop();
    this.tree.at(place).items.push(entry);
    this.places.set(entry, place);
  }

  private entriesAt(pattern: Pattern): StateEntry[] {
    return this.tree.matching(pattern).flatMap((node) => Array.from(node.entries(), ([, entry]) => entry));
  }
}

/** The module instances around an entry, from the root down. */
function modulesAround({ instance }: StateEntry): ModuleInstance[] {
  const modules: ModuleInstance[] = [];
  let module = instance instanceof ResourceInstance ? instance.module : instance.parent;
  for (; module; module = module.parent) modules.unshift(module);
  return modules;
}

const withoutInputs = /* @__PURE__ */ memoize(
  ({ config, planScope }: ModuleInstance) =>
    new PlanScope(planScope.tree, config.module, { argument: () => UNKNOWN }, config),
);

/** Whether an address means the same to every caller of a module. A key that comes from a variable does not. */
function hasOwnKeys(module: ModuleInstance, steps: Pattern): boolean {
  return steps.every(({ key }, index) => {
    if (key === undefined || key === ANY_KEY || key === 0) return true;
    const block = index === 0 ? blockAt(module.config, steps.slice(0, 1)) : undefined;
    return typeof block === "object" && withoutInputs(module).turnsOf(block) !== undefined;
  });
}

/** The innermost module that was around both ends before the change, and in which the move holds for every caller. */
function holderOf(rename: Rename, cut: Ends, limits: MoveLimits): Ends & { holder: Config; holdsForAll: boolean } {
  const former = modulesAround(rename.from);
  const options = modulesAround(rename.to).map((module, depth) => {
    const { config } = module;
    const [from, to] = [cut.from.slice(depth), cut.to.slice(depth)];
    const isAround =
      from.length > 0 && to.length > 0 && idOf(cut.from.slice(0, depth)) === idOf(cut.to.slice(0, depth));
    const earlier = isAround && former.find((one) => one.config.module.directory === config.module.directory);
    const holdsForAll = Boolean(earlier && hasOwnKeys(earlier, from) && hasOwnKeys(module, to));
    return { holder: config, from, to, holdsForAll };
  });
  const inner = options.findLast(({ holder, holdsForAll }) => holdsForAll && limits.isEditable(holder));
  return inner ?? (options[0] as (typeof options)[number]);
}

/** The blocks that could make a rename, from the one that takes most along. */
function cutsToTry(from: Pattern, to: Pattern): Ends[] {
  // With no key at either end, a block moves all instances, and that cut is there too.
  return [...cutsOf(from, to)]
    .filter((cut) => cut.from.at(-1)?.key !== undefined || cut.to.at(-1)?.key !== undefined)
    .reverse();
}

/** The blocks for all deployments of one root. A block is kept only if it is right in each of them. */
export function missingMoves(comparisons: readonly Comparison[], limits: MoveLimits): MissingMove[] {
  if (comparisons.every(({ renames }) => renames.length === 0)) return [];
  const states = comparisons.map((comparison) => new MovingState(comparison));
  const found: MissingMove[] = [];
  const tried = new Set<string>();

  const write = (rename: Rename, cut: Ends, isLast: boolean): boolean => {
    const { holder, from, to, holdsForAll } = holderOf(rename, cut, limits);
    const id = [holder.module.directory, idOf(from), idOf(to)].join("\0");
    if (tried.has(id)) return false;
    tried.add(id);
    const trials = states.map((state) => ({ state, steps: state.tryBlock(holder.module.directory, { from, to }) }));
    const isHarmless = trials.every(({ steps }) => steps);
    // The narrowest block is named even if it cannot be written, as when two deployments need different ones.
    if (!isHarmless && !isLast) return false;
    const saved = trials.map(({ state, steps = [] }) => steps.flatMap(({ entry }) => state.renames.get(entry) ?? []));
    if (isHarmless)
      for (const { state, steps = [] } of trials) for (const step of steps) state.put(step.entry, step.to);
    const block = blockAt(holder, to.slice(0, 1));
    found.push({
      holder,
      from,
      to,
      scope: (modulesAround(rename.to)[0] as ModuleInstance).planScope,
      range: typeof block === "object" ? block.range : rename.to.range,
      isCertain:
        isHarmless && (holdsForAll || !limits.isRootShared) && saved.flat().every(({ isCertain }) => isCertain),
      comparisons: states
        .filter((state, at) => state.renames.has(rename.from) || saved[at]?.length)
        .map((state) => state.comparison),
    });
    return true;
  };

  // The widest moves go first: `a[0]` to `b["x"]` beside `a` to `b` would be a cycle to the engine.
  const pending = states.flatMap((state) =>
    state.comparison.renames.map((rename) => {
      const [{ from } = { from: [] }] = cutsToTry(rename.from.steps, rename.to.steps);
      return { state, rename, rank: from.length * 2 - (from.at(-1)?.key === ANY_KEY ? 1 : 0) };
    }),
  );
  for (const { state, rename } of pending.sort((a, b) => a.rank - b.rank)) {
    const place = state.places.get(rename.from) ?? [];
    if (idOf(place) === rename.to.id) continue;
    const cuts = cutsToTry(place, rename.to.steps);
    cuts.some((cut) => write(rename, cut, cut === cuts.at(-1)));
  }
  return found;
}
