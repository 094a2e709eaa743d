import type { Repetition } from "../../config/blocks/meta-arguments.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Resource } from "../../config/blocks/resource.js";
import type { Variable } from "../../config/blocks/variable.js";
import type { Module } from "../../config/module.js";
import { type Caller, type Iteration, ModuleScope } from "../../config/scope/scope.js";
import { ScopeTree } from "../../config/scope/tree.js";
import type { Code } from "../../diagnostics/codes.js";
import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import type { FileAccess } from "../../hcl/functions/files.js";
import { asReference, formatReference } from "../../hcl/references.js";
import { argumentNamed } from "../../hcl/schema.js";
import type { Body, CallExpression, Expression } from "../../hcl/syntax.js";
import type { Type } from "../../hcl/values/type.js";
import { NULL, type Value } from "../../hcl/values/value.js";
import { memoize } from "../../util/memoize.js";
import { allOf, anyEntry, conform, group, listOf, namedEntry, orElse } from "./collections.js";
import { GuessContext } from "./context.js";
import { type Guess, type GuessEntry, LOST, lazy, OUTSIDE, PLAIN, textsOf, union } from "./guess.js";
import type { Text } from "./texts.js";

/** Where a call may lead. */
export interface Callees {
  readonly modules: Set<Module>;
  /** True if it may also lead to a module that is not read, such as a remote one. */
  isOpen: boolean;
}

/** What guessing needs to know of a root, besides its modules. */
interface GuessInputs {
  readonly files: FileAccess;
  readonly workspace: Guess;
  /** What stands for a required variable that nothing sets. */
  readonly missing: Guess;
  calleesOf(call: ModuleCall): Callees;
  /** The text of each file that a path may name. */
  contentsOf(path: Text): Guess;
  parseTemplate(text: string): Expression | undefined;
}

/** What all guessing in one root's tree shares. */
export class GuessTree extends ScopeTree {
  steps = 0;
  /** How many expressions are being guessed, each for the one before. */
  nesting = 0;

  constructor(
    rootModule: Module,
    readonly known: GuessInputs,
  ) {
    super(rootModule, { files: known.files }, ignoreProblems);
  }
}

type Repeated = Partial<Repetition>;

/** A ModuleScope that computes with guesses. It expands nothing: one scope stands for all instances of a call. */
export class GuessScope extends ModuleScope<Guess> {
  private readonly children = memoize((call: ModuleCall) =>
    memoize((module: Module) => new GuessScope(this.tree, module, this.guessedCaller(call))),
  );

  constructor(
    override readonly tree: GuessTree,
    module: Module,
    caller: Caller<Guess>,
  ) {
    super(tree, module, caller);
  }

  evaluate(expression: Expression, iteration?: Iteration<Guess>): Guess {
    return new GuessContext(this, iteration).guess(expression);
  }

  /** The path that the file functions mean. In a module, a relative one starts where the engine runs. */
  locate(path: Text): Text {
    return path;
  }

  /** The result of a function that only this scope has. */
  ownCall?(call: CallExpression, context: GuessContext): Guess | undefined;

  /** Every turn of a block at once. */
  readonly iterationOf = memoize((block: Repeated): Iteration<Guess> => {
    const each = anyEntry(() => (block.forEach ? this.evaluate(block.forEach.expression) : OUTSIDE));
    return {
      index: PLAIN,
      get key() {
        return each.key();
      },
      get value() {
        return each.value();
      },
    };
  });

  /** The scope of a module that one of this module's calls may lead to. */
  child(call: ModuleCall, module: Module): GuessScope {
    return this.children(call)(module);
  }

  /** The `content` of a `local_file` data source, if the resource is one. */
  localFileText(resource: Resource): Guess | undefined {
    if (resource.mode !== "data" || !/^local_(?:sensitive_)?file$/.test(resource.type)) return undefined;
    const path = argumentNamed(resource.body, "filename");
    const paths = path ? textsOf(this.evaluate(path.expression, this.iterationOf(resource))) : [];
    const texts = union(paths.map((text) => this.tree.known.contentsOf(text)));
    // Another resource may write the file first.
    return texts.length > 0 ? texts : OUTSIDE;
  }

