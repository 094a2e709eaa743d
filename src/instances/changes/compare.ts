import { type AddressStep, callNameOf, stepsOfTarget, type Target } from "../../addresses/target.js";
import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import { Chain, NamedValues } from "../../config/scope/named-values.js";
import { hasErrors } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import { hasFeature, hasReached } from "../../engines/releases.js";
import { expandImport } from "../imports.js";
import type { Instances } from "../instances.js";
import { reasonFor, stepsOf } from "../listing.js";
import type { ModuleInstance } from "../module-instance.js";
import {
  AddressTree,
  ANY_KEY,
  applyMoves,
  blockAt,
  endPattern,
  formatPattern,
  instancesPattern,
  keyTypeOf,
  type MoveStatement,
  moveStatements,
  type Pattern,
} from "../moves.js";
import { preventsDestroy, type ResourceInstance } from "../resource-instance.js";
import { changedArguments, keepingIgnored } from "./arguments.js";
import { Inventory, type StateEntry } from "./inventory.js";
import { findRenames, type Rename } from "./renames.js";

/** What a change does to one instance of a managed resource. */
export interface ResourceChange {
  /** After all moves. */
  readonly address: string;
  readonly action: "create" | "update" | "delete" | "move" | "import" | "forget";
  /** Where the instance was, if it has moved. One that is deleted may have moved first. */
  readonly previousAddress: string | undefined;
  /** For an update or a move, the names of the arguments and nested blocks that differ. */
  readonly arguments: readonly string[];
  /** Set for a deletion whose block still has `prevent_destroy`, so that the plan fails. */
  readonly preventDestroy: boolean;
  /** The instance on each side, for its values. */
  readonly before: ResourceInstance | undefined;
  readonly after: ResourceInstance | undefined;
  /** Its block: in the earlier text, if only that has the instance. */
  readonly range: Range;
}

/** A part of the tree that the change may do something to, but whose instances cannot be listed. */
export interface UnlistedChange {
  readonly address: string;
  /** What has happened to its block. */
  readonly status: "added" | "removed" | "changed";
  readonly reason: string;
  /** Stands for all that it may hold. */
  readonly instance: ResourceInstance | ModuleInstance;
  /** For a block that is removed, the added one that it probably is. */
  readonly renamedTo?: string | undefined;
  readonly range: Range;
}

/** The moves that an engine makes unasked when `count` is added or dropped, unless a `moved` block names that block. */
function impliedMoves(state: readonly StateEntry[], root: Config, written: readonly MoveStatement[]): MoveStatement[] {
  const named = new AddressTree<true>();
  for (const statement of written) {
    for (const end of ["from", "to"] as const) {
      const pattern = endPattern(statement, end);
      const last = pattern.at(-1);
      const isResource = last && callNameOf(last) === undefined;
      named.at(isResource ? [...pattern.slice(0, -1), { ...last, key: ANY_KEY }] : pattern).items.push(true);
    }
  }
  const movesModules = hasReached(root.engineVersion, ENGINES[root.module.engine].impliesModuleMovesSince);
  const implied = new Map<string, MoveStatement>();
  for (const { written: steps } of state) {
    for (const [index, { name, key }] of steps.entries()) {
      const isPossible = callNameOf({ name }) === undefined || movesModules;
      if (!isPossible || (key !== undefined && key !== 0)) continue;
      // Only a last key can be any.
      const from = steps.slice(0, index + 1) as AddressStep[];
      const block = blockAt(root, from);
      if (typeof block !== "object" || keyTypeOf(block) !== (key === 0 ? "undefined" : "number")) continue;
      if (named.matching(from).some(({ items }) => items.length > 0)) continue;
      const to = [...from.slice(0, -1), { name, key: key === 0 ? undefined : 0 }];
      implied.set(formatPattern(from), { holder: root, from, to, isWhole: false, range: block.range });
    }
  }
  return [...implied.values()];
}

/** Where each entry ends up. */
function movedBy(
  statements: readonly MoveStatement[],
  entries: readonly StateEntry[],
): Iterable<[Pattern, StateEntry]> {
  const tree = new AddressTree<StateEntry>();
  for (const entry of entries) tree.at(entry.steps).items.push(entry);
  applyMoves(statements, tree);
  return tree.entries();
}

