import { formatLocalProvider } from "../../addresses/provider.js";
import type { Repetition } from "../../config/blocks/meta-arguments.js";
import type { ModuleStatus } from "../../config/config.js";
import { Chain, NamedValues } from "../../config/scope/named-values.js";
import { ANY_TURN, type Turn } from "../../config/scope/plan/expansion.js";
import { BlockReferent, type PlanScope } from "../../config/scope/plan/plan-scope.js";
import type { Range } from "../../diagnostics/source.js";
import { fingerprints } from "../../hcl/values/derivation.js";
import { objectValue, stringValue, type Value } from "../../hcl/values/value.js";
import type { Instances } from "../instances.js";
import type { ModuleInstance } from "../module-instance.js";
import { ANY_KEY, formatPattern, type Pattern } from "../moves.js";
import { ResourceInstance } from "../resource-instance.js";
import { type Fingerprint, setArguments } from "./arguments.js";

const NOT_FETCHED: readonly ModuleStatus[] = ["not-installed", "stale"];

export function idOf(steps: Pattern): string {
  return formatPattern(steps) + (steps.at(-1)?.key === ANY_KEY ? "[*]" : "");
}

/**
 * What a state would hold: one instance of a managed resource, or something whose instances cannot be listed. That is a
 * block with an unknown `count` or `for_each`, whose last key is any, or one instance of a module that is not loaded.
 */
export class StateEntry {
  /** Where it is. `moved` blocks change that for an entry of the earlier side. */
  steps: Pattern;
  address: string;
  readonly writtenAddress: string;

  constructor(
    readonly written: Pattern,
    readonly instance: ResourceInstance | ModuleInstance,
    private readonly turn?: Turn,
  ) {
    this.steps = written;
    this.writtenAddress = formatPattern(written);
    this.address = this.writtenAddress;
  }

  moveTo(steps: Pattern): void {
    this.steps = steps;
    this.address = formatPattern(steps);
  }

  /** Tells a block with unknown keys from an instance with none. */
  get id(): string {
    return idOf(this.steps);
  }

  get range(): Range {
    const { instance } = this;
    return instance instanceof ResourceInstance ? instance.range : (instance.config.callRange as Range);
  }

  /** Whether its code may have changed unseen. What a remote source gives is taken to stay the same. */
  get isUnreadable(): boolean {
    const nodes = this.instance instanceof ResourceInstance ? [] : [...this.instance.config];
    return nodes.some(({ status, module }) => !(status === "loaded" ? module.complete : NOT_FETCHED.includes(status)));
  }

  /** The instance, if this is one that can be listed. */
  get listed(): ResourceInstance | undefined {
    return this.instance instanceof ResourceInstance && this.instance.isExpanded ? this.instance : undefined;
  }

  /** By name, all that decides what it is. */
  arguments(): Map<string, Value> {
    const { instance, turn } = this;
    if (instance instanceof ResourceInstance) {
      const repetition = turn ? repetitionOf(instance.resource, instance.module.planScope) : [];
      return new Map([...setArguments(instance), ...repetition]);
    }
    const { parent, config } = instance;
    if (!parent || !config.call) return new Map();
    const found = new Map(turn === ANY_TURN ? repetitionOf(config.call, parent.planScope) : []);
    if (config.status === "loaded") {
      for (const entry of entriesIn(instance, [], new Map())) found.set(entry.address, objectValue(entry.arguments()));
      for (const name of config.module.outputs.keys()) found.set(`output.${name}`, instance.planScope.output(name));
      return found;
    }
    const passed = config.call.providers.map((pair) => [pair.inChild, pair.inParent].map(formatLocalProvider));
    found.set("source", stringValue(config.source?.normalized ?? ""));
    found.set("version", stringValue(config.versionConstraints?.toString() ?? ""));
    found.set("providers", stringValue(passed.sort().join(" ")));
    for (const { name, expression } of config.call.body.attributes)
      found.set(name, parent.planScope.evaluate(expression, turn));
    return found;
  }
}

