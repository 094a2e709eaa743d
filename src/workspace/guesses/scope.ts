import { relative, sep } from "node:path";
import type { Repetition } from "../../config/blocks/meta-arguments.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Variable } from "../../config/blocks/variable.js";
import type { Module } from "../../config/module.js";
import type { FunctionTable } from "../../hcl/evaluation/evaluate.js";
import { standardFunctions } from "../../hcl/functions/index.js";
import type { Expression } from "../../hcl/syntax.js";
import { createBudget } from "../../hcl/values/budget.js";
import { stringValue } from "../../hcl/values/value.js";
import { confinedFiles } from "../../load/confined-files.js";
import type { Loader } from "../../load/loader.js";
import { Context } from "./expression.js";
import { ANY_NAME, ANYTHING, allOf, conform, type Entry, type Guess, group, lazy, listOf, orElse } from "./guess.js";

/** What all guessing in one root's tree shares. */
export class RootScope {
  steps = 0;
  depth = 0;
  readonly budget = createBudget();
  private table: FunctionTable | undefined;

  constructor(
    readonly loader: Loader,
    readonly module: Module,
  ) {}

  get functions(): FunctionTable {
    const { engine, directory } = this.module;
    this.table ??= standardFunctions({ engine, files: confinedFiles(this.loader.files, directory) });
    return this.table;
  }
}

/** What a module's variable is set to. Nothing means that it is left out. */
export type Inputs = (variable: Variable) => Guess | undefined;

/** The names of one module at one place in a tree. */
export class ModuleScope {
  /** Whether anything so far would have come out differently under another caller. */
  usedInputs = false;
  readonly context: Context = new Context(this);
  private readonly known = new Map<string, () => Guess>();

  constructor(
    readonly root: RootScope,
    readonly module: Module,
    private readonly inputs: Inputs,
  ) {}

  /** The value of `namespace.name`. */
  named(namespace: string, name: string): Guess {
    const address = `${namespace}.${name}`;
    const guess = this.known.get(address) ?? lazy(() => this.lookUp(namespace, name));
    this.known.set(address, guess);
    return guess();
  }

  /** What one of this module's calls gives its child. */
  inputsOf(call: ModuleCall): Inputs {
    return ({ name }) => {
      const argument = call.body.attributes.find((attribute) => attribute.name === name);
      return argument && this.inside(call).guess(argument.expression);
    };
  }

  private inside({ forEach }: Pick<Repetition, "forEach">): Context {
    return forEach ? withIterator(this.context, "each", forEach.expression) : this.context;
  }

  private lookUp(namespace: string, name: string): Guess {
    const { module, root } = this;
    if (namespace === "var") return this.variable(name);
    if (namespace === "local") {
      const local = module.locals.get(name);
      return local ? this.context.guess(local.attribute.expression) : ANYTHING;
    }
    const start = root.module.directory;
    const text = new Map([
      ["count.index", ANY_NAME],
      ["path.cwd", start],
      ["path.root", "."],
      ["path.module", relative(start, module.directory) || "."],
      ["terraform.workspace", root.loader.env.TF_WORKSPACE || ANY_NAME],
    ]).get(`${namespace === "tofu" ? "terraform" : namespace}.${name}`);
    return text ? [stringValue(text.replaceAll(sep, "/"))] : this.resource(`${namespace}.${name}`);
  }

  private variable(name: string): Guess {
    const variable = this.module.variables.get(name);
    if (!variable) return ANYTHING;
    this.usedInputs = true;
    const fallback = variable.default ? [variable.default] : ANYTHING;
    const given = this.inputs(variable);
    if (!given) return fallback;
    return conform(variable.nullable ? given : orElse(given, fallback), variable.type);
  }

  /** A provider keeps the arguments that it is given, as in `filemd5(data.archive_file.code.output_path)`. */
  private resource(address: string): Guess {
    const resource = this.module.resources.get(address);
    if (!resource) return ANYTHING;
    const context = this.inside(resource);
    const entries = resource.body.attributes.map(
      (attribute): Entry => ({
        key: () => [stringValue(attribute.name)],
        value: lazy(() => orElse(context.guess(attribute.expression), ANYTHING)),
      }),
    );
    const instance: Guess = [{ kind: "group", entries, open: true }];
    return resource.count || resource.forEach ? listOf([() => instance]) : instance;
  }
}

/** Every turn of a loop at once. */
export function anyEntry(context: Context, collection: Expression): Entry {
  const whole = lazy(() => context.guess(collection));
  return { key: lazy(() => allOf(whole(), "key")), value: lazy(() => allOf(whole(), "value")) };
}

/** Binds `each`, or the iterator of a dynamic block. */
export function withIterator(context: Context, name: string, collection: Expression): Context {
  const { key, value } = anyEntry(context, collection);
  const iterator = group([
    { key: () => [stringValue("key")], value: key },
    { key: () => [stringValue("value")], value },
  ]);
  return context.bind(name, () => iterator);
}
