import { NO_SPECIAL_WORDS } from "../engines/engine.js";
import type { Reference, Step } from "../hcl/references.js";
import { Problem } from "../util/problem.js";
import { formatInstanceKey, formatResourceAddress, type ResourceAddress } from "./resource.js";

/** Picks one instance of a block that has `count` or `for_each`. */
export type InstanceKey = string | number;

/** One call on the way to a module instance. */
export interface ModuleStep {
  readonly name: string;
  readonly key: InstanceKey | undefined;
}

/** A module or a resource, or one instance of either, as `moved`, `removed` and `import` blocks name it. */
export interface Target {
  readonly modules: readonly ModuleStep[];
  readonly resource: (ResourceAddress & { readonly key: InstanceKey | undefined }) | undefined;
}

/** Target = ("module" "." Name Key?)* (("data" | "ephemeral")? Type "." Name Key?)? */
export function parseTarget(reference: Pick<Reference, "root" | "steps">, words = NO_SPECIAL_WORDS): Target | Problem {
  const steps: readonly Step[] = [{ kind: "attribute", name: reference.root }, ...reference.steps];
  let next = 0;
  const takeName = (accept: (name: string) => boolean = () => true): string | undefined => {
    const step = steps[next];
    if (step?.kind !== "attribute" || !accept(step.name)) return undefined;
    next++;
    return step.name;
  };
  const takeKey = (): InstanceKey | undefined => {
    const step = steps[next];
    if (step?.kind !== "index" || (typeof step.key !== "string" && !Number.isInteger(step.key))) return undefined;
    next++;
    return step.key as InstanceKey;
  };

  const modules: ModuleStep[] = [];
  while (takeName((word) => word === "module")) {
    const name = takeName();
    if (name === undefined) return new Problem('Write the name of a call after "module", as in module.network.');
    modules.push({ name, key: takeKey() });
  }
  if (next === steps.length) return { modules, resource: undefined };

  const prefix = takeName((word) => word === "data" || word === "ephemeral" || words.prefixes.includes(word));
  const [type, name, key] = [takeName(), takeName(), takeKey()];
  if (type === undefined || name === undefined || next < steps.length) {
    return new Problem(
      'Write a module or a resource, as in module.network or aws_vpc.main["a"]. A key is a string or a whole number.',
    );
  }
  if (prefix === undefined && words.reserved.includes(type)) return new Problem(`"${type}" is not a resource type.`);
  return {
    modules,
    resource: { mode: prefix === "data" || prefix === "ephemeral" ? prefix : "managed", type, name, key },
  };
}

/** One step of an address, to a call or a resource: `module.net["a"]` has the name `module.net` and the key `a`. */
export interface AddressStep {
  readonly name: string;
  readonly key: InstanceKey | undefined;
}

export function stepsOfTarget({ modules, resource }: Target): AddressStep[] {
  const steps = modules.map(({ name, key }) => ({ name: `module.${name}`, key }));
  return resource ? [...steps, { name: formatResourceAddress(resource), key: resource.key }] : steps;
}

/** The name of the call that a step leads into. Undefined for a step to a resource. */
export function callNameOf({ name }: { readonly name: string }): string | undefined {
  return name.startsWith("module.") ? name.slice("module.".length) : undefined;
}

/** An address as a plan writes it. */
export function formatSteps(steps: readonly AddressStep[]): string {
  return steps.map(({ name, key }) => name + formatInstanceKey(key)).join(".");
}

export function formatTarget(target: Target): string {
  return formatSteps(stepsOfTarget(target));
}
