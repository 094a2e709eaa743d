// Users' rules for resources: which instances they see, and where their findings point.

import type { Resource } from "../config/blocks/resource.js";
import { type Diagnostic, diagnostic, type Related } from "../diagnostics/diagnostic.js";
import { isWithinRange, type Range, type Source, writtenRange } from "../diagnostics/source.js";
import { Instances } from "../instances/instances.js";
import type { ResourceInstance } from "../instances/resource-instance.js";
import { workspaceOf } from "../load/deployments/index.js";
import type { LoadedRoot } from "../load/root.js";
import { displayPath } from "../util/paths.js";
import type { Rule } from "./rule.js";
import { likelyAssumptionsFor } from "./rules/values/assumptions.js";
import { hasIgnoreComments, isIgnored } from "./severities.js";

/** Whether a rule asks for a block's instances. */
function isWantedBy({ resourceTypes = ["*", "data.*"] }: Rule, { mode, type }: Resource): boolean {
  return resourceTypes.some((wanted) => {
    if (wanted.startsWith("data.") !== (mode === "data")) return false;
    const name = wanted.replace(/^data\./, "");
    return name.endsWith("*") ? type.startsWith(name.slice(0, -1)) : type === name;
  });
}

/**
 * Gives each rule its instances in one deployment, with the values that `resources` shows. A block whose instances
 * cannot be known is given once, and stands for all. Returns why the rules may have missed something.
 */
export function visitInstances(
  plan: LoadedRoot,
  rules: readonly Rule[],
  visit: (rule: Rule, instance: ResourceInstance, instances: Instances) => void,
): Diagnostic[] {
  const { config, role, deployment } = plan;
  const blockOf = ({ module, resource }: ResourceInstance): string => `${module.config.address} ${resource.address}`;
  const visitAll = (instances: Instances, skipped: ReadonlySet<string>): Set<string> => {
    const visited = new Set<string>();
    for (const rule of rules) {
      for (const instance of instances.resourcesWhere(true, (resource) => isWantedBy(rule, resource))) {
        if (!skipped.has(blockOf(instance))) visit(rule, instance, instances);
        visited.add(blockOf(instance));
      }
    }
    return visited;
  };
  // A library's variables are unknown, since its callers set them.
  const { inputs, options } = role.kind === "library" ? likelyAssumptionsFor(plan) : { inputs: config.inputs };
  const instances = new Instances(config, inputs, options ?? {});
  const visited = visitAll(instances, new Set());
  if (instances.workspace === undefined || workspaceOf(plan, deployment) !== undefined)
    return instances.limitsReached();
  // Nothing says that the workspace is "default", so `count = terraform.workspace == "prod" ? 1 : 0` must hide no block.
  const inAnyWorkspace = new Instances(config, inputs, { unknownWorkspace: true });
  visitAll(inAnyWorkspace, visited);
  const detail = `What the rules read in ${displayPath(plan.directory)} depends on terraform.workspace, and they saw only the values of "default". Name the workspaces in .tftree.hcl, or set TF_WORKSPACE.`;
  return [...instances.limitsReached(), diagnostic("values-not-checked", undefined, detail)];
}

/** The calls that lead to an instance, the nearest first. A unit's `source` is the outermost. */
function callsAbove({ module }: ResourceInstance, { workingFolder }: LoadedRoot): Related[] {
  const calls: Related[] = [];
  for (let node = module.config; node.call && node.parent; node = node.parent)
    calls.push({ message: `${node.address} is called here`, range: node.call.range });
  const range = workingFolder.call;
  return range ? [...calls, { message: "The unit names its module here", range }] : calls;
}

/** The ways of the values that pass through a place. For the block's header, the arguments of calls that feed it. */
function waysThrough(place: Range, instance: ResourceInstance): Range[] {
  const origins = instance.resource.body.attributes.map(({ name }) => instance.origin(name));
  const meets = (range: Range): boolean => isWithinRange(place, range) || isWithinRange(range, place);
  if (!isWithinRange(place, instance.range)) return origins.filter((origin) => origin.some(meets)).flat();
  const blocks: Range[] = [];
  for (let node = instance.module.config; node.call && node.parent; node = node.parent) blocks.push(node.call.block);
  return origins.flat().filter((range) => blocks.some((block) => isWithinRange(range, block)));
}

/**
 * Where a finding about an instance points: at the last of `places` that the user can edit, or else at the nearest such
 * call. Undefined if an ignore comment covers one of the places, the resource or a call above it.
 */
export function placeFinding(
  code: string,
  places: readonly Range[],
  instance: ResourceInstance,
  plan: LoadedRoot,
  isDownloaded: (source: Source) => boolean,
): { range: Range; related: Related[] } | undefined {
  const calls = callsAbove(instance, plan);
  const [first = instance.range] = places;
  const chain = [...places, instance.range, ...calls.map(({ range }) => range)].map(writtenRange);
  const mayBeIgnored = places.length <= 1 && chain.some(({ source }) => hasIgnoreComments(code, source));
  const ways = mayBeIgnored ? waysThrough(first, instance).map(writtenRange) : [];
  if ([...chain, ...ways].some((range) => isIgnored(code, range))) return undefined;

  const isEditable = (range: Range): boolean => !isDownloaded(writtenRange(range).source);
  const candidates = [...places.toReversed(), instance.range, ...calls.map(({ range }) => range)];
  const range = candidates.find(isEditable) ?? first;
  const { address, block } = instance.resource;
  const use = { message: `It is about ${address}`, range: isWithinRange(first, block) ? first : instance.range };
  const related = [...(isWithinRange(range, block) ? [] : [use]), ...calls.filter((call) => call.range !== range)];
  return { range, related };
}
