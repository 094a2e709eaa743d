import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { jsonTemplate } from "../../hcl/json-string.js";
import { asReference, stepName } from "../../hcl/references.js";
import type { CallExpression, Expression, ForExpression } from "../../hcl/syntax.js";
import { countValue } from "../../hcl/values/number.js";
import { stringValue, type Value } from "../../hcl/values/value.js";
import { APPROXIMATIONS, CARRIERS } from "./functions.js";
import {
  ANYTHING,
  allOf,
  anything,
  concatenate,
  type Entry,
  entriesOf,
  exactValues,
  type Guess,
  group,
  lazy,
  listOf,
  MOST_OPTIONS,
  select,
  textsOf,
  union,
} from "./guess.js";
import type { ModuleScope } from "./scope.js";

const MOST_STEPS = 500_000;
const DEEPEST = 300;
/** No variable can have this name. */
const SPLAT_ITEM = "*";

/** A module's names, and those that loops and templates add to them. */
export class Context {
  constructor(
    readonly scope: ModuleScope,
    readonly bound: (name: string) => Guess | undefined = () => undefined,
  ) {}

  bind(name: string | undefined, value: () => Guess): Context {
    return new Context(this.scope, (wanted) => (wanted === name ? value() : this.bound(wanted)));
  }

  /** Binds the two names of a `for`. */
  bindLoop({ keyName, valueName }: Pick<ForExpression, "keyName" | "valueName">, { key, value }: Entry): Context {
    return this.bind(keyName, key).bind(valueName, value);
  }

  guess(node: Expression): Guess {
    const { root } = this.scope;
    if (node.kind === "string") return [stringValue(node.value)];
    if (++root.steps > MOST_STEPS || root.depth >= DEEPEST) return ANYTHING;
    root.depth++;
    const guess = guessNode(node, this);
    root.depth--;
    return guess;
  }
}

/** The name of a function without the namespace that it may be given. */
export function functionName({ name }: CallExpression): string {
  return name.replace(/^core::/, "");
}

function guessNode(node: Expression, context: Context): Guess {
  const later = (inner: Expression): (() => Guess) => lazy(() => context.guess(inner));
  switch (node.kind) {
    case "number":
    case "literal":
      return [evaluate(node, undefined, ignoreProblems)];
    case "key":
      return [stringValue(node.name)];
    case "parentheses":
      return context.guess(node.inner);
    case "json-string": {
      const template = jsonTemplate(node, ignoreProblems);
      return template ? context.guess(template) : ANYTHING;
    }
    case "template":
      return node.passthrough ? context.guess(node.parts[0] as Expression) : guessText(node.parts, context);
    case "template-if":
      return choose(node.condition, context, (side) => guessText(side ? node.whenTrue : node.whenFalse, context));
    case "conditional":
      return choose(node.condition, context, (side) => context.guess(side ? node.whenTrue : node.whenFalse));
    case "tuple": {
      const entries = node.items.map((item, index) => ({ key: () => [countValue(index)], value: later(item) }));
      return [{ kind: "group", entries, written: "tuple" }];
    }
    case "object": {
      const entries = node.items.map(({ key, value }) => ({ key: later(key), value: later(value) }));
      return [{ kind: "group", entries, written: "object" }];
    }
    case "variable":
      return context.bound(node.name) ?? ANYTHING;
    case "get-attribute":
      return guessNamed(node, context) ?? select(context.guess(node.target), [node.name]);
    case "index":
      return guessNamed(node, context) ?? select(context.guess(node.target), textsOf(context.guess(node.key)));
    case "splat":
      return guessSplat(node.each, context.guess(node.target), context);
    case "splat-item":
      return context.bound(SPLAT_ITEM) ?? ANYTHING;
    case "for":
      return group(entriesOf(context.guess(node.collection)).map((entry) => loopEntry(node, context, entry)));
    case "call":
      return guessCall(node, context);
    case "unary":
      return evaluateAll([context.guess(node.operand)], context, ([operand]) => ({ ...node, operand })) ?? ANYTHING;
    case "binary": {
      const operands = [context.guess(node.left), context.guess(node.right)];
      return evaluateAll(operands, context, ([left, right]) => ({ ...node, left, right })) ?? ANYTHING;
    }
    default:
      return ANYTHING;
  }
}

