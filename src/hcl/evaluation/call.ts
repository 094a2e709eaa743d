import { didYouMean, plural, quote } from "../../util/wording.js";
import { functionName } from "../functions/traits.js";
import type { CallExpression } from "../syntax.js";
import { coerce } from "../values/convert.js";
import { derived } from "../values/derivation.js";
import { hasUnknownLength } from "../values/equality.js";
import { certain, isUnordered } from "../values/loose.js";
import { isSensitive, measure } from "../values/measure.js";
import { ANY } from "../values/type.js";
import { describe, markIf, presentValue, UNKNOWN, unknownValue, type Value } from "../values/value.js";
import { type Context, problem } from "./context.js";
import { evaluateNode } from "./node.js";
import type { CallSite, FunctionDefinition } from "./scope.js";

/** Not an Error: `try` meets many of these, and a stack trace is slow to make. */
export class CallStopped {
  constructor(
    readonly code: "invalid-function-call" | "wrong-argument-count" | "unevaluated-function",
    readonly reason: string,
    readonly argument?: number,
  ) {}
}

/** Ends a call with an error, as the engines do. */
export function fail(reason: string, argument?: number): never {
  throw new CallStopped("invalid-function-call", reason, argument);
}

/** Ends a call whose result cannot be known here. */
export function giveUp(reason: string): never {
  throw new CallStopped("unevaluated-function", reason);
}

/** Why a function cannot be called with this many arguments, if it cannot. */
export function argumentCountProblem(definition: FunctionDefinition, count: number): string | undefined {
  const least = definition.parameters.length;
  const most = definition.rest ? (definition.maxArguments ?? Infinity) : least;
  if (count >= least && count <= most) return undefined;
  const takes =
    least === most
      ? plural(least, "argument")
      : count < least
        ? `at least ${plural(least, "argument")}`
        : `at most ${plural(most, "argument")}`;
  return `it takes ${takes}, not ${count}`;
}

/** The arguments, with the last one expanded if the call ends in `...`. Nothing if their number is not known. */
function expandArguments(node: CallExpression, values: Value[], context: Context): Value[] | CallStopped | undefined {
  const last = node.expandsLast && values.at(-1);
  if (!last) return values;
  const isOpen = last.kind === "unknown" && /any|list|set|tuple/.test(last.type.kind);
  if (isOpen || hasUnknownLength(last) || isUnordered(last)) return undefined;
  if (!("items" in last))
    return new CallStopped("invalid-function-call", `... cannot expand ${describe(last)}`, values.length - 1);
  context.budget.spend(last.items.length);
  return values.slice(0, -1).concat(last.items.map((item) => markIf(last.sensitive, item)));
}

/** Checks and converts the arguments, and calls the function if enough is known of them. */
export function callWith(definition: FunctionDefinition, given: readonly Value[], site: CallSite): Value | CallStopped {
  const { parameters, rest, returns, unknowns, marks, cheap, takesLoose, weight = 1 } = definition;
  const { budget } = site;
  let sensitive = false;
  let known = true;
  try {
    const wrongCount = argumentCountProblem(
      definition,
      definition.lazy && site.node ? site.node.arguments.length : given.length,
    );
    // With `max(list...)` the count rests on a value, so the mistake is not one in how the call is written.
    const code = site.node?.expandsLast ? "invalid-function-call" : "wrong-argument-count";
    if (wrongCount) return new CallStopped(code, wrongCount, definition.maxArguments ?? parameters.length);
    const args = given.map((value, index) => {
      // A cheap function must not walk a large argument, or work out the lazy parts of one.
      let found = cheap && marks && unknowns ? undefined : measure(value);
      if (found && !cheap) budget.spend(found.size * weight);
      let converted = coerce(value, parameters[index] ?? rest ?? ANY, budget);
      if (converted.kind === "mismatch") fail(`argument ${index + 1}: ${converted.problem}`, index);
      if (found?.loose && !takesLoose) converted = certain(converted);
      if (found?.loose) found = measure(converted);
      if (converted.kind === "null" && index < (definition.nullableFrom ?? Infinity)) {
        fail(`argument ${index + 1} is null`, index);
      }
      if (marks ? marks === "outer" && converted.sensitive : found?.sensitive) sensitive = true;
      if (unknowns ? unknowns === "inside" && converted.kind === "unknown" : !found?.known) known = false;
      return converted;
    });
    if (!known) {
      const result = definition.onUnknown?.(args, site) ?? (returns.kind === "any" ? UNKNOWN : presentValue(returns));
      return markIf(sensitive, result);
    }
    const result = definition.call(args, site);
    if (!cheap) budget.spend(measure(result).size);
    return markIf(sensitive, result);
  } catch (thrown) {
    if (thrown instanceof CallStopped) return thrown;
    throw thrown;
  }
}

export function evaluateCall(node: CallExpression, context: Context): Value {
  const { name } = node;
  const functions = context.scope?.functions;
  if (!functions) return problem(context, "function-not-allowed", node, `Write a constant in place of ${name}().`);
  const definition = functions.get(name);
  if (!definition) {
    context.budget.spend(100);
    const detail = `There is no function ${quote(name)}.${didYouMean(name, functions.keys())}`;
    return problem(context, "unknown-function", node, detail);
  }
  const { budget } = context;
  budget.spend(2);
  const written = definition.lazy ? [] : node.arguments.map((argument) => evaluateNode(argument, context));
  const given = definition.lazy ? [] : expandArguments(node, written, context);
  const called = (value: Value): Value => derived(value, functionName(node), written);
  if (!given) return called(UNKNOWN);
  const result = given instanceof CallStopped ? given : callWith(definition, given, { budget, node, context });
  // An unknown that has a derivation already is one that the function passes on, as lookup() does.
  if (!(result instanceof CallStopped)) return result.kind === "unknown" && !result.from ? called(result) : result;

  budget.spend(20);
  const secret = Array.isArray(given) && given.some(isSensitive);
  const reason = secret ? "the reason is not shown, since an argument is sensitive" : result.reason;
  const failed = result.code !== "unevaluated-function";
  const detail = failed ? `${name}() failed: ${reason}.` : `The result of ${name}() is not known: ${reason}.`;
  problem(context, result.code, node.arguments[result.argument ?? -1] ?? node, detail);
  return failed ? UNKNOWN : markIf(secret, called(unknownValue(definition.returns)));
}
