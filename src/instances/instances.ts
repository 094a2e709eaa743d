import type { Target } from "../addresses/target.js";
import { formatResourceAddress, parseAddress } from "../addresses/target.js";
import type { Resource } from "../config/blocks/resource.js";
import type { LoadedConfig } from "../config/build-config.js";
import { type Config, configOf } from "../config/config.js";
import type { Module } from "../config/module.js";
import { allowingForNewerRelease } from "../config/rules/release.js";
import type { ProviderSchemas } from "../config/schemas/schema-types.js";
import { PlanScope } from "../config/scope/plan/plan-scope.js";
import { type PlanOptions, PlanTree } from "../config/scope/plan/plan-tree.js";
import type { RootInputs } from "../config/scope/variables.js";
import { type Diagnostic, type Report, reportTo, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source.js";
import { Peeks } from "../hcl/native/nodes.js";
import { sortedBy } from "../util/collections.js";
import { byKey, memoize } from "../util/memoize.js";
import { Problem } from "../util/wording.js";
import { valueErrors } from "./errors/index.js";
import { withLateFiles } from "./errors/plan.js";
import { ModuleInstance } from "./module-instance.js";
import type { ResourceInstance } from "./resource-instance.js";

/** What `instancesOf` can be told besides the root. */
export interface InstanceOptions {
  /** With these, arguments have their providers' types, and what a provider calls sensitive is masked. */
  readonly schemas?: ProviderSchemas | undefined;
}

/** Which resource instances to give. */
export interface ResourceFilter {
  /** Only those of this type. The others are not expanded at all. */
  readonly type?: string | undefined;
  /** If true, a block whose instances cannot be known is given too, as one instance that is not `isExpanded`. */
  readonly withUnexpanded?: boolean | undefined;
}

/** A resource or a module call whose instances cannot be known. */
export interface Unexpanded {
  /** With no key at its end: `module.net["a"].aws_subnet.all` */
  readonly address: string;
  readonly range: Range;
  /** Stands for all of its instances. Its values are those that do not depend on the instance. */
  readonly instance: ResourceInstance | ModuleInstance;
}

/** What does not depend on any type that only a provider knows. */
const CERTAIN_CODES = ["circular-reference", "evaluation-limit", "too-many-instances"];

/** The module and resource instances that a plan of one root would have. Nothing is worked out until it is asked for. */
export class Instances {
  readonly root: ModuleInstance;
  readonly #tree: PlanTree;
  readonly #ofLoading: readonly Diagnostic[];
  /** Only the errors of `CERTAIN_CODES`. The others come from `valueErrors`, which assumes less of providers. */
  readonly #met: Diagnostic[];
  readonly #listed = memoize(byKey<ResourceInstance[]>);

  /** @internal */
  constructor(
    config: Config,
    inputs: RootInputs,
    options: PlanOptions,
    ofLoading: readonly Diagnostic[] = [],
    met: Diagnostic[] = [],
  ) {
    this.#met = met;
    this.#ofLoading = ofLoading;
    const keep = reportTo(this.#met);
    const report: Report = (code, range, detail) => {
      if (CERTAIN_CODES.includes(code)) keep(code, range, detail);
    };
    this.#tree = new PlanTree(config.module, inputs, report, { ...options, peeks: new Peeks() });
    this.root = new ModuleInstance(config, new PlanScope(this.#tree, config.module, "root", config));
  }

  /** @internal The same root, planned over a state. The limits that it reaches count for this one too. */
  overState(kept: PlanOptions["kept"]): Instances {
    const { inputs, options } = this.#tree;
    return new Instances(this.root.config, inputs, { ...options, kept }, this.#ofLoading, this.#met);
  }

  /** Every module instance, parents first, and the calls of each in name order. */
  modules(): ModuleInstance[] {
    return this.walkModules(false);
  }

  /** The instances of `resource` and `data` blocks, by module and address. A plan has no ephemeral ones. */
  resources({ type, withUnexpanded = false }: ResourceFilter = {}): ResourceInstance[] {
    // A rule may ask this for each instance that it is given.
    const key = `${withUnexpanded} ${type}`;
    const isWanted = (resource: Resource): boolean => type === undefined || resource.type === type;
    return [...this.#listed(key, () => this.resourcesWhere(withUnexpanded, isWanted))];
  }

  /** @internal Only the blocks that are wanted are expanded. */
  resourcesWhere(withUnexpanded: boolean, isWanted: (resource: Resource) => boolean): ResourceInstance[] {
    return this.walkModules(withUnexpanded).flatMap((module) => {
      const blocks = [...module.config.module.resources.values()].filter((block) => block.mode !== "ephemeral");
      return sortedBy(blocks.filter(isWanted), ({ address }) => address)
        .flatMap(({ address }) => module.instancesOf(address))
        .filter(({ isExpanded }) => isExpanded || withUnexpanded);
    });
  }

  /** The resource instance with an address such as `module.net["a"].aws_vpc.main[0]`, if it is known to exist. */
  resource(address: string): ResourceInstance | undefined {
    const target = parseAddress(address);
    if (target instanceof Problem || !target.resource) return undefined;
    return this.moduleAt(target)?.instanceAt(formatResourceAddress(target.resource), target.resource.key);
  }

  /** The module instance with an address such as `module.net["a"]`, if it is known to exist. */
  module(address: string): ModuleInstance | undefined {
    if (address === "") return this.root;
    const target = parseAddress(address);
    return target instanceof Problem || target.resource ? undefined : this.moduleAt(target);
  }

  /** The resources and calls whose instances cannot be known. If there is any, `resources()` is not the whole answer. */
  unexpanded(): Unexpanded[] {
    const found: Unexpanded[] = [];
    for (const module of this.modules()) {
      const { config, planScope } = module;
      for (const resource of sortedBy(config.module.resources.values(), ({ address }) => address)) {
        if (resource.mode === "ephemeral" || planScope.turnsOf(resource)) continue;
        for (const instance of module.instancesOf(resource.address)) {
          found.push({ address: instance.address, range: resource.range, instance });
        }
      }
      for (const [name, { call }] of config.children) {
        const [instance] = module.children(name);
        if (call && instance?.isExpanded === false)
          found.push({ address: instance.address, range: call.range, instance });
      }
    }
    return found;
  }

  /** The errors in values that a plan would certainly meet, and the limits that were reached so far. */
  diagnostics(): Diagnostic[] {
    if (this.#tree.isFull) return [...this.#met];
    const validated = new Set<Module>();
    const isNew = (module: Module): boolean => {
      const isFirst = !validated.has(module);
      validated.add(module);
      return isFirst;
    };
    const { config } = this.root;
    const assumptions = {
      inputs: withLateFiles(this.#tree.inputs),
      options: { ...this.#tree.options, findsCycles: true },
    };
    const errors = valueErrors(config, assumptions, this.#ofLoading, isNew).map((item) =>
      allowingForNewerRelease(item, config, config.engineVersion),
    );
    const metCodes = this.#met.map(({ code }) => (code === "circular-reference" ? code : "values-not-checked"));
    return tidyDiagnostics([...this.#met, ...errors.filter(({ code }) => !metCodes.some((met) => met === code))]);
  }

  /** @internal Past one of them, values are unknown and blocks stay unexpanded. */
  limitsReached(): Diagnostic[] {
    return this.#met.filter(({ code }) => code !== "circular-reference");
  }

  /** The value of `terraform.workspace`, if any value so far has depended on it. */
  get workspace(): string | undefined {
    return this.#tree.workspace;
  }

  /** @internal True if the blocks together have more instances than the limit. */
  isTooLarge(): boolean {
    const waiting = [this.root.planScope];
    for (let scope = waiting.pop(); scope && !this.#tree.isFull; scope = waiting.pop()) {
      for (const resource of scope.module.resources.values()) scope.turnsOf(resource);
      for (const call of scope.module.calls.values())
        for (const child of scope.childrenOf(call) ?? []) waiting.push(child);
    }
    return this.#tree.isFull;
  }

  private moduleAt({ modules }: Target): ModuleInstance | undefined {
    let module: ModuleInstance | undefined = this.root;
    for (const { name, key } of modules) {
      module = module?.childAt(name, key);
    }
    return module;
  }

  private walkModules(withUnexpanded: boolean): ModuleInstance[] {
    const found: ModuleInstance[] = [];
    const waiting = [this.root];
    for (let module = waiting.pop(); module; module = waiting.pop()) {
      found.push(module);
      for (const name of [...module.config.children.keys()].reverse()) {
        for (const child of module.children(name).toReversed())
          if (child.isExpanded || withUnexpanded) waiting.push(child);
      }
    }
    return found;
  }
}

/**
 * The instances of a loaded root, as a plan would have them, with no provider and no state.
 *
 * @example
 * for (const vpc of instancesOf(loadConfig("infra/prod")).resources({ type: "aws_vpc" }))
 *   console.log(vpc.address, toPlain(vpc.value("cidr_block")));
 */
export function instancesOf(root: LoadedConfig | Config, { schemas }: InstanceOptions = {}): Instances {
  const config = configOf(root).root;
  return new Instances(config, config.inputs, { schemas }, "config" in root ? root.diagnostics : []);
}