function guessText(parts: readonly Expression[], context: Context): Guess {
  return concatenate(parts.map((part) => textsOf(context.guess(part))));
}

function choose(condition: Expression, context: Context, branch: (side: boolean) => Guess): Guess {
  const texts = textsOf(context.guess(condition));
  const [only] = texts.length === 1 ? texts : [];
  return only === "true" || only === "false" ? branch(only === "true") : union([branch(true), branch(false)]);
}

/** For the start of a reference, such as `var.name` or `data.type.name`. */
function guessNamed(node: Expression, { scope, bound }: Context): Guess | undefined {
  const reference = asReference(node);
  if (!reference || reference.steps.length !== (reference.root === "data" ? 2 : 1)) return undefined;
  return bound(reference.root) ? undefined : scope.named(reference.root, reference.steps.map(stepName).join("."));
}

/** A splat takes what is not a list for a list of one, and some groups may be either. */
function guessSplat(each: Expression, target: Guess, context: Context): Guess {
  const isList = (option: Guess[number]): boolean =>
    "items" in option || (option.kind === "group" && option.written === "tuple");
  const mayBeList = (option: Guess[number]): boolean => isList(option) || (option.kind === "group" && !option.written);
  const items = lazy(() =>
    union([allOf(target.filter(mayBeList), "value"), target.filter((option) => !isList(option))]),
  );
  return listOf([lazy(() => context.bind(SPLAT_ITEM, items).guess(each))]);
}

function loopEntry(node: ForExpression, outer: Context, entry: Entry): Entry {
  const context = outer.bindLoop(node, entry);
  const { key } = node;
  const value = lazy(() => context.guess(node.value));
  return { key: key ? lazy(() => context.guess(key)) : anything, value: node.groups ? () => listOf([value]) : value };
}

function guessCall(node: CallExpression, context: Context): Guess {
  const name = functionName(node);
  const args = node.arguments.map((argument) => context.guess(argument));
  const ruleIn = (table: typeof CARRIERS): (typeof CARRIERS)[string] | undefined =>
    Object.hasOwn(table, name) && !node.expandsLast ? table[name] : undefined;
  if (node.expandsLast && (name === "merge" || name === "concat")) {
    const spread = entriesOf(args.pop() ?? []).map(({ value }) => value());
    return CARRIERS[name]?.(...args, spread.flat()) ?? ANYTHING;
  }
  const results =
    ruleIn(CARRIERS)?.(...args) ??
    evaluateAll(args, context, (placeholders) => ({ ...node, arguments: placeholders })) ??
    ANYTHING;
  const approximate = ruleIn(APPROXIMATIONS);
  const known = results.filter(({ kind }) => kind !== "unknown");
  return approximate && known.length < results.length ? union([known, approximate(...args)]) : results;
}

/** Runs the real evaluator on each combination of inputs, if all are known in full. */
function evaluateAll(
  inputs: readonly Guess[],
  { scope: { root } }: Context,
  build: (placeholders: [Expression, Expression]) => Expression,
): Guess | undefined {
  let rows: Value[][] = [[]];
  for (const input of inputs) {
    const values = exactValues(input);
    if (!values?.length || rows.length * values.length > MOST_OPTIONS) return undefined;
    rows = rows.flatMap((row) => values.map((value) => [...row, value]));
  }
  const placeholders = inputs.map((_, index) => ({ kind: "variable", name: String(index) }));
  const node = build(placeholders as unknown as [Expression, Expression]);
  const { functions, budget } = root;
  const results = rows.map((row): Guess => {
    const value = evaluate(node, { variable: (name) => row[Number(name)], functions, budget }, ignoreProblems);
    // Null fails in nearly every function. Any other failure may be tftree's own, so nothing follows from it.
    return value.kind === "unknown" && node.kind === "call" && row[0]?.kind === "null" && row.length === 1
      ? []
      : [value];
  });
  return union(results);
}
