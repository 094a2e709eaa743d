import { applyFunction, applyOperator } from "../../hcl/evaluation/apply.js";
import { type FunctionName, functionName, traitsOf } from "../../hcl/functions/traits.js";
import type { BinaryExpression, CallExpression, UnaryExpression } from "../../hcl/syntax.js";
import { isKnown } from "../../hcl/values/measure.js";
import { boolValue, type Value } from "../../hcl/values/value.js";
import { ownEntry } from "../../util/collections.js";
import { byKey, memoize } from "../../util/memoize.js";
import { allOf, elementsOf, isInOrder, setOf } from "./collections.js";
import type { GuessContext } from "./context.js";
import { COLLECTION_FUNCTIONS, type FunctionRules, PASSING_FUNCTIONS } from "./functions.js";
import {
  derivedFrom,
  exactValues,
  fromTexts,
  type Guess,
  isOpen,
  lazy,
  mayBe,
  OUTSIDE,
  PLAIN,
  textsOf,
  union,
} from "./guess.js";
import type { GuessTree } from "./scope.js";
import { decoded, TEXT_FUNCTIONS } from "./text-functions.js";
import { globTexts, isExact, MAX_OPTIONS, type Text } from "./texts.js";

/** What a call's argument may be. */
export function argumentOf(call: CallExpression, index: number, context: GuessContext): Guess {
  const node = call.arguments[index];
  const spread = call.expandsLast && index >= call.arguments.length - 1 ? call.arguments.at(-1) : undefined;
  return spread ? allOf(context.guess(spread), "value") : node ? context.guess(node) : [];
}

function ruleIn(rules: FunctionRules, name: string): FunctionRules[FunctionName] {
  return ownEntry(rules, name);
}

export function guessCall(call: CallExpression, context: GuessContext): Guess {
  const own = context.scope.ownCall?.(call, context);
  if (own) return own;
  const name = functionName(call);
  const { tree } = context.scope;
  const { gives, reads, renders, catches } = traitsOf(call);
  if (gives === "name" && (reads || catches)) return PLAIN;
  if (reads || renders) return guessFileCall(call, context);
  if (name === "convert") return argumentOf(call, 0, context);
  const args = argumentsOf(call, context);
  if (!args) return gives === "name" ? PLAIN : spreadCall(name, call, context);
  if (name.startsWith("provider::")) return union([OUTSIDE, decoded(args.flat())]);
  const passing = ruleIn(PASSING_FUNCTIONS, name);
  if (passing) return passing(...args);
  // A conversion is left to the real function where it can be, since it may make a text of a number.
  const isSame = gives === "same";
  if (isSame && !name.startsWith("to")) return args[0] ?? [];

  // What is known in full goes to the real function. Only the rest needs a rule.
  const [first = [], ...others] = args;
  const exact = new Set(first.filter((option) => exactValues([option])));
  const results = exact.size > 0 ? runFunction(name, [[...exact], ...others], tree) : undefined;
  const rest = results ? first.filter((option) => !exact.has(option)) : first;
  if (results && rest.length === 0) return results;
  const rule = ruleIn(COLLECTION_FUNCTIONS, name) ?? ruleIn(TEXT_FUNCTIONS, name) ?? derivedFrom;
  return union([results ?? [], gives === "name" ? PLAIN : isSame ? rest : rule(rest, ...others)]);
}

/** Nothing if the last is spread, and its order is not known. */
function argumentsOf(call: CallExpression, context: GuessContext): Guess[] | undefined {
  const args = call.arguments.map((argument) => context.guess(argument));
  if (!call.expandsLast) return args;
  const list = args.pop() ?? [];
  return isInOrder(list) ? [...args, ...elementsOf(list).map((element) => element())] : undefined;
}

function spreadCall(name: string, call: CallExpression, context: GuessContext): Guess {
  const args = call.arguments.map((_, index) => argumentOf(call, index, context));
  if (name === "coalesce" || name === "coalescelist") return union(args);
  const takesAnyOrder = name === "merge" || name === "concat" || name === "setunion" || name === "setproduct";
  const rule = takesAnyOrder ? (PASSING_FUNCTIONS[name] ?? COLLECTION_FUNCTIONS[name]) : undefined;
  return (rule ?? derivedFrom)(...args);
}

/** The functions that read files see only what the repository has now. Which files there are is left open. */
function guessFileCall(call: CallExpression, context: GuessContext): Guess {
  const { reads, renders } = traitsOf(call);
  const { known } = context.scope.tree;
  const texts = (index: number): Text[] => textsOf(argumentOf(call, index, context));
  const contents = (): Guess => union(texts(0).map((path) => known.contentsOf(context.scope.locate(path))));
  if (reads === "folder") {
    return texts(0).length === 0 ? [] : setOf(() => [lazy(() => fromTexts(texts(1).flatMap(globTexts)))]);
  }
  if (!renders) return contents();
  const variables = lazy(() => argumentOf(call, 1, context));
  const render = (text: Text): Guess => {
    if (!isExact(text)) return union([fromTexts([text]), derivedFrom(variables())]);
    const template = known.parseTemplate(text);
    return template ? context.inTemplate(variables).guess(template) : [];
  };
  return union((reads ? textsOf(contents()) : texts(0)).map(render));
}

/** Many roots decode the same files. */
const decodedBy = /* @__PURE__ */ memoize((_text: Value) => memoize(byKey<Value | undefined>));

function runFunction(name: string, args: readonly Guess[], tree: GuessTree): Guess | undefined {
  const definition = tree.functions.get(name);
  if (!definition) return undefined;
  return runOnAll(args, (values) => {
    const [text] = values;
    if (!text || !name.endsWith("decode")) return applyFunction(definition, values, tree.budget);
    return decodedBy(text)(name, () => applyFunction(definition, values, tree.budget));
  });
}

/** Runs `apply` on each combination of values. Gives nothing unless all of them, and all results, are known in full. */
function runOnAll(inputs: readonly Guess[], apply: (values: Value[]) => Value | undefined): Guess | undefined {
  let rows: Value[][] = [[]];
  for (const input of inputs) {
    const values = exactValues(input);
    if (!values || (rows.length > 1 && rows.length * values.length > MAX_OPTIONS)) return undefined;
    rows = rows.flatMap((row) => values.map((value) => [...row, value]));
  }
  const results = rows.flatMap((row) => apply(row) ?? []);
  return results.every((value) => isKnown(value)) ? union([results]) : undefined;
}

export function guessOperation(node: UnaryExpression | BinaryExpression, context: GuessContext): Guess {
  const { operator } = node;
  const run = (...operands: Guess[]): Guess =>
    runOnAll(operands, (values) => applyOperator(operator, values, context.scope.tree.budget)) ?? PLAIN;
  if (node.kind === "unary") return run(context.guess(node.operand));
  const left = context.guess(node.left);
  if (operator === "&&" || operator === "||") {
    const decisive = operator === "||";
    if (!mayBe(left, !decisive)) return [boolValue(decisive)];
    const right = context.guess(node.right);
    const outcomes = [true, false].filter((side) => mayBe(right, side) || (side === decisive && mayBe(left, side)));
    return outcomes.map(boolValue);
  }
  const right = context.guess(node.right);
  const isNullTest = (operator === "==" || operator === "!=") && right.length === 1 && right[0]?.kind === "null";
  if (!isNullTest) return run(left, right);
  if (left.some(isOpen)) return PLAIN;
  return union(left.map(({ kind }) => [boolValue((kind === "null") === (operator === "=="))]));
}
