import type { Config, ModuleStatus } from "../../config/config.js";
import { findProviders } from "../../requirements/explain.js";
import { type Origin, type ProviderRequirement, providerRequirements } from "../../requirements/requirements.js";
import { compareText, sortedBy } from "../../util/order.js";
import { conflictingItems } from "../../versions/conflict.js";
import { Constraints } from "../../versions/constraints.js";
import type { RootOrder } from "../../workspace/order/root-order.js";
import { foldFolders } from "./fold.js";
import { callerOf, type Folder, foldersOf, type GraphRoot } from "./folders.js";

/** How much of some trees to draw. */
export interface GraphOptions {
  /** How many calls to follow from a root. What deeper modules need is shown on the last one that is drawn. */
  readonly depth?: number | undefined;
  /** Only these providers, and the modules that need them or lead to one that does. Named as for `why`. */
  readonly providers?: readonly string[] | undefined;
  /** Past this many folders, neighbours are joined into one node. 100 by default. */
  readonly maxNodes?: number | undefined;
  /** With `workspace.order()`, an edge leads from each root to those that it comes after. */
  readonly order?: Pick<RootOrder, "after"> | undefined;
}

/** A folder, or several that were joined. */
export interface ModuleNode {
  readonly id: string;
  /** The folder, or the one that holds them all. A remote module's starts with its masked source. */
  readonly path: string;
  readonly folders: number;
  /** How many more folders it stands for, since they lie past `depth`. */
  readonly hidden: number;
  readonly root: boolean;
  readonly status: ModuleStatus;
}

/** A provider, and what the roots make of it. */
export interface ProviderNode {
  readonly id: string;
  /** The FQN. */
  readonly provider: string;
  /** As people write it: `hashicorp/aws` */
  readonly name: string;
  /** The merged constraints of each root, each text once. */
  readonly constraints: readonly string[];
  /** The roots in which no version fits. */
  readonly conflicts: readonly string[];
}

/** All the calls from one node to another. */
export interface CallEdge {
  readonly from: string;
  readonly to: string;
  readonly names: readonly string[];
}

/** What a node asks of a provider. */
export interface NeedEdge {
  readonly from: string;
  readonly to: string;
  /** In a conflict, only those that take part. A node that stands for several folders may have several. */
  readonly constraints: readonly string[];
  readonly conflict: boolean;
}

/** A root, and one that must be applied before it. */
export interface OrderEdge {
  readonly from: string;
  readonly to: string;
}

/** What to draw: trees, or loaded roots. */
export type GraphInput = Config | GraphRoot | readonly (Config | GraphRoot)[];

/** Modules, calls and providers. */
export interface Graph {
  readonly modules: readonly ModuleNode[];
  readonly providers: readonly ProviderNode[];
  readonly calls: readonly CallEdge[];
  readonly needs: readonly NeedEdge[];
  readonly after: readonly OrderEdge[];
}

interface Tree {
  readonly root: Config;
  readonly requirements: readonly ProviderRequirement[];
  readonly configs: readonly Config[];
}

export const DEFAULT_MAX_NODES = 100;

/** A minimal conflict, and every other constraint that clashes with a part of it. */
function culpritsOf({ origins }: ProviderRequirement): Origin[] {
  return conflictingItems(origins, (origin) => origin.constraints);
}

function selectTree(root: Config, providers: readonly string[]): Tree {
  if (providers.length === 0) {
    return { root, requirements: [...providerRequirements(root).values()], configs: root.withTests() };
  }
  const found = providers.flatMap((name) => findProviders(root, name));
  const requirements = [...new Map(found.map((item) => [item.provider.toString(), item])).values()];
  // A module that was not loaded may need the provider too.
  const unloaded = root.withTests().filter(({ status }) => status !== "loaded");
  const kept = new Set<Config>();
  for (const user of [...requirements.flatMap(({ origins }) => origins.map(({ config }) => config)), ...unloaded]) {
    for (let node: Config | undefined = user; node && !kept.has(node); node = callerOf(node, root)) kept.add(node);
  }
  return { root, requirements, configs: root.withTests().filter((config) => kept.has(config)) };
}

/** Collects values under pairs of nodes. */
class Edges<T> {
  private readonly byEnds = new Map<string, { from: string; to: string; items: Set<T> }>();

  add(from: string, to: string, item: T): void {
    const edge = this.byEnds.get(`${from} ${to}`) ?? { from, to, items: new Set<T>() };
    this.byEnds.set(`${from} ${to}`, edge);
    edge.items.add(item);
  }

  values(): { from: string; to: string; items: T[] }[] {
    return Array.from(this.byEnds.values(), (edge) => ({ ...edge, items: [...edge.items] }));
  }
}

