import { formatInstanceKey } from "../../../addresses/target.js";
import type { Code } from "../../../diagnostics/codes.js";
import { ignoreProblems } from "../../../diagnostics/diagnostic.js";
import type { Range } from "../../../diagnostics/source.js";
import type { Invariants, Scope } from "../../../hcl/evaluation/scope.js";
import type { Expression } from "../../../hcl/syntax.js";
import { MAX_WORK } from "../../../hcl/values/budget.js";
import { type Derivation, type Referent, referenceTo } from "../../../hcl/values/derivation.js";
import { LazyMap } from "../../../hcl/values/lazy-map.js";
import { STRING, type Type } from "../../../hcl/values/type.js";
import {
  markSensitive,
  objectValue,
  partialObject,
  presentValue,
  stringValue,
  UNKNOWN,
  type Value,
  withFacts,
} from "../../../hcl/values/value.js";
import { memoize } from "../../../util/memoize.js";
import { withSlashes } from "../../../util/paths.js";
import type { ModuleCall } from "../../blocks/module-call.js";
import type { Resource } from "../../blocks/resource.js";
import type { Variable } from "../../blocks/variable.js";
import type { Config } from "../../config.js";
import type { Module } from "../../module.js";
import type { BlockSchema } from "../../schemas/schema-types.js";
import { schemaOfType } from "../../schemas/shape.js";
import { type Caller, type Iteration, ModuleScope } from "../scope.js";
import { BlockValues } from "./block-values.js";
import { ANY_TURN, expand, gather, type Repeatable, type Turn } from "./expansion.js";
import { InstanceScope } from "./names.js";
import { PlanTree } from "./plan-tree.js";

/** From this many instances on, it pays to remember what they have in common. */
const MANY_INSTANCES = 8;

const NO_PARTS = new Map<string, Value>();
/** An ephemeral value is never worked out, so that not even `nonsensitive` can show it. */
const EPHEMERAL = markSensitive(UNKNOWN);

function nameOf(block: Repeatable): string {
  return block.address ?? `module.${block.name}`;
}

/** The referent of an unknown that a provider, or a module that is not loaded, will supply. */
export class BlockReferent implements Referent {
  constructor(
    readonly scope: PlanScope,
    readonly block: Resource | ModuleCall,
    /** Undefined for all the instances of a block whose instances are not known. */
    readonly turn?: Turn,
  ) {}

  get address(): string {
    return nameOf(this.block) + formatInstanceKey(this.turn?.instanceKey);
  }

  /** As a plan writes it: `module.net["a"].aws_vpc.main[0]` */
  get fullAddress(): string {
    return this.scope.calledBy ? `${this.scope.calledBy.fullAddress}.${this.address}` : this.address;
  }
}

function input(address: string, value: Value): Value {
  return value.kind === "unknown" && !value.from ? withFacts(value, { from: referenceTo({ address }) }) : value;
}

/** One instance of a module, as a plan sees it before any provider has answered. */
export class PlanScope extends ModuleScope<Value> {
  declare readonly tree: PlanTree;
  /** @internal */
  invariants: Invariants | undefined;
  /** @internal The instance of a call that it belongs to. The root has none. */
  calledBy: BlockReferent | undefined;
  private readonly expansions = new Map<Repeatable, readonly Turn[] | undefined>();
  private children: Map<ModuleCall, readonly PlanScope[]> | undefined;

  /** Without `config`, nothing is known of the modules that it calls. */
  constructor(
    tree: PlanTree,
    module: Module,
    caller: Caller<Value> | "root",
    readonly config?: Config,
  ) {
    super(tree, module, caller);
  }

  evaluate(expression: Expression, iteration?: Iteration<Value>): Value {
    // Nobody walks a value that is only kept or handed on, so it must not be charged for its size as an outermost one is.
    const { budget } = this.tree;
    budget.depth++;
    try {
      return new InstanceScope(this, iteration).evaluate(expression);
    } finally {
      budget.depth--;
    }
  }

  /** The instances of one of this module's blocks, or nothing if they cannot be known. */
  turnsOf(block: Repeatable): readonly Turn[] | undefined {
    if (this.expansions.has(block)) return this.expansions.get(block);
    const remember = (): Value => {
      this.expansions.set(block, expand(block, this));
      return UNKNOWN;
    };
    // As a named value, a count that depends on its own block is caught, and a long chain of them is followed.
    const repeats = block.count ?? block.forEach ?? block.enabled;
    if (repeats) this.once(`The ${repeats.name} of ${nameOf(block)}`, repeats, remember);
    else remember();
    const turns = this.expansions.get(block);
    if (turns && turns.length >= MANY_INSTANCES) this.invariants ??= { values: new Map(), varyingUses: 0 };
    return turns;
  }

  /** One scope for each of the call's turns, or nothing if those are not known or the module is not loaded. */
  childrenOf(call: ModuleCall): readonly PlanScope[] | undefined {
    const known = this.children?.get(call);
    if (known) return known;
    const turns = this.turnsOf(call);
    const config = this.config?.children.get(call.name);
    if (turns?.length === 0) return [];
    if (!turns || config?.status !== "loaded") return undefined;
    this.tree.admitModules(turns.length);
    const scopes = turns.map((turn) => this.childFor(config, call, turn));
    this.children ??= new Map();
    this.children.set(call, scopes);
    return scopes;
  }

