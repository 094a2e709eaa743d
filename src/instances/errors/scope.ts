// The scopes in which errors are looked for. An error must be certain, so they know less than those of `instancesOf`.

import type { Local } from "../../config/blocks/named-values.js";
import type { Resource } from "../../config/blocks/resource.js";
import type { Subject } from "../../config/blocks/subject.js";
import type { Variable } from "../../config/blocks/variable.js";
import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import { checkValidations } from "../../config/scope/conditions.js";
import { gather, type Repeatable, type Turn } from "../../config/scope/plan/expansion.js";
import { InstanceScope } from "../../config/scope/plan/names.js";
import { PlanScope } from "../../config/scope/plan/plan-scope.js";
import { type PlanOptions, PlanTree } from "../../config/scope/plan/plan-tree.js";
import type { Caller } from "../../config/scope/scope.js";
import type { RootInputs } from "../../config/scope/variables.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import type { Peeks } from "../../hcl/native/nodes.js";
import type { Attribute } from "../../hcl/syntax.js";
import { deadEnd } from "../../hcl/trace/lead.js";
import { LazyMap } from "../../hcl/values/lazy-map.js";
import { isKnown, isSensitive } from "../../hcl/values/measure.js";
import { BOOL } from "../../hcl/values/type.js";
import {
  innerValues,
  markIf,
  markSensitive,
  partialObject,
  presentValue,
  UNKNOWN,
  type Value,
  withFacts,
} from "../../hcl/values/value.js";
import { memoize } from "../../util/memoize.js";
import { checkDroppedAttributes } from "./dropped-attributes.js";
import { hidden, type Mark, withMarks } from "./marks.js";
import { isConstant } from "./shortcuts.js";
import type { Selection } from "./variation.js";

/** How to search for errors. */
export interface ErrorSearchOptions extends PlanOptions {
  /** Whether validation evaluates every local value, to meet their cycles. `check` has a rule for those instead. */
  readonly findsCycles?: boolean | undefined;
  /** True if the root module is certainly planned as a root. No library is held to the rules of one. */
  readonly isDeployed?: boolean | undefined;
  /** The blocks that the plan looks at. By default, all. */
  readonly selection?: Selection | undefined;
  /** Is told the header of each block that has an instance, and the place of each problem. */
  readonly onMet?: ((range: Range) => void) | undefined;
}

/** What the scopes of one search share. */
export class CheckTree extends PlanTree {
  declare readonly options: ErrorSearchOptions;

  constructor(
    rootModule: Module,
    inputs: RootInputs,
    report: Report,
    options: ErrorSearchOptions,
    override readonly mark: Mark,
  ) {
    super(rootModule, inputs, report, options);
    this.functions = withMarks(this.functions, mark);
  }
}

interface ConditionTurn extends Turn {
  readonly isForCondition?: boolean;
}

/** All the searches of one root share its `Peeks`, and so these. */
const constantsOf = /* @__PURE__ */ memoize((_peeks: Peeks) => new Map<Local, Value>());

export const ANY_RESOURCE = partialObject(new Map());

/** A provider may change the spelling of an argument, as from "West Europe" to "westeurope". Only its marks are certain. */
function marksOnly(value: Value): Value {
  if (value.kind === "unknown" && value.parts) return value;
  if (value.sensitive || !isSensitive(value)) return markIf(value.sensitive, UNKNOWN);
  if (!("entries" in value)) return withFacts(value, { items: innerValues(value).map(marksOnly) });
  return partialObject(new LazyMap(value.entries, (key) => marksOnly(value.entries.get(key) ?? UNKNOWN)));
}

/** A condition speaks of the argument as its author wrote it, unless that has capitals that a provider may drop. */
function asWritten(value: Value): Value {
  return "value" in value && !/[A-Z]/.test(`${value.value}`) ? value : marksOnly(value);
}

/** One instance of a module in a plan. */
export class CheckScope extends PlanScope {
  declare readonly tree: CheckTree;
  /** True in validation, where one turn stands for all and no instance need exist. */
  readonly isValidation: boolean = false;
  /** By variable: whether its value is acceptable. */
  private verdicts: Map<string, boolean> | undefined;

  /** The turns in which the engine certainly evaluates a block. */
  turnsToCheck(block: Repeatable): readonly Turn[] {
    const turns = this.turnsOf(block) ?? [];
    if (turns.length > 0) this.tree.options.onMet?.(block.range);
    return turns;
  }

