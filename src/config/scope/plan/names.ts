import type { Range } from "../../../diagnostics/source.js";
import { ENGINES } from "../../../engines/engines.js";
import { evaluate } from "../../../hcl/evaluation/evaluate.js";
import type { FunctionTable, Invariants } from "../../../hcl/evaluation/scope.js";
import type { Step } from "../../../hcl/references.js";
import type { Attribute, Expression } from "../../../hcl/syntax.js";
import type { Lead, PathStep, Sources, TracedScope } from "../../../hcl/trace/lead.js";
import type { Budget } from "../../../hcl/values/budget.js";
import { partialObject, stringValue, UNKNOWN, type Value } from "../../../hcl/values/value.js";
import type { QuoteFilter } from "../../../util/wording.js";
import { subjectOf } from "../../blocks/subject.js";
import type { Iteration } from "../scope.js";
import { originOfElement, originOfName } from "./origins.js";
import type { PlanScope } from "./plan-scope.js";

/** The name that a `dynamic` block binds. */
interface BoundIterator {
  readonly name: string;
  readonly value: Value;
  /** The block's `for_each`, and the step from it to this element. */
  readonly collection: Lead;
  readonly element: PathStep;
  readonly outer: BoundIterator | undefined;
}

/** What an expression can see: the names of its module, of its block's instance, and of `dynamic` blocks around it. */
export class InstanceScope implements TracedScope {
  readonly functions: FunctionTable;
  readonly budget: Budget;
  readonly engineMayKnowMore = true;
  readonly invariants: Invariants | undefined;

  constructor(
    readonly scope: PlanScope,
    private readonly iteration?: Iteration<Value>,
    private readonly iterator?: BoundIterator,
  ) {
    this.functions = scope.tree.functions;
    this.budget = scope.tree.budget;
    this.invariants = scope.invariants;
  }

  evaluate(expression: Expression): Value {
    if (expression.kind === "string") return stringValue(expression.value);
    const { report, options } = this.scope.tree;
    const value = evaluate(expression, this, (code, range, detail) => {
      options.onEvaluated?.(expression, this);
      report(code, range, detail);
    });
    options.onEvaluated?.(expression, this);
    return value;
  }

  quoteFilter(): QuoteFilter | undefined {
    return this.scope.discretion.filter();
  }

  evaluateArgument(attribute: Attribute): Value {
    return this.evaluate(this.scope.tree.expressionOf(attribute));
  }

  withIterator(name: string, value: Value, forEach: Expression, element: PathStep): InstanceScope {
    const collection = { expression: forEach, scope: this };
    return new InstanceScope(this.scope, this.iteration, { name, value, collection, element, outer: this.iterator });
  }

  origin(node: Expression, path: readonly PathStep[]): Sources | undefined {
    if (node.kind !== "variable") return undefined;
    const iterator = this.iteratorNamed(node.name);
    if (iterator) return originOfElement(iterator.collection, iterator.element, path);
    return originOfName(node, path, this.scope, this.iteration);
  }

  variable(name: string): Value {
    return this.iteratorNamed(name)?.value ?? UNKNOWN;
  }

  attribute(root: string, name: string, at: Range): Value | undefined {
    if (this.iteratorNamed(root)) return undefined;
    if (root === "var") return this.scope.variable(name, at);
    if (root === "local") return this.scope.local(name, at);
    if (root === "each" || root === "count") this.noteVarying();
    const first: Step = { kind: "attribute", name };
    const found = this.lookUp(root, [first], at);
    if (found) return found;
    // This is only the start of a name, such as `data.aws_ami`.
    const get = (second: string): Value | undefined =>
      this.lookUp(root, [first, { kind: "attribute", name: second }], at);
    return partialObject({ get, keys: () => [] });
  }

  private lookUp(root: string, steps: readonly Step[], at: Range): Value | undefined {
    const subject = subjectOf(
      { root, steps, source: at.source, start: at.start, end: at.end },
      { engine: ENGINES[this.scope.module.engine] },
    );
    return subject && this.scope.lookUp(subject, at, this.iteration);
  }

  private iteratorNamed(name: string): BoundIterator | undefined {
    let { iterator } = this;
    while (iterator && iterator.name !== name) iterator = iterator.outer;
    if (iterator) this.noteVarying();
    return iterator;
  }

  private noteVarying(): void {
    if (this.invariants) this.invariants.varyingUses++;
  }
}
