import { didYouMean, plural, quote } from "../../util/wording.js";
import type { CallExpression } from "../syntax.js";
import { coerce } from "../values/convert.js";
import { hasUnknownLength } from "../values/equality.js";
import { measure } from "../values/measure.js";
import { ANY } from "../values/type.js";
import { describe, isSensitive, markIf, presentValue, UNKNOWN, unknownValue, type Value } from "../values/value.js";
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

/** Gives nothing if not even the number of arguments is known. */
function evaluateArguments(node: CallExpression, context: Context): Value[] | CallStopped | undefined {
  const values = node.arguments.map((argument) => evaluateNode(argument, context));
  const last = node.expandsLast && values.pop();
  if (!last) return values;
  if (last.kind === "unknown" || hasUnknownLength(last)) return undefined;
  if (!("items" in last))
    return new CallStopped("invalid-function-call", `... cannot expand ${describe(last)}`, values.length);
  context.budget.spend(last.items.length);
  return values.concat(last.items.map((item) => markIf(last.sensitive, item)));
}

/** Checks and converts the arguments, and calls the function if enough is known of them. */
export function callWith(definition: FunctionDefinition, given: readonly Value[], site: CallSite): Value | CallStopped {
  const { parameters, rest, returns, unknowns, marks, cheap, weight = 1 } = definition;
  const { budget } = site;
  let sensitive = false;
  let known = true;
  try {
    const wrongCount = argumentCountProblem(
      definition,
      definition.lazy && site.node ? site.node.arguments.length : given.length,
    );
    if (wrongCount)
      return new CallStopped("wrong-argument-count", wrongCount, definition.maxArguments ?? parameters.length);
    const args = given.map((value, index) => {
      // A cheap function must not walk a large argument, or work out the lazy parts of one.
      const found = cheap && marks && unknowns ? undefined : measure(value);
      if (found && !cheap) budget.spend(found.size * weight);
      const converted = coerce(value, parameters[index] ?? rest ?? ANY, budget);
      if (converted.kind === "mismatch") fail(`argument ${index + 1}: ${converted.problem}`, index);
      if (converted.kind === "null" && index < (definition.nullableFrom ?? Infinity)) {
        fail(`argument ${index + 1} is null`, index);
      }
      if (marks ? marks === "outer" && converted.sensitive : found?.sensitive) sensitive = true;
      if (unknowns ? unknowns === "inside" && converted.kind === "unknown" : !found?.known) known = false;
      return converted;
    });
    if (!known) return markIf(sensitive, returns.kind === "any" ? UNKNOWN : presentValue(returns));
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
  const given = definition.lazy ? [] : evaluateArguments(node, context);
  if (!given) return UNKNOWN;
  const result = given instanceof CallStopped ? given : callWith(definition, given, { budget, node, context });
  if (!(result instanceof CallStopped)) return result;

  budget.spend(20);
  const secret = Array.isArray(given) && given.some(isSensitive);
  const reason = secret ? "the reason is not shown, since an argument is sensitive" : result.reason;
  const failed = result.code !== "unevaluated-function";
  const detail = failed ? `${name}() failed: ${reason}.` : `The result of ${name}() is not known: ${reason}.`;
  problem(context, result.code, node.arguments[result.argument ?? -1] ?? node, detail);
  return failed ? UNKNOWN : markIf(secret, unknownValue(definition.returns));
}
