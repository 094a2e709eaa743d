import { didYouMean, plural, quote } from "../../util/wording.js";
import type { CallExpression } from "../syntax.js";
import { spend } from "../values/budget.js";
import { coerce } from "../values/convert.js";
import { hasUnknownLength } from "../values/equality.js";
import { measure } from "../values/measure.js";
import { ANY } from "../values/type.js";
import { describe, markIf, UNKNOWN, unknownValue, type Value } from "../values/value.js";
import { type Context, problem } from "./context.js";
import { evaluateNode } from "./node.js";
import type { FunctionDefinition } from "./scope.js";

/** Not an Error: `try` meets many of these, and a stack trace is slow to make. */
class CallStopped {
  constructor(
    readonly code: "invalid-function-call" | "unevaluated-function",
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

function checkCount({ parameters, rest }: FunctionDefinition, count: number): void {
  if (count >= parameters.length && (rest || count === parameters.length)) return;
  const takes = `${rest ? "at least " : ""}${plural(parameters.length, "argument")}`;
  fail(`it takes ${takes}, not ${count}`, parameters.length);
}

/** Gives nothing if not even the number of arguments is known. */
function evaluateArguments(node: CallExpression, context: Context): Value[] | undefined {
  const values = node.arguments.map((argument) => evaluateNode(argument, context));
  const last = node.expandsLast && values.pop();
  if (!last) return values;
  if (last.kind === "unknown" || hasUnknownLength(last)) return undefined;
  if (!("items" in last)) fail(`... cannot expand ${describe(last)}`, values.length);
  spend(last.items.length);
  return values.concat(last.items.map((item) => markIf(last.sensitive, item)));
}

export function evaluateCall(node: CallExpression, context: Context): Value {
  const { name } = node;
  const functions = context.scope?.functions;
  if (!functions) return problem(context, "function-not-allowed", node, `Write a constant in place of ${name}().`);
  const definition = functions.get(name);
  if (!definition) {
    spend(100);
    const detail = `There is no function ${quote(name)}.${didYouMean(name, functions.keys())}`;
    return problem(context, "unknown-function", node, detail);
  }
  spend(2);
  const { parameters, rest, unknowns, marks, cheap } = definition;
  let sensitive = false;
  let secret = false;
  try {
    const given = definition.lazy ? [] : evaluateArguments(node, context);
    if (!given) return UNKNOWN;
    checkCount(definition, definition.lazy ? node.arguments.length : given.length);
    let known = true;
    const args = given.map((value, index) => {
      const found = measure(value);
      if (!cheap) spend(found.size);
      secret ||= found.sensitive;
      const converted = coerce(value, parameters[index] ?? rest ?? ANY);
      if (converted.kind === "mismatch") fail(`argument ${index + 1}: ${converted.problem}`, index);
      if (converted.kind === "null" && index < (definition.nullableFrom ?? Infinity)) {
        fail(`argument ${index + 1} is null`, index);
      }
      if (marks ? marks === "outer" && converted.sensitive : found.sensitive) sensitive = true;
      if (unknowns ? unknowns === "inside" && converted.kind === "unknown" : !found.known) known = false;
      return converted;
    });
    const result = known ? definition.call(args, { node, context }) : unknownValue(definition.returns);
    if (!cheap) spend(measure(result).size);
    return markIf(sensitive, result);
  } catch (thrown) {
    if (!(thrown instanceof CallStopped)) throw thrown;
    spend(20);
    const reason = secret ? "the reason is not shown, since an argument is sensitive" : thrown.reason;
    const failed = thrown.code === "invalid-function-call";
    const detail = failed ? `${name}() failed: ${reason}.` : `The result of ${name}() is not known: ${reason}.`;
    problem(context, thrown.code, node.arguments[thrown.argument ?? -1] ?? node, detail);
    return failed ? UNKNOWN : markIf(secret, unknownValue(definition.returns));
  }
}
