import { relative, sep } from "node:path";
import { CODES, type Code } from "../../diagnostics/codes/index.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { otherEngineAdvice } from "../../engines/engines.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { type Reference, referencesIn } from "../../hcl/references.js";
import type { Attribute, CallExpression, Expression } from "../../hcl/syntax.js";
import { isKnown, stringValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { didYouMean, quote } from "../../util/wording.js";
import type { ModuleCall } from "../blocks/module-call.js";
import { decodeSubject, type Subject } from "../blocks/subject.js";
import type { Module } from "../module.js";
import { FAILED, NOT_YET_KNOWN, type Outcome } from "./outcome.js";
import type { EarlyTree } from "./tree.js";
import { variableValue } from "./variables.js";

const MAX_REFERENCE_CHAIN = 500;

/** Terraform leaves these unknown until a plan. */
const IMPURE_FUNCTIONS = ["bcrypt", "plantimestamp", "timestamp", "uuid"];

/** Where a module's variables get their values. */
export type Caller = "root" | "test-run" | { readonly call: ModuleCall; readonly scope: EarlyScope };

/** The variables and locals of one module at one place in the tree, worked out before any plan and only when needed. */
export class EarlyScope {
  /** By address. Undefined while a value is being worked out. */
  private named: Map<string, Outcome | undefined> | undefined;

  constructor(
    readonly tree: EarlyTree,
    readonly module: Module,
    readonly caller: Caller,
  ) {}

  /** The value of an argument that loading cannot do without. If it is unknown, the reason has been reported. */
  required({ name, expression }: Attribute): Value {
    if (expression.kind === "string") return stringValue(expression.value);
    const { value, trouble } = this.evaluate(expression, true);
    if (value.sensitive) {
      this.fail("sensitive-early-value", expression, `${quote(name)} cannot come from a sensitive or ephemeral value.`);
      return UNKNOWN;
    }
    if (value.kind === "unknown" && !trouble) {
      const advice = `Use only constants, locals, and variables that have const = true.${this.usesPlainVariable(expression) ? ` ${otherEngineAdvice(this.tree.decoder.engine)}` : ""}`;
      this.fail("unknown-early-value", expression, `${quote(name)} must be known before any plan. ${advice}`);
    }
    return value;
  }

  /** With `direct`, even Terraform refuses a reference to anything that exists only during a plan. */
  evaluate(expression: Expression, direct = false): Outcome {
    const { tree } = this;
    const values = new Map<string, Value>();
    let trouble: Outcome["trouble"];
    for (const reference of referencesIn(expression)) {
      const subject = decodeSubject(reference, tree.decoder);
      const outcome = subject ? this.lookUp(subject, reference, direct) : FAILED;
      if (subject) values.set(subject.address, outcome.value);
      if (trouble !== "error") trouble = outcome.trouble ?? trouble;
    }
    if (trouble === "error") return FAILED;

    const report: Report = (code, range, detail, related) => {
      const name = code === "unevaluated-function" ? ((range as CallExpression).name ?? "") : "";
      if (tree.onlyConstants && (name.startsWith("provider::") || IMPURE_FUNCTIONS.includes(name))) return;
      if (name.startsWith("provider::")) {
        trouble = this.fail(
          "not-known-early",
          range,
          "A provider's function cannot be called before the provider is installed.",
        ).trouble;
        return;
      }
      tree.decoder.report(code, range, detail, related);
      if (trouble !== "error") trouble = CODES[code][0] === "error" ? "error" : "gap";
    };
    const { functions, budget } = tree;
    const attribute = (root: string, name: string): Value | undefined => values.get(`${root}.${name}`);
    const value = evaluate(expression, { variable: () => UNKNOWN, attribute, functions, budget }, report);
    return { value, trouble: trouble === "gap" && isKnown(value) ? undefined : trouble };
  }

  /** The value of a declared variable. */
  variable(name: string, range: Range): Outcome {
    const variable = this.module.variables.get(name);
    if (!variable) return this.undeclared("variable", name, range, this.module.variables.keys());
    if (this.tree.onlyConstants && !variable.constant) return NOT_YET_KNOWN;
    return this.once(`var.${name}`, range, () => variableValue(variable, this));
  }

  fail(code: Code, range: Range | undefined, detail: string): Outcome {
    this.tree.decoder.report(code, range, detail);
    return FAILED;
  }

  private lookUp({ kind, name, address }: Subject, reference: Reference, direct: boolean): Outcome {
    const { tree, module } = this;
    if (kind === "var" || kind === "local") {
      const declared = kind === "var" ? module.variables.has(name) : module.locals.has(name);
      const outcome = kind === "var" ? this.variable(name, reference) : this.local(name, reference);
      if (outcome.trouble !== "error" || !declared || tree.onlyConstants) return outcome;
      return this.fail(
        "unavailable-early-value",
        reference,
        `This is needed before any plan, but ${address} could not be worked out.`,
      );
    }
    if (kind === "path") return this.path(name, reference);
    if (!tree.onlyConstants && (kind === "terraform" || kind === "tofu")) {
      if (name !== "workspace") return this.undeclared(`${kind} value`, name, reference, ["workspace"]);
      return { value: stringValue(tree.inputs.workspace?.() ?? "default") };
    }
    if (direct || !tree.onlyConstants) {
      return this.fail(
        "not-known-early",
        reference,
        `This is needed before any plan, when ${address} has no value yet. Use only variables and locals.`,
      );
    }
    if (kind === "resource" && !module.resources.has(address))
      return this.undeclared("resource", address, reference, module.resources.keys());
    if (kind === "module" && !module.calls.has(name))
      return this.undeclared("module call", name, reference, module.calls.keys());
    return NOT_YET_KNOWN;
  }

  private local(name: string, range: Range): Outcome {
    const local = this.module.locals.get(name);
    if (!local) return this.undeclared("local value", name, range, this.module.locals.keys());
    return this.once(`local.${name}`, range, () => this.evaluate(local.attribute.expression));
  }

  private path(name: string, range: Range): Outcome {
    const root = this.tree.rootModule.directory;
    const path =
      name === "cwd"
        ? root
        : name === "root"
          ? "."
          : name === "module"
            ? relative(root, this.module.directory) || "."
            : undefined;
    if (path === undefined) return this.undeclared("path value", name, range, ["cwd", "module", "root"]);
    return { value: stringValue(path.replaceAll(sep, "/")) };
  }

  private once(address: string, range: Range, compute: () => Outcome): Outcome {
    this.named ??= new Map();
    if (this.named.has(address)) {
      return (
        this.named.get(address) ??
        this.fail("circular-reference", range, `${address} depends on itself. Break the loop.`)
      );
    }
    if (this.tree.depth >= MAX_REFERENCE_CHAIN) {
      return this.fail(
        "evaluation-limit",
        range,
        `tftree follows chains of up to ${MAX_REFERENCE_CHAIN} locals and variables.`,
      );
    }
    this.named.set(address, undefined);
    this.tree.depth++;
    const outcome = compute();
    this.tree.depth--;
    this.named.set(address, outcome);
    return outcome;
  }

  private undeclared(noun: string, name: string, range: Range, known: Iterable<string>): Outcome {
    return this.fail(
      "undeclared-reference",
      range,
      `There is no ${noun} named ${quote(name)}.${didYouMean(name, known)}`,
    );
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