/** Whether an error may hide any block. A file that a wrapper generates does not hide those of the other files. */
function isBroken({ complete, diagnostics }: Module): boolean {
  return !complete && hasErrors(diagnostics);
}

/** The addresses below which a side may have instances that it cannot list. */
function blindSpots(side: Inventory): AddressTree<true> {
  const spots = new AddressTree<true>();
  for (const { listed, steps } of side.entries) if (!listed) spots.at(steps).items.push(true);
  for (const module of side.moduleInstances())
    if (isBroken(module.config.module)) spots.at(stepsOf(module)).items.push(true);
  return spots;
}

/** True where an instance is imported, and false for a block of which some instances may be. */
function importTargets(side: Inventory): AddressTree<boolean> {
  const targets = new AddressTree<boolean>();
  for (const module of side.moduleInstances()) {
    const { config, planScope } = module;
    if (config.parent && !hasFeature(ENGINES[config.module.engine], "import-in-child", config.engineVersion)) continue;
    for (const block of config.module.imports) {
      for (const { to } of expandImport(block, planScope) ?? [{ to: undefined }]) {
        const steps = to ?? withAnyKeys(block.to);
        targets.at([...stepsOf(module), ...steps]).items.push(to !== undefined);
      }
    }
  }
  return targets;
}

function withAnyKeys(target: Target): Pattern {
  return stepsOfTarget(target).map(({ name }) => ({ name, key: ANY_KEY }));
}

/** Compares the instances of one root before and after a change, as a plan would if the earlier side were applied. */
export class Comparison {
  readonly before: Inventory;
  readonly after: Inventory;
  readonly changes: ResourceChange[] = [];
  readonly unlisted: UnlistedChange[] = [];
  /** The entries that only one side has, where the other would list them. */
  readonly gone: StateEntry[] = [];
  readonly added: StateEntry[] = [];
  readonly renames: readonly Rename[];
  /** By its written address, where each entry of the earlier side is after all moves. */
  readonly addresses: ReadonlyMap<string, string>;
  private readonly kept: [former: StateEntry, present: StateEntry][] = [];
  private readonly root: Config | undefined;

  constructor(before: Instances | undefined, after: Instances | undefined) {
    this.before = new Inventory(before);
    this.root = after?.root.config;
    const written = this.root ? moveStatements(this.root) : [];
    const statements = this.root ? [...written, ...impliedMoves(this.before.entries, this.root, written)] : [];
    const formerSpots = blindSpots(this.before);
    for (const [steps, entry] of movedBy(statements, this.before.entries)) entry.moveTo(steps);

    this.addresses = this.before.movedAddresses();
    const state = new Map(this.before.entries.map((entry) => [entry.id, entry]));
    this.after = new Inventory(after && keepingIgnored(after, new Map(state)), this.before);
    const unmatched: StateEntry[] = [];
    for (const entry of this.after.entries) {
      const former = state.get(entry.id);
      state.delete(entry.id);
      if (former) this.kept.push([former, entry]);
      else unmatched.push(entry);
    }
    this.addGone(state.values());
    this.addNew(unmatched, written, formerSpots);
    this.addUnread();
    this.renames = findRenames(this);
  }

  /** Completes `changes` and `unlisted` with what both sides have. That works out every value, which renames do not need. */
  compareKept(): void {
    const pairs = new Map(this.kept.map((pair) => [pair[1].address, pair]));
    const verdicts = new NamedValues<string[]>(new Chain());
    const changedIn = ([former, present]: readonly [StateEntry, StateEntry]): string[] =>
      verdicts.get(
        present.id,
        () => changedArguments(former, present, ofBefore, ofAfter),
        () => [],
      );
    const ofBefore = this.before.fingerprints((address) => this.addresses.get(address));
    // Of terraform_data alone it is known which attributes an update renews: `input` its output, and a trigger all.
    const ofAfter = this.after.fingerprints((address, attribute) => {
      const pair = pairs.get(address);
      if (!pair?.[1].steps.at(-1)?.name.startsWith("terraform_data.")) return undefined;
      return changedIn(pair).some((name) => name !== "input" || attribute !== "id") ? `new ${address}` : undefined;
    });
    for (const [former, present] of this.kept) {
      const changed = changedIn([former, present]);
      const hasMoved = former.writtenAddress !== present.address;
      if (!present.listed) {
        const hidesMoves = hasMoved && present.steps.at(-1)?.key === ANY_KEY;
        if (changed.length > 0 || hidesMoves || present.isUnreadable) this.addUnlisted(present, "changed");
      } else if (hasMoved) this.add("move", former, present, changed);
      else if (changed.length > 0) this.add("update", former, present, changed);
    }
  }