function repetitionOf({ count, forEach, enabled }: Repetition, scope: PlanScope): [string, Value][] {
  const argument = count ?? forEach ?? enabled;
  return argument ? [[argument.name, scope.evaluate(argument.expression)]] : [];
}

/** The entries at and below a module instance. It notes each module instance that it enters. */
function entriesIn(top: ModuleInstance, topSteps: Pattern, modules: Map<PlanScope, ModuleInstance>): StateEntry[] {
  const entries: StateEntry[] = [];
  const waiting = [{ module: top, steps: topSteps }];
  for (const { module, steps } of waiting) {
    const { planScope, config } = module;
    modules.set(planScope, module);
    for (const resource of config.module.resources.values()) {
      if (resource.mode !== "managed") continue;
      const isKnown = planScope.turnsOf(resource) !== undefined;
      for (const instance of module.instancesOf(resource.address)) {
        const step = { name: resource.address, key: isKnown ? instance.key : ANY_KEY } as const;
        entries.push(new StateEntry([...steps, step], instance, isKnown ? undefined : ANY_TURN));
      }
    }
    for (const [callName, { call, status }] of config.children) {
      const name = `module.${callName}`;
      const turns = call && planScope.turnsOf(call);
      for (const child of module.children(callName)) {
        if (turns && status === "loaded") waiting.push({ module: child, steps: [...steps, { name, key: child.key }] });
        else if (!turns) entries.push(new StateEntry([...steps, { name, key: ANY_KEY }], child, ANY_TURN));
        else
          for (const turn of turns)
            entries.push(new StateEntry([...steps, { name, key: turn.instanceKey }], child, turn));
      }
    }
  }
  return entries;
}

/** One side of a change. */
export class Inventory {
  readonly entries: readonly StateEntry[];
  private readonly modules = new Map<PlanScope, ModuleInstance>();
  private moved: Map<string, string> | undefined;

  /** With no instances it stands for a root that does not exist on this side. Its values may hold some of `earlier`'s. */
  constructor(
    readonly instances: Instances | undefined,
    private readonly earlier?: Inventory,
  ) {
    this.entries = instances ? entriesIn(instances.root, [], this.modules) : [];
  }

  /** By its written address, where each entry is after all moves. Ask only once they are made. */
  movedAddresses(): ReadonlyMap<string, string> {
    this.moved ??= new Map(this.entries.map(({ writtenAddress, address }) => [writtenAddress, address]));
    return this.moved;
  }

  /** The module instances whose resources are listed. */
  moduleInstances(): ModuleInstance[] {
    return [...this.modules.values()];
  }

  /**
   * Gives texts by which values of both sides can be compared. `rename` gives the name by which the other side knows an
   * entry, or one attribute of it. A data source has no state, so it is known by what it asks for and not by its name.
   */
  fingerprints(rename: (address: string, attribute?: string) => string | undefined = () => undefined): Fingerprint {
    const dataSources = new NamedValues<[string]>(new Chain());
    const fingerprint = fingerprints((referent, attribute) => {
      if (!(referent instanceof BlockReferent)) return referent.address;
      const { block, turn, scope, fullAddress: address } = referent;
      const own = this.modules.get(scope);
      const module = own ?? this.earlier?.modules.get(scope);
      if (!module) return referent.address;
      if (!("mode" in block) || block.mode === "managed")
        return (own ? rename(address, attribute) : this.earlier?.movedAddresses().get(address)) ?? address;
      const describe = (): [string] => {
        const repetition = turn ? [] : repetitionOf(block, module.planScope);
        const given = setArguments(new ResourceInstance(module, block, turn ?? ANY_TURN));
        return [`${block.type} ${fingerprint(objectValue([...repetition, ...given]))}`];
      };
      return dataSources.get(`${module === own} ${address}`, describe, () => [address])[0];
    });
    return fingerprint;
  }
}