  /** What a condition sees, in one turn of its resource if it has one. */
  namesOfConditions(resource?: Resource, turn: Turn = {}): InstanceScope {
    const own: ConditionTurn = { ...turn, isForCondition: true };
    const names = new InstanceScope(this, own);
    if (!resource) return names;
    const self = this.seen(resource, turn, resource.range, asWritten);
    const value = resource.mode === "ephemeral" ? this.conceal(self, true) : self;
    return names.withIterator("self", value, deadEnd(resource.range).expression, { key: undefined });
  }

  /** A value that is refused goes no further, as in the engines. */
  override variable(name: string, at?: Range): Value {
    const value = super.variable(name, at);
    const variable = this.module.variables.get(name);
    if (!variable) return value;
    if (this.tree.mark === "ephemeral" && !variable.ephemeral && isSensitive(value)) {
      const detail = `This is ephemeral, so var.${name} must say "ephemeral = true".`;
      this.tree.report("misplaced-ephemeral", this.givenAt(variable), detail);
      return UNKNOWN;
    }
    // Validation has tried the rules on an unknown value.
    if (variable.validations.length === 0 || (value.kind === "unknown" && !this.isValidation)) return value;
    return this.isValid(variable) ? value : UNKNOWN;
  }

  override local(name: string, at?: Range): Value {
    const local = this.module.locals.get(name);
    if (!local || this.tree.mark === "ephemeral" || !isConstant(local, this, 0)) return super.local(name, at);
    const constants = constantsOf(this.tree.peeks);
    const value = constants.get(local) ?? super.local(name, at);
    // One that fails is unknown, and each deployment must report that.
    if (!constants.has(local) && isKnown(value)) constants.set(local, value);
    return value;
  }

  override output(name: string, at?: Range): Value {
    const value = super.output(name, at);
    const output = this.module.outputs.get(name);
    if (this.tree.mark !== "ephemeral" || output?.ephemeral || !isSensitive(value)) return value;
    const detail = `This is ephemeral, but the output "${name}" is not. Use ephemeralasnull(), or in a called module "ephemeral = true".`;
    this.tree.report("misplaced-ephemeral", output?.value?.expression, detail);
    return UNKNOWN;
  }

  override lookUp(subject: Subject, at: Range, turn?: ConditionTurn): Value {
    const { kind, name, address } = subject;
    if (name === "applying" && (kind === "terraform" || kind === "tofu")) return this.conceal(presentValue(BOOL), true);
    const resource = turn?.isForCondition && kind === "resource" ? this.module.resources.get(address) : undefined;
    if (resource) return this.once(`${address} as written`, at, () => this.resource(resource, at, asWritten));
    return super.lookUp(subject, at, turn);
  }

  protected override given(variable: Variable): Value | undefined {
    const value = super.given(variable);
    if (value) checkDroppedAttributes(variable, value, this);
    return value;
  }

  protected override child(config: Config, caller: Caller<Value>): PlanScope {
    return new CheckScope(this.tree, config.module, caller, config);
  }

  protected override conceal(value: Value, isEphemeral: boolean): Value {
    if (isEphemeral === (this.tree.mark === "ephemeral")) return markSensitive(value);
    return isEphemeral ? UNKNOWN : hidden(value);
  }

  protected override resource(resource: Resource, at: Range, filter = marksOnly): Value {
    const turns = this.turnsOf(resource);
    const value = turns ? gather(resource, turns, (turn) => this.seen(resource, turn, at, filter)) : UNKNOWN;
    return resource.mode === "ephemeral" ? this.conceal(value, true) : value;
  }

  private seen(resource: Resource, turn: Turn, at: Range, filter: (value: Value) => Value): Value {
    // What a resource stores is never ephemeral.
    if (this.tree.mark === "ephemeral" && resource.mode !== "ephemeral") return ANY_RESOURCE;
    const { provider, lifecycle } = resource;
    const mayKeepOldValues = lifecycle !== undefined && lifecycle.ignoreChanges.length > 0;
    return this.instance(resource, turn, at, mayKeepOldValues ? marksOnly : provider.isBuiltIn ? undefined : filter);
  }

  private isValid(variable: Variable): boolean {
    this.verdicts ??= new Map();
    const { verdicts } = this;
    if (verdicts.has(variable.name)) return verdicts.get(variable.name) === true;
    const evaluate = (argument: Attribute): Value => this.namesOfConditions().evaluateArgument(argument);
    let holds: boolean | undefined;
    // The rules themselves see the value.
    verdicts.set(variable.name, true);
    try {
      holds = checkValidations(variable, this, evaluate);
      return holds;
    } finally {
      if (holds === undefined) verdicts.delete(variable.name);
      else verdicts.set(variable.name, holds);
    }
  }
}
