// What `moved` blocks mean: the order in which the engines follow them, and where they take each instance of a state.

import { type AddressStep, callNameOf, formatSteps, type InstanceKey, stepsOfTarget } from "../addresses/target.js";
import type { ModuleCall } from "../config/blocks/module-call.js";
import type { Resource } from "../config/blocks/resource.js";
import type { Config } from "../config/config.js";
import { positionOf } from "../config/scope/plan/expansion.js";
import type { PlanScope } from "../config/scope/plan/plan-scope.js";
import type { Range } from "../diagnostics/source.js";
import { strongComponents } from "../util/graphs.js";

/** A `moved` block at one place in a tree, or a move that the engine makes unasked. */
export interface MoveStatement {
  /** The module that holds it. It applies in each instance of that module, and both ends start there. */
  readonly holder: Config;
  readonly from: readonly AddressStep[];
  readonly to: readonly AddressStep[];
  /** True if neither end has a last key. It then moves all instances of a block, and each keeps its key. */
  readonly isWhole: boolean;
  readonly range: Range;
}

export const ANY_KEY = Symbol("any key");
type KeyPattern = InstanceKey | undefined | typeof ANY_KEY;
/** An address in which a step may stand for all instances of its block. */
export type Pattern = readonly { readonly name: string; readonly key: KeyPattern }[];

export function formatPattern(pattern: Pattern): string {
  return formatSteps(pattern.map(({ name, key }) => ({ name, key: key === ANY_KEY ? undefined : key })));
}

/** Items by address, as a tree of steps. So a move finds and takes a whole module at once, however many there are. */
export class AddressTree<Item> {
  readonly items: Item[] = [];
  private children: Map<string, Map<KeyPattern, AddressTree<Item>>> | undefined;

  /** The instances of one call or resource, by key. */
  instances(name: string): Map<KeyPattern, AddressTree<Item>> {
    this.children ??= new Map();
    const found = this.children.get(name) ?? new Map();
    this.children.set(name, found);
    return found;
  }

  /** The node at an address, which it makes if need be. */
  at(steps: Pattern): AddressTree<Item> {
    return steps.reduce<AddressTree<Item>>((node, { name, key }) => {
      const child = node.instances(name).get(key) ?? new AddressTree();
      node.instances(name).set(key, child);
      return child;
    }, this);
  }

  /** The nodes that a pattern fits. A key that stands for any may be in the pattern or in the tree. */
  matching(pattern: Pattern): AddressTree<Item>[] {
    return pattern.reduce<AddressTree<Item>[]>(
      (nodes, { name, key }) =>
        nodes.flatMap(({ children }) => {
          const instances = children?.get(name);
          if (!instances) return [];
          if (key === ANY_KEY) return [...instances.values()];
          return [instances.get(key) ?? [], instances.get(ANY_KEY) ?? []].flat();
        }),
      [this],
    );
  }

  /** The items at an address, and at those of the modules around it. */
  around(pattern: Pattern): Item[] {
    const prefixes = [[], ...pattern.map((_, index) => pattern.slice(0, index + 1))];
    return prefixes.flatMap((prefix) => this.matching(prefix).flatMap(({ items }) => items));
  }

  /** The calls and resources directly below it. */
  blocks(): Iterable<[name: string, instances: Map<KeyPattern, AddressTree<Item>>]> {
    return this.children ?? [];
  }

  /** Each item at or below it, with its address. */
  *entries(above: Pattern = []): Generator<[Pattern, Item]> {
    for (const item of this.items) yield [above, item];
    for (const [name, instances] of this.blocks()) {
      for (const [key, child] of instances) yield* child.entries([...above, { name, key }]);
    }
  }
}

export function moveStatements(root: Config): MoveStatement[] {
  return [...root].flatMap((holder) =>
    holder.module.moved
      .filter(({ from, to }) => !from.resource === !to.resource)
      .map((block) => {
        const [from, to] = [stepsOfTarget(block.from), stepsOfTarget(block.to)];
        const isWhole = from.at(-1)?.key === undefined && to.at(-1)?.key === undefined;
        return { holder, from, to, isWhole, range: block.range };
      }),
  );
}

/** Every instance of a node of the tree. */
export function instancesPattern(node: Config): Pattern {
  return node.path.map((name) => ({ name: `module.${name}`, key: ANY_KEY }));
}

/** All that one end of a statement stands for, from the root. */
export function endPattern(statement: MoveStatement, end: "from" | "to"): Pattern {
  const steps = statement[end];
  const own = steps.map((step) => (statement.isWhole && step === steps.at(-1) ? { ...step, key: ANY_KEY } : step));
  return [...instancesPattern(statement.holder), ...(own as Pattern)];
}

function movesModule({ from }: MoveStatement): boolean {
  return from.every((step) => callNameOf(step) !== undefined);
}

/** Whether it only gives a module another key, as from `module.a` to `module.a[0]`. */
function changesOnlyKeys(statement: MoveStatement): boolean {
  const { from, to } = statement;
  return movesModule(statement) && from.length === to.length && from.every(({ name }, at) => name === to[at]?.name);
}

