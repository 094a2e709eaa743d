import { relative } from "node:path";
import type { Code } from "../../diagnostics/codes.js";
import type { Range, Source } from "../../diagnostics/source.js";
import { argumentNamed } from "../../hcl/schema.js";
import type { Attribute, Expression } from "../../hcl/syntax.js";
import type { Type } from "../../hcl/values/type.js";
import { stringValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { memoize } from "../../util/memoize.js";
import { withSlashes } from "../../util/paths.js";
import { didYouMean, quote, quotingOnly } from "../../util/wording.js";
import type { ModuleCall } from "../blocks/module-call.js";
import type { Resource } from "../blocks/resource.js";
import type { Subject } from "../blocks/subject.js";
import type { Variable } from "../blocks/variable.js";
import type { Module } from "../module.js";
import { Discretion } from "./discretion.js";
import { circularDetail, NamedValues } from "./named-values.js";
import type { ScopeTree } from "./tree.js";
import { inputRange, inputValue } from "./variables.js";

/** Where a called module's variables get their values. */
export interface Caller<V> {
  readonly call?: ModuleCall | undefined;
  /** The scope that has the call, and the call's turn. */
  readonly scope?: object | undefined;
  readonly iteration?: Iteration<V> | undefined;
  /** Nothing means that the variable is left out. */
  argument(variable: Variable): V | undefined;
}

/** One turn of a block: `count.index`, or `each.key` and `each.value`. */
export interface Iteration<V> {
  readonly index?: V | undefined;
  readonly key?: V | undefined;
  readonly value?: V | undefined;
}

const discretionOf = memoize(({ rootModule, inputs }: ScopeTree) => new Discretion(rootModule, inputs.variables));

/**
 * What each name means in one module at one place in a tree. A name is worked out when it is first asked for, and once.
 * `V` is the kind of value: a subclass says how to compute with it, and what is known of resources and calls.
 */
export abstract class ModuleScope<V extends object> {
  readonly discretion: Discretion;
  private named: NamedValues<V> | undefined;

  constructor(
    readonly tree: ScopeTree,
    readonly module: Module,
    readonly caller: Caller<V> | "root",
  ) {
    this.discretion = discretionOf(tree);
    this.discretion.modules.add(module);
  }

  /** For work that words a message about a value. `quote` then hides what may be a secret. */
  discreetly<T>(work: () => T, isOpenFile?: (source: Source) => boolean): T {
    return quotingOnly((text) => this.discretion.filter(isOpenFile)?.(text) ?? true, work);
  }

  /** The value of an expression of this module. It asks `lookUp` for the names in it. */
  abstract evaluate(expression: Expression, iteration?: Iteration<V>): V;
  /** A plain value as a `V`. */
  protected abstract lift(value: Value): V;
  /** What stands for a value that has a problem. */
  protected abstract fail(code: Code, range: Range | undefined, detail: string): V;
  protected abstract replaceNull(value: V, replacement: () => V): V;
  protected abstract convert(value: V, type: Type, refuse: (problem: string) => V): V;
  protected abstract resource(resource: Resource, at: Range): V;
  protected abstract call(call: ModuleCall, at: Range): V;

  /** Marks the value of a sensitive or ephemeral variable or output. */
  protected conceal(value: V, _isEphemeral: boolean): V {
    return value;
  }

  /** The value of a required variable that nothing sets. */
  protected missing(_variable: Variable): V {
    return this.lift(UNKNOWN);
  }

  protected workspace(): V {
    return this.lift(stringValue(this.tree.inputs.workspace?.() ?? "default"));
  }

  /** What the caller or the user gives a variable. */
  protected given(variable: Variable): V | undefined {
    if (this.caller !== "root") return this.caller.argument(variable);
    const { inputs, report } = this.tree;
    const input = inputs.variables?.get(variable.name);
    if (input) return this.lift(inputValue(input, variable, report));
    return inputs.unknownInputs ? this.lift(UNKNOWN) : undefined;
  }

  /** The value of the start of a reference, such as `var.region` or `data.aws_ami.base`. */
  lookUp({ kind, name, address }: Subject, at: Range, iteration?: Iteration<V>): V {
    const { module } = this;
    switch (kind) {
      case "var":
        return this.variable(name, at);
      case "local":
        return this.local(name, at);
      case "path":
        return this.path(name, at);
      case "terraform":
      case "tofu":
        if (name === "applying") return this.lift(UNKNOWN);
        return name === "workspace" ? this.workspace() : this.undeclared(`${kind} value`, name, at, ["workspace"]);
      case "count":
        return (name === "index" ? iteration?.index : undefined) ?? this.lift(UNKNOWN);
      case "each":
        return (name === "key" || name === "value" ? iteration?.[name] : undefined) ?? this.lift(UNKNOWN);
      case "module": {
        const call = module.calls.get(name);
        if (!call) return this.undeclared("module call", name, at, module.calls.keys());
        return this.once(address, at, () => this.call(call, at), call);
      }
      case "resource": {
        const resource = module.resources.get(address);
        if (!resource) return this.undeclared("resource", address, at, module.resources.keys());
        return this.once(address, at, () => this.resource(resource, at), resource);
      }
      default:
        return this.lift(UNKNOWN);
    }
  }

  /** The value that a variable is given, or else its default, in the variable's type. */
  variable(name: string, at?: Range): V {
    const variable = this.module.variables.get(name);
    if (!variable) return this.undeclared("variable", name, at, this.module.variables.keys());
    const compute = (): V => {
      const value = this.settle(variable);
      return variable.sensitive || variable.ephemeral ? this.conceal(value, variable.ephemeral) : value;
    };
    return this.once(`var.${name}`, at, compute, variable);
  }

  local(name: string, at?: Range): V {
    const local = this.module.locals.get(name);
    if (!local) return this.undeclared("local value", name, at, this.module.locals.keys());
    return this.once(`local.${name}`, at, () => this.evaluate(this.tree.expressionOf(local.attribute)), local);
  }

  /** One of this module's own outputs, as its caller gets it. */
  output(name: string, at?: Range): V {
    const output = this.module.outputs.get(name);
    if (!output) return this.undeclared("output", name, at, this.module.outputs.keys());
    return this.once(`output ${name}`, at, () => {
      if (!output.value) return this.lift(UNKNOWN);
      const expression = this.tree.expressionOf(output.value);
      const refuse = (problem: string): V =>
        this.fail(
          "wrong-type",
          expression,
          `The value of the output ${quote(name)} does not fit its type: ${problem}.`,
        );
      const given = this.evaluate(expression);
      const { type } = output;
      const value = type ? this.discreetly(() => this.convert(given, type, refuse)) : given;
      return output.sensitive || output.ephemeral ? this.conceal(value, output.ephemeral) : value;
    });
  }

  /** What one of this module's calls gives its child. */
  callerOf(call: ModuleCall, iteration?: Iteration<V>): Caller<V> {
    const argument = ({ name }: Variable): V | undefined => {
      const given = argumentOf(call, name);
      if (given) return this.evaluate(this.tree.expressionOf(given), iteration);
      return call.body.truncated ? this.lift(UNKNOWN) : undefined;
    };
    return { call, scope: this, iteration, argument };
  }

  /** Where the value of a variable is given, if that is in a file. */
  givenAt({ name }: Variable): Range | undefined {
    if (this.caller === "root") return inputRange(this.tree.inputs.variables?.get(name));
    return this.caller.call && argumentOf(this.caller.call, name)?.expression;
  }

  /** Works a value out once, and catches one that depends on itself. */
  protected once(address: string, at: Range | undefined, compute: () => V, declaration?: object): V {
    this.named ??= new NamedValues(this.tree.chain);
    return this.named.get(declaration ?? address, compute, () =>
      this.fail("circular-reference", at, circularDetail(address)),
    );
  }

  protected undeclared(noun: string, name: string, at: Range | undefined, known: Iterable<string>): V {
    return this.fail("undeclared-reference", at, `There is no ${noun} named ${quote(name)}.${didYouMean(name, known)}`);
  }

  private settle(variable: Variable): V {
    const { name, type, default: fallback } = variable;
    const given = this.given(variable);
    if (!given) return fallback ? this.lift(fallback) : this.missing(variable);
    const refuse = (detail: string): V =>
      this.fail("invalid-variable-value", this.givenAt(variable) ?? variable.range, detail);
    const value = variable.nullable
      ? given
      : this.replaceNull(given, () => (fallback ? this.lift(fallback) : refuse(`var.${name} cannot be null.`)));
    if (!type) return value;
    const isSecret = variable.sensitive || variable.ephemeral;
    const mismatch = (problem: string): V =>
      refuse(`The value of var.${name} does not fit its type${isSecret ? "" : `: ${problem}`}.`);
    return this.discreetly(() => this.convert(value, type, mismatch));
  }

  protected path(name: string, at: Range): V {
    const root = this.tree.rootModule.directory;
    const text = (path: string): V => this.lift(stringValue(withSlashes(path)));
    if (name === "module") return text(relative(root, this.module.directory) || ".");
    if (name === "root") return text(".");
    return name === "cwd" ? text(root) : this.undeclared("path value", name, at, ["cwd", "module", "root"]);
  }
}

export function argumentOf(call: ModuleCall, name: string): Attribute | undefined {
  return argumentNamed(call.body, name);
}