  protected lift(value: Value): Guess {
    return [value];
  }

  protected fail(code: Code): Guess {
    if (code === "circular-reference" || code === "evaluation-limit") return LOST;
    // A test or a Stack has names of its own.
    return code === "undeclared-reference" ? OUTSIDE : [];
  }

  protected replaceNull(value: Guess, replacement: () => Guess): Guess {
    return orElse(value, replacement);
  }

  protected convert(value: Guess, type: Type): Guess {
    return conform(value, type);
  }

  /** A validation such as `contains(["dev", "prod"], var.name)` lists all that the variable can be. */
  protected override missing({ name, type, validations }: Variable): Guess {
    for (const { expression } of validations.map(({ condition }) => condition)) {
      const [list, item] = expression.kind === "call" && expression.name === "contains" ? expression.arguments : [];
      const reference = item && asReference(item);
      if (list && reference && formatReference(reference) === `var.${name}`) return allOf(this.evaluate(list), "value");
    }
    return conform(this.tree.known.missing, type);
  }

  protected override workspace(): Guess {
    return this.tree.known.workspace;
  }

  /** A provider keeps the arguments that it is given, as in `filemd5(data.archive_file.code.output_path)`. */
  protected resource(resource: Resource): Guess {
    return this.instances(resource, this.providerObject(resource.body, resource));
  }

  protected call(call: ModuleCall): Guess {
    const { modules, isOpen } = this.tree.known.calleesOf(call);
    const outputsOf = (module: Module): Guess => {
      const child = this.child(call, module);
      return group("object", () =>
        Array.from(module.outputs.keys(), (name) => namedEntry(name, () => child.output(name))),
      );
    };
    return this.instances(call, union([...Array.from(modules, outputsOf), isOpen ? OUTSIDE : []]));
  }

  /** A call whose arguments were not read, such as a Stack's component, may set any variable. */
  private guessedCaller(call: ModuleCall): Caller<Guess> {
    const caller = this.callerOf(call, this.iterationOf(call));
    if (!call.body.truncated) return caller;
    return {
      argument: (variable) =>
        caller.argument(variable) ?? [...OUTSIDE, ...(variable.default ? [variable.default] : [])],
    };
  }

  private providerObject(body: Body, resource: Resource): Guess {
    const text = this.localFileText(resource);
    const entries: GuessEntry[] = text ? [namedEntry("content", () => text)] : [];
    for (const attribute of body.attributes) {
      const value = lazy(() => orElse(this.evaluate(attribute.expression, this.iterationOf(resource)), () => OUTSIDE));
      entries.push(namedEntry(attribute.name, value));
      if (resource.type === "terraform_data" && attribute.name === "input") entries.push(namedEntry("output", value));
    }
    return [{ kind: "group", shape: "object", entries: () => entries, others: OUTSIDE }];
  }

  private instances(block: Repeated, instance: Guess): Guess {
    if (block.count) return listOf(() => [() => instance]);
    if (!block.forEach) return block.enabled ? [...instance, NULL] : instance;
    return group("object", () => [{ key: () => this.iterationOf(block).key ?? OUTSIDE, value: () => instance }]);
  }
}

/** One scope for all the calls of a module in a tree. Each variable may have the value that any of them gives it. */
export class MergedScope extends GuessScope {
  constructor(
    tree: GuessTree,
    module: Module,
    private readonly scopes: () => readonly GuessScope[],
  ) {
    super(tree, module, { argument: () => undefined });
  }

  override variable(name: string, at?: Range): Guess {
    return this.once(`var.${name}`, at, () => union(this.scopes().map((scope) => scope.variable(name, at))));
  }
}