/** The picture of some roots, with one node for each folder and each provider. */
export function buildGraph(input: GraphInput, options: GraphOptions = {}): Graph {
  const { depth = Number.POSITIVE_INFINITY, providers = [], maxNodes = DEFAULT_MAX_NODES } = options;
  const roots = [input]
    .flat()
    .map((root) => ("config" in root ? root : { config: root, directory: root.module.directory }));
  const trees = roots.map(({ config }) => selectTree(config, providers));
  const folders = foldersOf(roots);
  const folderOf = (config: Config): Folder => folders.get(config) as Folder;
  const culprits = new Set(trees.flatMap(({ requirements }) => requirements.flatMap(culpritsOf)));

  const drawnAs = new Map<Config | undefined, Folder>();
  for (const { root, configs } of trees) {
    for (const config of configs) {
      const own = folderOf(config);
      drawnAs.set(config, own.depth <= depth ? own : (drawnAs.get(callerOf(config, root)) ?? own));
    }
  }
  const clashing = new Set(Array.from(culprits, ({ config }) => drawnAs.get(config)));
  const rankOf = (folder: Folder): number =>
    (clashing.has(folder) ? 4 : 0) + (folder.isRoot ? 2 : 0) + (folder.status === "loaded" ? 0 : 1);
  const groups = sortedBy(foldFolders(new Set(drawnAs.values()), rankOf, maxNodes), ({ path }) => path.join("/"));
  const ids = new Map(groups.flatMap((group, index) => group.folders.map((folder) => [folder, `m${index}`] as const)));
  const idOf = (config: Config): string => ids.get(drawnAs.get(config) as Folder) as string;

  const calls = new Edges<string>();
  const hidden = new Map(groups.map((_, index) => [`m${index}`, new Set<Folder>()]));
  for (const { root, configs } of trees) {
    for (const config of configs) {
      const caller = callerOf(config, root);
      if (drawnAs.get(config) !== folderOf(config)) hidden.get(idOf(config))?.add(folderOf(config));
      else if (caller && idOf(caller) !== idOf(config)) calls.add(idOf(caller), idOf(config), callName(config));
    }
  }

  const providerNodes = describeProviders(trees, culprits, (root) => folderOf(root).path.join("/"));
  const needs = new Edges<Origin>();
  for (const { provider, origins } of trees.flatMap(({ requirements }) => requirements)) {
    const { id } = providerNodes.get(provider.toString()) as ProviderNode;
    for (const origin of origins) needs.add(idOf(origin.config), id, origin);
  }
  return {
    modules: groups.map(({ path, folders: members }, index) => ({
      id: `m${index}`,
      path: path.join("/") || ".",
      folders: members.length,
      hidden: hidden.get(`m${index}`)?.size ?? 0,
      root: (members[0] as Folder).isRoot,
      status: (members[0] as Folder).status,
    })),
    providers: [...providerNodes.values()],
    calls: calls.values().map(({ from, to, items }) => ({ from, to, names: items.sort(compareText) })),
    needs: needs.values().map(({ from, to, items }) => {
      const guilty = items.filter((origin) => culprits.has(origin));
      return {
        from,
        to,
        constraints: constraintTexts(guilty.length > 0 ? guilty : items),
        conflict: guilty.length > 0,
      };
    }),
    after: orderEdges(
      roots.filter(({ config }) => drawnAs.has(config)),
      options.order,
      idOf,
    ),
  };
}

function orderEdges(
  roots: readonly GraphRoot[],
  order: GraphOptions["order"],
  idOf: (root: Config) => string,
): OrderEdge[] {
  const ids = new Map(roots.map(({ directory, config }) => [directory, idOf(config)]));
  const edges = new Edges<string>();
  for (const [directory, from] of ids) {
    for (const earlier of order?.after(directory) ?? []) {
      const to = ids.get(earlier.directory);
      if (to !== undefined && to !== from) edges.add(from, to, directory);
    }
  }
  return edges.values().map(({ from, to }) => ({ from, to }));
}

function callName({ parent, call, address }: Config): string {
  return parent && call ? call.name : address;
}

/** Merged within each module, but not across modules, which may belong to different roots. */
function constraintTexts(origins: readonly Origin[]): string[] {
  const byModule = new Map<Config["module"], Set<Constraints>>();
  for (const { config, constraints } of origins) {
    byModule.set(config.module, (byModule.get(config.module) ?? new Set<Constraints>()).add(constraints));
  }
  const texts = Array.from(byModule.values(), (list) => Constraints.merge(list).toString());
  return [...new Set(texts)].filter(Boolean).sort(compareText);
}

/** By FQN, in FQN order. */
function describeProviders(
  trees: readonly Tree[],
  culprits: ReadonlySet<Origin>,
  pathOf: (root: Config) => string,
): Map<string, ProviderNode> {
  const nodes = new Map<string, ProviderNode & { constraints: string[]; conflicts: string[] }>();
  const uses = trees.flatMap(({ root, requirements }) => requirements.map((requirement) => ({ root, requirement })));
  for (const { root, requirement } of sortedBy(uses, (use) => use.requirement.provider.toString())) {
    const provider = requirement.provider.toString();
    const name = requirement.provider.display(root.module.engine);
    const node = nodes.get(provider) ?? { id: `p${nodes.size}`, provider, name, constraints: [], conflicts: [] };
    nodes.set(provider, node);
    const merged = requirement.constraints.toString();
    if (!node.constraints.includes(merged)) node.constraints.push(merged);
    if (requirement.origins.some((origin) => culprits.has(origin))) node.conflicts.push(pathOf(root));
  }
  return nodes;
}