  /** What holds for every instance of a called module. */
  anyChild(config: Config, call: ModuleCall): PlanScope {
    return this.childFor(config, call, ANY_TURN);
  }

  private childFor(config: Config, call: ModuleCall, turn: Turn): PlanScope {
    const child = this.child(config, this.callerOf(call, turn));
    child.calledBy = new BlockReferent(this, call, turn);
    return child;
  }

  schemaOf({ provider, mode, type }: Resource): BlockSchema | undefined {
    return schemaOfType(this.tree.schemaOf(provider), mode, type)?.block;
  }

  protected child(config: Config, caller: Caller<Value>): PlanScope {
    return new PlanScope(this.tree, config.module, caller, config);
  }

  protected lift(value: Value): Value {
    return value;
  }

  protected fail(code: Code, range: Range | undefined, detail: string): Value {
    // What is missing may be in a part of the module that could not be read.
    if (this.module.complete || code !== "undeclared-reference") this.tree.report(code, range, detail);
    return UNKNOWN;
  }

  protected replaceNull(value: Value, replacement: () => Value): Value {
    return value.kind === "null" ? replacement() : value;
  }

  protected convert(value: Value, type: Type, refuse: (problem: string) => Value): Value {
    const converted = this.tree.convert(value, type);
    if ("value" in converted) return converted.value;
    const detail = `This value was not converted: ${converted.problem}.`;
    return converted.isPastLimit
      ? this.fail("evaluation-limit", this.config?.callRange, detail)
      : refuse(converted.problem);
  }

  protected override conceal(value: Value, isEphemeral: boolean): Value {
    return isEphemeral ? EPHEMERAL : markSensitive(value);
  }

  protected override given(variable: Variable): Value | undefined {
    const value = super.given(variable);
    return value && this.caller === "root" ? input(`var.${variable.name}`, value) : value;
  }

  protected override missing({ name }: Variable): Value {
    return input(`var.${name}`, UNKNOWN);
  }

  protected override workspace(): Value {
    const unknown = input("terraform.workspace", presentValue(STRING));
    if (this.tree.options.unknownWorkspace) return unknown;
    const value = super.workspace();
    if (value.kind !== "string") return value;
    if (value.value === "default" && this.tree.inputs.lacksDefaultWorkspace) return unknown;
    this.tree.workspace = value.value;
    return value;
  }

  protected override path(name: string, at: Range): Value {
    if (!this.tree.options.unknownRootFolder) return super.path(name, at);
    return name === "module" ? stringValue(withSlashes(this.module.directory)) : presentValue(STRING);
  }

  protected resource(resource: Resource, at: Range): Value {
    const turns = this.turnsOf(resource);
    if (resource.mode === "ephemeral") return EPHEMERAL;
    if (!turns) return withFacts(UNKNOWN, { from: this.referenceTo(resource) });
    return gather(resource, turns, (turn) => this.instance(resource, turn, at));
  }

  /** The object that a reference to one instance gives. Each of its attributes goes through `filter`. */
  instance(resource: Resource, turn: Turn, at: Range, filter = (value: Value) => value): Value {
    const referent = new BlockReferent(this, resource, turn);
    const { kept } = this.tree.options;
    const remember = (path: string, compute: () => Value): Value =>
      filter(this.once(referent.address + path, at, kept ? () => kept(referent, path.slice(1), compute()) : compute));
    const values = new BlockValues(new InstanceScope(this, turn), resource.body, this.schemaOf(resource));
    return values.asSeenByOthers(remember, referenceTo(referent));
  }

  protected call(call: ModuleCall, at: Range): Value {
    const turns = this.turnsOf(call);
    if (!turns) return withFacts(UNKNOWN, { from: this.referenceTo(call) });
    const children = this.childrenOf(call);
    return gather(call, turns, (turn, index) => {
      const from = this.referenceTo(call, turn);
      return children?.[index]?.outputs(at, from) ?? partialObject(NO_PARTS, from);
    });
  }

  private referenceTo(block: Resource | ModuleCall, turn?: Turn): Derivation {
    return referenceTo(new BlockReferent(this, block, turn));
  }

  /** Each output is worked out alone, since two modules may well use each other's. */
  private outputs(at: Range, from: Derivation): Value {
    const outputs = new LazyMap(this.module.outputs, (name) => this.output(name, at));
    return this.module.complete ? objectValue(outputs) : partialObject(outputs, from);
  }
}

const planScopeOf = /* @__PURE__ */ memoize((config: Config): PlanScope => {
  const { parent, call, module, inputs } = config;
  return parent && call
    ? planScopeOf(parent).anyChild(config, call)
    : new PlanScope(new PlanTree(module, inputs, ignoreProblems), module, "root", config);
});

/** The names that hold for every instance of a node. */
export function scopeOf(config: Config): Scope {
  const scope = planScopeOf(config);
  // An editor keeps a tree for a long time, and asks many questions.
  const { budget } = scope.tree;
  budget.remaining = Math.max(budget.remaining, MAX_WORK);
  return new InstanceScope(scope);
}
