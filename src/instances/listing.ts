import { type AddressStep, stepsOfTarget, type Target } from "../addresses/target.js";
import type { Range } from "../diagnostics/source.js";
import { certain } from "../hcl/values/loose.js";
import type { Value } from "../hcl/values/value.js";
import { sortedBy } from "../util/collections.js";
import type { Instances } from "./instances.js";
import type { ModuleInstance } from "./module-instance.js";
import { ResourceInstance } from "./resource-instance.js";

/** What to list. With several types or addresses, any of them will do. */
export interface ListingFilter {
  readonly hasType: (type: string) => boolean;
  /** Each takes in all that lies below it, as for `-target`. None means all. */
  readonly addresses: readonly Target[];
}

/** What `tftree resources` shows of one root. */
export interface InstanceListing {
  readonly resources: readonly ResourceInstance[];
  readonly unexpanded: readonly { readonly address: string; readonly range: Range; readonly reason: string }[];
  readonly outputs: ReadonlyMap<string, Value>;
  /** The required variables of the root that nothing sets. */
  readonly unsetVariables: readonly string[];
  /** Ask for its workspace and diagnostics only after the values have been read. */
  readonly instances: Instances;
}

export function stepsOf(instance: ResourceInstance | ModuleInstance): AddressStep[] {
  const { key } = instance;
  if (instance instanceof ResourceInstance)
    return [...stepsOf(instance.module), { name: instance.resource.address, key }];
  return instance.parent ? [...stepsOf(instance.parent), { name: `module.${instance.config.call?.name}`, key }] : [];
}

/** An unexpanded block may hold any key, and anything below it. */
function mayLieIn(instance: ResourceInstance | ModuleInstance, target: readonly AddressStep[]): boolean {
  const own = stepsOf(instance);
  return target.every(({ name, key }, index) => {
    const step = own[index];
    if (!step) return !instance.isExpanded;
    const isOpen = !instance.isExpanded && index === own.length - 1;
    return step.name === name && (key === undefined || step.key === key || isOpen);
  });
}

export function reasonFor(instance: ResourceInstance | ModuleInstance): string {
  if (!(instance instanceof ResourceInstance) && instance.config.status !== "loaded") {
    return instance.config.status === "not-installed" ? "the module is not installed" : "the module is not loaded";
  }
  const block = instance instanceof ResourceInstance ? instance.resource : instance.config.call;
  const argument = block?.count ?? block?.forEach ?? block?.enabled;
  return argument ? `its ${argument.name} is not known` : TOO_MANY;
}

const TOO_MANY = "the tree has too many instances";

/** Any part of such a tree would be too large to print, so only the root's own blocks are named. */
export function refusal(instances: Instances): InstanceListing {
  const { resources, calls } = instances.root.config.module;
  const blocks = [
    ...resources.values(),
    ...Array.from(calls.values(), ({ name, range }) => ({ address: `module.${name}`, range })),
  ];
  const unexpanded = blocks.map(({ address, range }) => ({ address, range, reason: TOO_MANY }));
  return {
    resources: [],
    unexpanded,
    outputs: new Map(),
    unsetVariables: [],
    instances,
  };
}

export function passes(instance: ResourceInstance | ModuleInstance, { hasType, addresses }: ListingFilter): boolean {
  if (instance instanceof ResourceInstance && !hasType(instance.type)) return false;
  return addresses.length === 0 || addresses.some((target) => mayLieIn(instance, stepsOfTarget(target)));
}

export function listInstances(instances: Instances, filter: ListingFilter): InstanceListing {
  if (instances.isTooLarge()) return refusal(instances);
  const isWanted = (instance: ResourceInstance | ModuleInstance): boolean => passes(instance, filter);
  const { root } = instances;
  const outputNames = sortedBy(root.config.module.outputs.keys(), (name) => name);
  return {
    resources: instances.resources().filter(isWanted),
    unexpanded: instances
      .unexpanded()
      .filter(({ instance }) => isWanted(instance))
      .map(({ address, range, instance }) => ({ address, range, reason: reasonFor(instance) })),
    outputs: new Map(outputNames.map((name) => [name, certain(root.planScope.output(name))])),
    unsetVariables: [...root.config.module.variables.values()]
      .filter((variable) => !variable.default && !root.config.inputs.variables?.has(variable.name))
      .map(({ name }) => name),
    instances,
  };
}
