import type { Provider } from "../../../addresses/provider.js";
import type { Report } from "../../../diagnostics/diagnostic.js";
import type { Range } from "../../../diagnostics/source.js";
import type { Peeks } from "../../../hcl/native/nodes.js";
import type { Body, Expression } from "../../../hcl/syntax.js";
import type { TracedScope } from "../../../hcl/trace/lead.js";
import { createBudget } from "../../../hcl/values/budget.js";
import { type Conversion, convert } from "../../../hcl/values/convert.js";
import type { Type } from "../../../hcl/values/type.js";
import type { Value } from "../../../hcl/values/value.js";
import { memoize } from "../../../util/memoize.js";
import type { Module } from "../../module.js";
import { BUILT_IN_SCHEMA } from "../../schemas/built-in.js";
import type { BlockSchema, ProviderSchema, ProviderSchemas } from "../../schemas/schema-types.js";
import { ScopeTree } from "../tree.js";
import type { RootInputs } from "../variables.js";
import type { BodyLayout } from "./layout.js";
import { layOut } from "./layout.js";
import type { BlockReferent } from "./plan-scope.js";

const MAX_INSTANCES = 250_000;
const MAX_WORK_OF_TREE = 10_000_000;
const MAX_WORK_OF_RESOURCE = 5_000;
const MAX_WORK_OF_MODULE = 200_000;
/** However many instances there are. */
const MAX_WORK_IN_ALL = 50_000_000;

/** How much a plan without providers may take for granted. */
export interface PlanOptions {
  readonly schemas?: ProviderSchemas | undefined;
  /** True if any workspace may be in use. */
  readonly unknownWorkspace?: boolean | undefined;
  /** True for a library module. `path.root` is then unknown, and `path.module` is absolute. */
  readonly unknownRootFolder?: boolean | undefined;
  /** The syntax trees that other work on the same root has built. */
  readonly peeks?: Peeks | undefined;
  /** Is told each expression as its problems are reported, and when it has its value. */
  readonly onEvaluated?: ((expression: Expression, scope: TracedScope) => void) | undefined;
  /** What a reference to an argument gives, where a state keeps another value than the configuration's. */
  readonly kept?: ((instance: BlockReferent, name: string, configured: Value) => Value) | undefined;
  /** A lower limit on all the work. */
  readonly maxWork?: number | undefined;
}

/** Reports each limit once, since everything after it hits that limit too. */
function withOneLimit(report: Report): Report {
  const reached = new Set<string>();
  return (code, ...rest) => {
    if (!reached.has(code)) report(code, ...rest);
    if (code === "evaluation-limit" || code === "too-many-instances") reached.add(code);
  };
}

/** What the scopes of one plan share. */
export class PlanTree extends ScopeTree {
  /** The value of `terraform.workspace`, once an expression has asked for it. */
  workspace: string | undefined;
  /** What the mark `sensitive` of a value stands for. */
  readonly mark: "sensitive" | "ephemeral" = "sensitive";
  readonly layoutOf = memoize((body: Body, schema: BlockSchema | undefined): BodyLayout => layOut(body, schema, this));
  /** True once the blocks together have asked for more instances than the limit. */
  isFull = false;
  private readonly lastConversions = new Map<Type, { value: Value; result: Conversion }>();
  private instances = 0;
  private granted = MAX_WORK_OF_TREE;

  constructor(
    rootModule: Module,
    inputs: RootInputs,
    report: Report,
    readonly options: PlanOptions = {},
  ) {
    super(rootModule, inputs, withOneLimit(report), createBudget(MAX_WORK_OF_TREE), options.peeks);
  }

  /** Many instances are often given the same large value, which is then converted once. */
  convert(value: Value, type: Type): Conversion {
    if (!("items" in value || "entries" in value)) return convert(value, type, this.budget);
    const last = this.lastConversions.get(type);
    if (last?.value === value) return last.result;
    const result = convert(value, type, this.budget);
    this.lastConversions.set(type, { value, result });
    return result;
  }

  /** Makes room for instances, or reports that there is none. */
  admit(count: number, at: Range): boolean {
    if (count <= MAX_INSTANCES) this.isFull ||= this.instances + count > MAX_INSTANCES;
    if (count > MAX_INSTANCES || this.isFull) {
      const detail = `tftree works out up to ${MAX_INSTANCES} instances of resources and modules in one tree.`;
      this.report("too-many-instances", at, detail);
      return false;
    }
    this.instances += count;
    this.grant(count * MAX_WORK_OF_RESOURCE);
    return true;
  }

  admitModules(count: number): void {
    this.grant(count * MAX_WORK_OF_MODULE);
  }

  /** Once the budget has run out it stays empty, so that a runaway expression is not tried for each instance. */
  private grant(work: number): void {
    const granted = Math.min(work, (this.options.maxWork ?? MAX_WORK_IN_ALL) - this.granted);
    this.granted += granted;
    if (this.budget.remaining > 0) this.budget.remaining += granted;
  }

  schemaOf(provider: Provider): ProviderSchema | undefined {
    return provider.isBuiltIn ? BUILT_IN_SCHEMA : this.options.schemas?.get(provider.toString());
  }
}