/**
 * The statements in the order in which they apply. A group of more than one is a cycle.
 * A statement waits for one that brings something to its `from`, or to a module around one of its ends. One that moves
 * a module waits for all that move something into, out of or within that module's old address.
 */
export function orderMoves(statements: readonly MoveStatement[]): MoveStatement[][] {
  const ends = statements.flatMap((statement) =>
    (["from", "to"] as const).map((end) => ({ statement, end, pattern: endPattern(statement, end) })),
  );
  const tree = new AddressTree<(typeof ends)[number]>();
  for (const end of ends) tree.at(end.pattern).items.push(end);

  const awaited = new Map(statements.map((statement) => [statement, new Set<MoveStatement>()]));
  const nest = (later: MoveStatement, earlier: MoveStatement): void => {
    // A move within the called module holds for all its keys, so it is the one that waits.
    const isAbove = later.holder.path.length < earlier.holder.path.length;
    if (!(isAbove && changesOnlyKeys(later))) awaited.get(later)?.add(earlier);
  };
  for (const { statement, end, pattern } of ends) {
    for (const outer of tree.around(pattern)) {
      const other = outer.statement;
      const { length } = outer.pattern;
      if (other === statement) continue;
      const isInside = length < pattern.length || (other.isWhole && !statement.isWhole);
      const isSame = length === pattern.length && (movesModule(other) || other.isWhole === statement.isWhole);
      if (isSame && end === "from" && outer.end === "to") awaited.get(statement)?.add(other);
      else if (isInside && outer.end === "to") nest(statement, other);
      else if (isInside) nest(other, statement);
    }
  }
  return strongComponents(statements, (statement) => awaited.get(statement) ?? []);
}

function isEmpty<Item>(node: AddressTree<Item>): boolean {
  return node.entries().next().done === true;
}

/** Moves all that a node holds. As in the engines, what finds its place taken stays: a module's resources together. */
function transfer<Item>(source: AddressTree<Item>, target: AddressTree<Item>): void {
  if (target.items.length === 0) target.items.push(...source.items.splice(0));
  const isResource = (name: string): boolean => callNameOf({ name }) === undefined;
  const isTaken = [...target.blocks()].some(([name, all]) => isResource(name) && ![...all.values()].every(isEmpty));
  for (const [name, instances] of source.blocks()) {
    if (isTaken && isResource(name)) continue;
    for (const [key, child] of instances) transfer(child, target.at([{ name, key }]));
  }
}

/** Changes `state` as the engine changes its own before it plans. With a cycle, nothing moves. */
export function applyMoves<Item>(statements: readonly MoveStatement[], state: AddressTree<Item>): void {
  const groups = orderMoves(statements);
  if (groups.some((group) => group.length > 1)) return;
  for (const statement of groups.flat()) {
    const { holder, from, to, isWhole } = statement;
    const [last, newLast] = [from.at(-1), to.at(-1)];
    if (!last || !newLast) continue;
    for (const module of state.matching(instancesPattern(holder))) {
      const sources = module.matching(from.slice(0, -1))[0]?.instances(last.name);
      if (!sources?.size) continue;
      const parent = module.at(to.slice(0, -1));
      if (isWhole && !movesModule(statement) && ![...parent.instances(newLast.name).values()].every(isEmpty)) continue;
      for (const key of isWhole ? [...sources.keys()] : [last.key]) {
        const source = sources.get(key);
        if (!source) continue;
        // It is taken out first, since a module may move to an address inside itself.
        sources.delete(key);
        transfer(source, module.at([...to.slice(0, -1), { name: newLast.name, key: isWhole ? key : newLast.key }]));
        if (!isEmpty(source)) transfer(source, module.at([...from.slice(0, -1), { name: last.name, key }]));
      }
    }
  }
}

/** The block at an address, whatever its keys. "unknown" if a module on the way was not read in full. */
export function blockAt(start: Config, steps: Pattern): Resource | ModuleCall | "unknown" | undefined {
  let node: Config | undefined = start;
  let block: Resource | ModuleCall | undefined;
  for (const step of steps) {
    if (node?.status !== "loaded") return "unknown";
    const name = callNameOf(step);
    block = name === undefined ? node.module.resources.get(step.name) : node.module.calls.get(name);
    if (!block) return node.module.complete ? undefined : "unknown";
    node = node.children.get(block.name);
  }
  return block;
}

/** The type that the keys of a block's instances have, as `typeof` names it. */
export function keyTypeOf({ count, forEach }: Resource | ModuleCall): "number" | "string" | "undefined" {
  return count ? "number" : forEach ? "string" : "undefined";
}

/** Whether a plan has the instance at an address. Undefined if that cannot be told. */
export function hasInstance(start: PlanScope, steps: readonly AddressStep[]): boolean | undefined {
  const [step, ...rest] = steps;
  if (!step) return true;
  const block = start.config ? blockAt(start.config, [step]) : "unknown";
  if (block === "unknown") return undefined;
  if (!block || typeof step.key !== keyTypeOf(block)) return false;
  const turns = start.turnsOf(block);
  if (!turns) return undefined;
  const position = positionOf(turns, step.key);
  if (position < 0 || rest.length === 0) return position >= 0;
  const child = "address" in block ? undefined : start.childrenOf(block)?.[position];
  return child && hasInstance(child, rest);
}
