import { CODES, type Code } from "../../diagnostics/codes.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { otherEngineAdvice } from "../../engines/engines.js";
import { hasFeature } from "../../engines/releases.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { traitsOf } from "../../hcl/functions/traits.js";
import { callsIn, type Reference, referencesIn } from "../../hcl/references.js";
import type { Attribute, Expression } from "../../hcl/syntax.js";
import { convert } from "../../hcl/values/convert.js";
import { isKnown } from "../../hcl/values/measure.js";
import type { Type } from "../../hcl/values/type.js";
import { markSensitive, stringValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { type QuoteFilter, quote } from "../../util/wording.js";
import type { ModuleCall } from "../blocks/module-call.js";
import { decodeSubject, type Subject } from "../blocks/subject.js";
import type { Variable } from "../blocks/variable.js";
import type { Decoder } from "../decoder.js";
import type { Module } from "../module.js";
import { type Caller, ModuleScope } from "./scope.js";
import type { ScopeTree } from "./tree.js";

/** A value, and why it is unknown. */
export interface Outcome {
  readonly value: Value;
  /**
   * - `error`: an error has been reported
   * - `gap`: a function that tftree does not evaluate has been reported
   * - `input`: a root variable's value cannot be known here, which matters only if loading needs it
   */
  readonly trouble?: "error" | "gap" | "input" | undefined;
}

const FAILED: Outcome = { value: UNKNOWN, trouble: "error" };

/** Something that exists only later, during a plan. */
const NOT_YET_KNOWN: Outcome = { value: UNKNOWN };

function functionAt(range: Range | undefined, expression: Expression): string {
  return callsIn(expression).find(({ start, end }) => start === range?.start && end === range.end)?.name ?? "";
}

/** What may be known before `init`, when module sources are needed: no resources, and no outputs of modules. */
export class EarlyScope extends ModuleScope<Outcome> {
  constructor(
    tree: ScopeTree,
    module: Module,
    caller: Caller<Outcome> | "root",
    readonly decoder: Decoder,
  ) {
    super(tree, module, caller);
  }

  get onlyConstants(): boolean {
    return this.decoder.engine.earlyValues === "const-variables";
  }

  get hasConstVariables(): boolean {
    return hasFeature(this.decoder.engine, "const-variables", this.tree.inputs.engineVersion);
  }

  /** The scope of the module that one of this module's calls leads to. */
  below(call: ModuleCall, module: Module): EarlyScope {
    return new EarlyScope(this.tree, module, this.callerOf(call), this.decoder);
  }

  /** The scope of the module that a test run of this root loads. What the run does not set may come from elsewhere. */
  ofTestRun(given: readonly Attribute[], module: Module): EarlyScope {
    const argument = (variable: Variable): Outcome | undefined => {
      const attribute = given.find(({ name }) => name === variable.name);
      if (attribute) return this.evaluate(attribute.expression);
      return variable.default ? undefined : { value: UNKNOWN, trouble: "input" };
    };
    return new EarlyScope(this.tree, module, { argument }, this.decoder);
  }

  /** The value of an argument that loading cannot do without. If it is unknown, the reason has been reported. */
  required({ name, expression }: Attribute): Value {
    if (expression.kind === "string") return stringValue(expression.value);
    const { value, trouble } = this.evaluateEarly(expression, true);
    if (value.sensitive) {
      this.fail("sensitive-early-value", expression, `${quote(name)} cannot come from a sensitive or ephemeral value.`);
      return UNKNOWN;
    }
    if (value.kind === "unknown" && trouble === "input") {
      const detail = `${quote(name)} depends on a variable whose value cannot be known here.`;
      this.tree.report("unknown-input", expression, detail);
    } else if (value.kind === "unknown" && !trouble) {
      const advice = ["Use only constants, locals, and variables that have const = true."];
      if (this.usesPlainVariable(expression)) advice.push(otherEngineAdvice(this.decoder.engine));
      this.fail("unknown-early-value", expression, `${quote(name)} must be known before any plan. ${advice.join(" ")}`);
    }
    return value;
  }

  evaluate(expression: Expression): Outcome {
    return this.evaluateEarly(expression, false);
  }

  override variable(name: string, at?: Range): Outcome {
    const variable = this.module.variables.get(name);
    if (this.onlyConstants && variable?.constant === false) return NOT_YET_KNOWN;
    if (!variable?.refusesEarlyUse || !this.hasConstVariables) return super.variable(name, at);
    return this.fail("not-known-early", at, `This is needed before any plan, but var.${name} has const = false.`);
  }

  fail(code: Code, range: Range | undefined, detail: string): Outcome {
    this.tree.report(code, range, detail);
    return FAILED;
  }

  /** A constant is unknown only after an error. */
  protected lift(value: Value): Outcome {
    return isKnown(value) ? { value } : { value, trouble: "error" };
  }

  protected replaceNull(outcome: Outcome, replacement: () => Outcome): Outcome {
    return outcome.value.kind === "null" ? replacement() : outcome;
  }

  protected convert(outcome: Outcome, type: Type, refuse: (problem: string) => Outcome): Outcome {
    if (outcome.trouble === "error") return outcome;
    const converted = convert(outcome.value, type, this.tree.budget);
    return "value" in converted ? { value: converted.value, trouble: outcome.trouble } : refuse(converted.problem);
  }

  protected override conceal({ value, trouble }: Outcome): Outcome {
    return trouble === "error" ? FAILED : { value: markSensitive(value), trouble };
  }

  protected resource(): Outcome {
    return NOT_YET_KNOWN;
  }

  protected call(): Outcome {
    return NOT_YET_KNOWN;
  }

  protected override given(variable: Variable): Outcome | undefined {
    const outcome = super.given(variable);
    if (!outcome || isKnown(outcome.value)) return outcome;
    if (this.caller === "root") {
      const input = this.tree.inputs.variables?.get(variable.name);
      return !input || "value" in input ? { value: outcome.value, trouble: "input" } : FAILED;
    }
    if (outcome.trouble) return outcome;
    const detail = `${quote(variable.name)} is a const variable, so its value must be known before any plan.`;
    return this.fail("unknown-early-value", this.givenAt(variable), detail);
  }

  protected override missing({ name, range }: Variable): Outcome {
    const call = this.caller === "root" ? undefined : this.caller.call;
    if (!call) {
      const advice = `Give it a default, or set it with --var, --var-file, a tfvars file or TF_VAR_${name}.`;
      return this.fail("missing-variable-value", range, `var.${name} is needed to load the configuration. ${advice}`);
    }
    if (this.decoder.engine.checksCallArguments) return FAILED;
    return this.fail("missing-variable-value", call.range, `Set ${quote(name)}, which is needed to load the module.`);
  }

  /** With `direct`, even Terraform refuses a reference to anything that exists only during a plan. */
  private evaluateEarly(expression: Expression, direct: boolean): Outcome {
    const { tree } = this;
    const values = new Map<string, Value>();
    let trouble: Outcome["trouble"];
    for (const reference of referencesIn(expression)) {
      const subject = decodeSubject(reference, this.decoder);
      const outcome = subject ? this.lookUpEarly(subject, reference, direct) : FAILED;
      if (subject) values.set(subject.address, outcome.value);
      if (trouble !== "error") trouble = outcome.trouble ?? trouble;
    }
    if (trouble === "error") return FAILED;

    const report: Report = (code, range, detail, related) => {
      const name = code === "unevaluated-function" ? functionAt(range, expression) : "";
      if (this.onlyConstants && (name.startsWith("provider::") || traitsOf({ name }).isImpure)) return;
      if (name.startsWith("provider::")) {
        const reason = "A provider's function cannot be called before the provider is installed.";
        trouble = this.fail("not-known-early", range, reason).trouble;
        return;
      }
      tree.report(code, range, detail, related);
      if (trouble !== "error") trouble = CODES[code][0] === "error" ? "error" : "gap";
    };
    const { functions, budget } = tree;
    const attribute = (root: string, name: string): Value | undefined => values.get(`${root}.${name}`);
    const quoteFilter = (): QuoteFilter | undefined => this.discretion.filter();
    const value = evaluate(expression, { variable: () => UNKNOWN, attribute, functions, budget, quoteFilter }, report);
    return { value, trouble: isKnown(value) ? undefined : trouble };
  }

  private lookUpEarly(subject: Subject, reference: Reference, direct: boolean): Outcome {
    const { kind, name, address } = subject;
    const { module, onlyConstants } = this;
    if (kind === "var" || kind === "local") {
      const declared = kind === "var" ? module.variables.has(name) : module.locals.has(name);
      const outcome = this.lookUp(subject, reference);
      if (outcome.trouble !== "error" || !declared || onlyConstants) return outcome;
      const detail = `This is needed before any plan, but ${address} could not be worked out.`;
      return this.fail("unavailable-early-value", reference, detail);
    }
    const isWorkspace = (kind === "terraform" || kind === "tofu") && name !== "applying";
    if (kind === "path" || (isWorkspace && !onlyConstants)) return this.lookUp(subject, reference);
    if (direct || !onlyConstants) {
      const detail = `This is needed before any plan, when ${address} has no value yet. Use only variables and locals.`;
      return this.fail("not-known-early", reference, detail);
    }
    return kind === "resource" || kind === "module" ? this.lookUp(subject, reference) : NOT_YET_KNOWN;
  }

  /** Whether an expression depends on a variable that is not const, directly or through locals. */
  private usesPlainVariable(expression: Expression): boolean {
    const waiting = new Set([expression]);
    for (const next of waiting) {
      for (const {
        root,
        steps: [step],
      } of referencesIn(next)) {
        const name = step?.kind === "attribute" ? step.name : "";
        if (root === "var" && this.module.variables.get(name)?.constant === false) return true;
        const local = root === "local" && this.module.locals.get(name);
        if (local) waiting.add(local.attribute.expression);
      }
    }
    return false;
  }
}
