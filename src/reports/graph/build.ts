// Makes a `Graph` of some trees. `drawing.ts` decides what its picture shows, and `formats.ts` writes that down.
import type { Config } from "../../config/config.js";
import { findProviders } from "../../requirements/explain.js";
import { type Origin, type ProviderRequirement, providerRequirements } from "../../requirements/requirements.js";
import { compareText, groupBy, sortedBy } from "../../util/collections.js";
import { conflictingItems } from "../../versions/conflict.js";
import { Constraints } from "../../versions/constraints.js";
import { callerOf, foldersOf, foldFolders, type GraphFolder } from "./folders.js";
import type { Graph, GraphInput, GraphOptions, GraphRoot, OrderEdge, ProviderNode } from "./types.js";

interface DrawnTree {
  readonly root: Config;
  readonly requirements: readonly ProviderRequirement[];
  readonly configs: readonly Config[];
}

export const DEFAULT_MAX_NODES = 100;

function selectTree(root: Config, providers: readonly string[]): DrawnTree {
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
class EdgeSet<T> {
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
  const folderOf = (config: Config): GraphFolder => folders.get(config) as GraphFolder;
  // A minimal conflict, and every other constraint that clashes with a part of it.
  const requirements = trees.flatMap((tree) => tree.requirements);
  const culprits = new Set(requirements.flatMap(({ origins }) => conflictingItems(origins, (one) => one.constraints)));

  const drawnAs = new Map<Config | undefined, GraphFolder>();
  for (const { root, configs } of trees) {
    for (const config of configs) {
      const own = folderOf(config);
      drawnAs.set(config, own.depth <= depth ? own : (drawnAs.get(callerOf(config, root)) ?? own));
    }
  }
  const clashing = new Set(Array.from(culprits, ({ config }) => drawnAs.get(config)));
  const rankOf = (folder: GraphFolder): number =>
    (clashing.has(folder) ? 4 : 0) + (folder.isRoot ? 2 : 0) + (folder.status === "loaded" ? 0 : 1);
  const groups = sortedBy(foldFolders(new Set(drawnAs.values()), rankOf, maxNodes), ({ path }) => path.join("/"));
  const ids = new Map(groups.flatMap((group, index) => group.folders.map((folder) => [folder, `m${index}`] as const)));
  const idOf = (config: Config): string => ids.get(drawnAs.get(config) as GraphFolder) as string;

  const calls = new EdgeSet<string>();
  const hidden = new Map(groups.map((_, index) => [`m${index}`, new Set<GraphFolder>()]));
  for (const { root, configs } of trees) {
    for (const config of configs) {
      const caller = callerOf(config, root);
      if (drawnAs.get(config) !== folderOf(config)) hidden.get(idOf(config))?.add(folderOf(config));
      else if (caller && idOf(caller) !== idOf(config)) calls.add(idOf(caller), idOf(config), callName(config));
    }
  }

  const providerNodes = describeProviders(trees, culprits, (root) => folderOf(root).path.join("/"));
  const needs = new EdgeSet<Origin>();
  for (const { provider, origins } of requirements) {
    const { id } = providerNodes.get(provider.toString()) as ProviderNode;
    for (const origin of origins) needs.add(idOf(origin.config), id, origin);
  }
  return {
    modules: groups.map(({ path, folders: members }, index) => ({
      id: `m${index}`,
      path: path.join("/") || ".",
      folders: members.length,
      hidden: hidden.get(`m${index}`)?.size ?? 0,
      root: (members[0] as GraphFolder).isRoot,
      status: (members[0] as GraphFolder).status,
    })),
    providers: [...providerNodes.values()],
    calls: calls.values().map(({ from, to, items }) => ({ from, to, names: items.sort(compareText) })),
    needs: needs.values().map(({ from, to, items }) => {
      const guilty = items.filter((origin) => culprits.has(origin));
      const conflict = guilty.length > 0;
      return { from, to, constraints: constraintTexts(conflict ? guilty : items), conflict };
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
  const edges = new EdgeSet<string>();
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
  const byModule = groupBy(origins, ({ config }) => config.module).values();
  const texts = Array.from(byModule, (own) => `${Constraints.merge(new Set(own.map((one) => one.constraints)))}`);
  return [...new Set(texts)].filter(Boolean).sort(compareText);
}

/** By FQN, in FQN order. */
function describeProviders(
  trees: readonly DrawnTree[],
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
