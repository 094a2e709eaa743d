import type { ActionTrigger } from "../../config/blocks/action.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Config } from "../../config/config.js";
import { type ModulePart, partNamed, partsOf } from "../../config/walk/parts.js";
import type { Site } from "../../config/walk/sites.js";
import { resolveProvider } from "../../requirements/inheritance.js";
import { addToGroup } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import type { Declared, ReferenceGraph, ResolvedReference } from "./graph.js";

/** One edge of the dependency graph: the engine works out `to` before `from`. */
export interface DependencyEdge {
  readonly from: Declared;
  readonly to: Declared;
  /**
   * - `reference`: `from` refers to it
   * - `argument`: `from` is a variable, and the value that its call gives it refers to it
   * - `call`: the `count`, `for_each`, `enabled` or `depends_on` of a call above `from` refers to it
   * - `provider`: it is the `provider` block that `from` uses
   * - `contents`: `from` is a call, which is complete only when all in its module is
   */
  readonly reason: "reference" | "argument" | "call" | "provider" | "contents";
  /** The reference behind the first three. */
  readonly reference: ResolvedReference | undefined;
}

/** The references of a call, by what they hold up. */
interface CallInputs {
  /** These decide whether and when anything in the module exists. */
  readonly gates: readonly ResolvedReference[];
  readonly byVariable: ReadonlyMap<string, readonly ResolvedReference[]>;
}

const CONTENTS: readonly ModulePart["kind"][] = ["variable", "local", "resource", "module", "output"];
const GATES = ["count", "for_each", "depends_on", "enabled"];

/** The `action_trigger` block that an argument stands in. */
export function triggerAt({ part, blocks }: Site): ActionTrigger | undefined {
  const triggers = part.kind === "resource" ? part.declaration.lifecycle?.actionTriggers : undefined;
  return triggers?.find(({ block }) => block.start === blocks.at(-1)?.start);
}

function runsBefore({ events }: ActionTrigger): boolean {
  return events.includes("before_create") || events.includes("before_update");
}

/** A resource waits for an action only if that runs before it. */
export function ordersWork(site: Site): boolean {
  const trigger = triggerAt(site);
  return !trigger || (site.attribute.name === "actions" && runsBefore(trigger));
}

export function dependenciesOf(graph: ReferenceGraph, from: Declared): DependencyEdge[] {
  const { config, part } = from;
  const found: DependencyEdge[] = [];
  const follow = (references: readonly ResolvedReference[], reason: DependencyEdge["reason"]): void => {
    for (const reference of references) {
      for (const to of awaitedBy(reference)) {
        // A resource may name itself in its provisioners, and a variable in its validations.
        if (to !== from || reason !== "reference") found.push({ from, to, reason, reference });
      }
    }
  };
  follow(graph.referencesFrom(from), "reference");
  if (part.kind === "variable")
    follow(inputsOf(graph, config)?.byVariable.get(part.declaration.name) ?? [], "argument");
  for (let node: Config | undefined = config; node && node !== graph.config; node = node.parent) {
    follow(inputsOf(graph, node)?.gates ?? [], "call");
  }
  const provider = providerBlockOf(graph, from);
  if (provider) found.push({ from, to: provider, reason: "provider", reference: undefined });
  const child = part.kind === "module" ? config.children.get(part.declaration.name) : undefined;
  for (const inner of child ? partsOf(child.module) : []) {
    if (!child || !CONTENTS.includes(inner.kind)) continue;
    found.push({ from, to: graph.declared(child, inner), reason: "contents", reference: undefined });
  }
  return found;
}

/**
 * The engine waits for one output alone only if dots and constant keys lead to it. Otherwise it waits for the whole call.
 * Where the module is not loaded, an output may need any of the call's arguments, which is all that the call stands for.
 */
function awaitedBy({ reference, site, to, call }: ResolvedReference): Declared[] {
  if (!to || !ordersWork(site)) return [];
  return !call || call === to || namesOutput(reference) ? [to] : [to, call];
}

/** False for the use of one output of a module that is not loaded. That output may need few of the call's arguments. */
export function isCertain({ to, reference }: DependencyEdge): boolean {
  return !reference || to !== reference.call || !namesOutput(reference.reference);
}

/** `module.NAME.OUTPUT` or `module.NAME[KEY].OUTPUT`, with a constant key */
function namesOutput({ steps }: ResolvedReference["reference"]): boolean {
  return steps[1]?.kind === "attribute" || steps[2]?.kind === "attribute";
}

function inputsOf(graph: ReferenceGraph, child: Config): CallInputs | undefined {
  const { parent, call } = child;
  const part = child !== graph.config && parent && call && partNamed(parent.module, `module.${call.name}`);
  return part ? inputsOfCall(graph.declared(parent, part), call, graph) : undefined;
}

const inputsOfCall = /* @__PURE__ */ memoize(
  (declared: Declared, call: ModuleCall, graph: ReferenceGraph): CallInputs => {
    const gates: ResolvedReference[] = [];
    const byVariable = new Map<string, ResolvedReference[]>();
    const values = new Set(call.body.attributes.map(({ start }) => start));
    for (const reference of graph.referencesFrom(declared)) {
      const { name, start } = reference.site.attribute;
      if (values.has(start)) addToGroup(byVariable, name, reference);
      else if (GATES.includes(name)) gates.push(reference);
    }
    return { gates, byVariable };
  },
);

function providerBlockOf(graph: ReferenceGraph, { config, part }: Declared): Declared | undefined {
  if (part.kind !== "resource" && part.kind !== "action" && part.kind !== "import") return undefined;
  const { config: holder, block } = resolveProvider(config, part.declaration);
  // It is at or above the resource, so a shorter address means that it is above the graph.
  if (!block || holder.address.length < graph.config.address.length) return undefined;
  const provider = partNamed(holder.module, `provider.${block.address}`);
  return provider && graph.declared(holder, provider);
}
