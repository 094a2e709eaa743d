import type { InstanceKey } from "../addresses/target.js";
import { formatInstanceKey } from "../addresses/target.js";
import type { Resource } from "../config/blocks/resource.js";
import type { Config } from "../config/config.js";
import { ANY_TURN, positionOf, type Turn } from "../config/scope/plan/expansion.js";
import { InstanceScope } from "../config/scope/plan/names.js";
import type { BlockReferent, PlanScope } from "../config/scope/plan/plan-scope.js";
import type { Scope } from "../hcl/evaluation/scope.js";
import type { Expression } from "../hcl/syntax.js";
import { certain } from "../hcl/values/loose.js";
import type { Value } from "../hcl/values/value.js";
import { memoize } from "../util/memoize.js";
import { ResourceInstance } from "./resource-instance.js";

/** One instance of a module: the root, or one turn of a call. Each value is worked out when it is asked for. */
export class ModuleInstance {
  /** As a plan writes it: `module.net["a"]`, or "" for the root. */
  readonly address: string;
  /** The `count.index` or `each.key` of its call. */
  readonly key: InstanceKey | undefined;
  /** False if it stands for all the instances of a call whose instances cannot be known, or lies below such a call. */
  readonly isExpanded: boolean;
  readonly #config: Config;
  readonly #scope: PlanScope;
  readonly #parent: ModuleInstance | undefined;
  readonly #turn: Turn | undefined;
  /** Each instance is one object, so that a rule can compare instances and use them as keys. */
  readonly #instances = memoize((resource: Resource) =>
    memoize((turn: Turn) => new ResourceInstance(this, resource, turn)),
  );
  readonly #children = memoize((name: string) => this.expandCall(name));

  /** @internal */
  constructor(config: Config, scope: PlanScope, parent?: ModuleInstance, turn?: Turn) {
    this.key = turn?.instanceKey;
    this.address = parent ? parent.qualify(`module.${config.call?.name}`) + formatInstanceKey(this.key) : "";
    this.isExpanded = !parent || (parent.isExpanded && turn !== ANY_TURN);
    this.#config = config;
    this.#scope = scope;
    this.#parent = parent;
    this.#turn = turn;
  }

  /** The node of the tree that it is an instance of. */
  get config(): Config {
    return this.#config;
  }

  get parent(): ModuleInstance | undefined {
    return this.#parent;
  }

  /** The root's own instance. */
  get root(): ModuleInstance {
    return this.#parent?.root ?? this;
  }

  /** What names mean in this instance, for `evaluate`. */
  get scope(): Scope {
    return new InstanceScope(this.#scope);
  }

  /** @internal */
  get planScope(): PlanScope {
    return this.#scope;
  }

  /** @internal */
  get turn(): Turn | undefined {
    return this.#turn;
  }

  /** The value of a variable, in its type. Undefined if the module declares none of this name. */
  variable(name: string): Value | undefined {
    return this.#config.module.variables.has(name) ? certain(this.#scope.variable(name)) : undefined;
  }

  /** The value of a local. Undefined if the module declares none of this name. */
  local(name: string): Value | undefined {
    return this.#config.module.locals.has(name) ? certain(this.#scope.local(name)) : undefined;
  }

  /** The value of an output. Undefined if the module declares none of this name. */
  output(name: string): Value | undefined {
    return this.#config.module.outputs.has(name) ? certain(this.#scope.output(name)) : undefined;
  }

  /** The value of any expression, as if it stood in this module. */
  evaluate(expression: Expression): Value {
    return certain(this.#scope.evaluate(expression));
  }

  /**
   * The instances of one of its own blocks, such as `aws_vpc.main` or `data.aws_ami.base`.
   * If they cannot be known, one instance that is not `isExpanded` stands for all.
   */
  instancesOf(address: string): ResourceInstance[] {
    const resource = this.#config.module.resources.get(address);
    if (!resource) return [];
    return (this.#scope.turnsOf(resource) ?? [ANY_TURN]).map((turn) => this.instanceOf(resource, turn));
  }

  /**
   * The instances of one of its own calls, by the call's name.
   * If they cannot be known, or the module is not loaded, one instance that is not `isExpanded` stands for all.
   */
  children(name: string): readonly ModuleInstance[] {
    return this.#children(name);
  }

  /** @internal */
  instanceAt(address: string, key: InstanceKey | undefined): ResourceInstance | undefined {
    const resource = this.#config.module.resources.get(address);
    const turns = resource && this.#scope.turnsOf(resource);
    const turn = turns?.[positionOf(turns, key)];
    return resource && turn && this.instanceOf(resource, turn);
  }

  /** @internal */
  childAt(name: string, key: InstanceKey | undefined): ModuleInstance | undefined {
    const call = this.#config.module.calls.get(name);
    const turns = call && this.#scope.turnsOf(call);
    const child = turns && this.children(name)[positionOf(turns, key)];
    return child?.isExpanded ? child : undefined;
  }

  /** @internal The instance of this plan that a value is read from. */
  instanceBehind({ scope, block, turn = ANY_TURN }: BlockReferent): ResourceInstance | undefined {
    return "mode" in block ? this.moduleOf(scope)?.instanceOf(block, turn) : undefined;
  }

  /** @internal The full address of something in this instance. */
  qualify(address: string): string {
    return this.address === "" ? address : `${this.address}.${address}`;
  }

  private instanceOf(resource: Resource, turn: Turn): ResourceInstance {
    return this.#instances(resource)(turn);
  }

  private moduleOf({ caller }: PlanScope): ModuleInstance | undefined {
    if (caller === "root") return this.root;
    const { call, scope, iteration } = caller;
    if (!call || !scope) return undefined;
    const parent = this.moduleOf(scope as PlanScope);
    const position = positionOf(parent?.planScope.turnsOf(call) ?? [], (iteration as Turn).instanceKey);
    return parent?.children(call.name)[Math.max(position, 0)];
  }

  private expandCall(name: string): ModuleInstance[] {
    const config = this.#config.children.get(name);
    if (!config?.call) return [];
    const turns = this.#scope.turnsOf(config.call);
    const scopes = this.#scope.childrenOf(config.call);
    if (scopes) return scopes.map((scope, index) => new ModuleInstance(config, scope, this, turns?.[index]));
    return [new ModuleInstance(config, this.#scope.anyChild(config, config.call), this, ANY_TURN)];
  }
}