  private add(
    action: ResourceChange["action"],
    former?: StateEntry,
    present?: StateEntry,
    changed: string[] = [],
  ): void {
    const { address, range } = (present ?? former) as StateEntry;
    const block = former && action === "delete" && this.root ? blockAt(this.root, former.steps) : undefined;
    const module = former && block && this.after.instances?.module(formatPattern(former.steps.slice(0, -1)));
    this.changes.push({
      address,
      action,
      previousAddress: former && former.writtenAddress !== address ? former.writtenAddress : undefined,
      arguments: changed,
      preventDestroy: typeof block === "object" && "mode" in block && preventsDestroy(block, module || undefined),
      before: former?.listed,
      after: present?.listed,
      range: typeof block === "object" ? block.range : range,
    });
  }

  private addUnlisted(
    { address, instance, range }: StateEntry,
    status: UnlistedChange["status"],
    reason?: string,
  ): void {
    this.unlisted.push({ address, status, reason: reason ?? reasonFor(instance), instance, range });
  }

  private addGone(entries: Iterable<StateEntry>): void {
    const spots = blindSpots(this.after);
    const removals = new AddressTree<boolean>();
    for (const holder of this.root ?? []) {
      for (const { from, destroy = !ENGINES[holder.module.engine].strictRemoved } of holder.module.removed) {
        removals.at([...instancesPattern(holder), ...withAnyKeys(from)]).items.push(destroy);
      }
    }
    for (const entry of entries) {
      const block = this.root && blockAt(this.root, entry.steps);
      const isUnsure = spots.around(entry.steps).length > 0;
      const destroy = removals.around(entry.steps).at(-1);
      const isKept =
        destroy === false || (typeof block === "object" && "mode" in block && block.lifecycle?.destroy === false);
      if (!entry.listed)
        this.addUnlisted(entry, isUnsure || (block && entry.steps.at(-1)?.key === ANY_KEY) ? "changed" : "removed");
      else if (!isUnsure) this.add(isKept ? "forget" : "delete", entry);
      else if (entry.address !== entry.writtenAddress)
        this.addUnlisted(entry, "changed", "it is moved to where instances cannot be listed");
      // Whoever writes a removed block means it.
      if (!isUnsure && destroy === undefined) this.gone.push(entry);
    }
  }

  private addNew(entries: readonly StateEntry[], moves: readonly MoveStatement[], spots: AddressTree<true>): void {
    const imports = importTargets(this.after);
    const formerRoot = this.before.instances?.root.config;
    // An instance may come from where the earlier side could not be listed. Following the moves backwards tells.
    const backwards = moves.map((move) => ({ ...move, from: move.to, to: move.from }));
    for (const [origin, entry] of movedBy(backwards, entries)) {
      const [isCertainImport] = imports.around(entry.steps);
      const mayBeOld = spots.around(entry.steps).length > 0;
      const mayHaveMoved = !mayBeOld && spots.around(origin).length > 0;
      if (!entry.listed) {
        const isOld = mayBeOld || mayHaveMoved || (formerRoot && blockAt(formerRoot, entry.steps));
        this.addUnlisted(entry, isOld ? "changed" : "added");
      } else if (mayHaveMoved) this.addUnlisted(entry, "changed", "it is moved from where instances cannot be listed");
      else if (isCertainImport === false) this.addUnlisted(entry, "added", "it may be imported");
      else if (!mayBeOld) this.add(isCertainImport ? "import" : "create", undefined, entry);
      if (!mayBeOld && !mayHaveMoved && isCertainImport === undefined) this.added.push(entry);
    }
  }

  private addUnread(): void {
    for (const instance of [this.before, this.after].flatMap((side) => side.moduleInstances())) {
      const { config, address } = instance;
      const range = config.callRange ?? config.module.files[0]?.body;
      if (!isBroken(config.module) || !range) continue;
      this.unlisted.push({
        address,
        status: "changed",
        reason: "a file of the module cannot be read",
        instance,
        range,
      });
    }
  }
}
