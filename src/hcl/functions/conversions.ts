import { fail } from "../evaluation/call.js";
import { isError, later, MAY_FAIL, problem } from "../evaluation/context.js";
import { evaluateNode } from "../evaluation/node.js";
import type { CallSite } from "../evaluation/scope.js";
import { readTypeConstraint } from "../evaluation/type-constraint.js";
import type { Expression } from "../syntax.js";
import { derived } from "../values/derivation.js";
import { isKnown, measure } from "../values/measure.js";
import { ANY, BOOL, collectionType, NUMBER, STRING, type Type } from "../values/type.js";
import { boolValue, markIf, markSensitive, UNKNOWN, unknownValue, type Value, withFacts } from "../values/value.js";
import { type Definitions, define } from "./define.js";
import { converted } from "./lists.js";

/** The value of the first argument that has no error. A function that was not evaluated might have failed. */
function firstSuccess({ node, context }: Required<CallSite>): Value | undefined {
  const { problems } = context;
  const start = problems.length;
  for (const [index, argument] of node.arguments.entries()) {
    const value = evaluateNode(argument, context);
    const found = problems.splice(start);
    if (found.some(isError)) continue;
    if (found.length === 0 && isKnown(value)) return value;
    for (const warning of found) if (warning !== MAY_FAIL) problem(context, ...warning);
    const rest = node.arguments.slice(index + 1);
    const inputs = later(node, context, (quiet) => [value, ...rest.map((other) => evaluateNode(other, quiet))]);
    return markIf(value.sensitive, derived(UNKNOWN, "try", inputs));
  }
  return undefined;
}

function can(site: Required<CallSite>): Value {
  const value = firstSuccess(site);
  return value?.kind === "unknown" ? derived(unknownValue(BOOL), "can", [value]) : boolValue(value !== undefined);
}

function convertTo({ node, context, budget }: Required<CallSite>): Value {
  const [subject, constraint] = node.arguments as [Expression, Expression];
  const value = evaluateNode(subject, context);
  budget.spend(measure(value).size + (constraint.end - constraint.start) / 4);
  const type = readTypeConstraint(
    constraint,
    (code, range, detail) => void problem(context, code, range, detail),
    budget,
  );
  return type ? converted(value, type, budget) : UNKNOWN;
}

/** A function that evaluates its own arguments, and so is only ever called where it is written. */
function onExpressions(parameters: Type[], returns: Type, call: (site: Required<CallSite>) => Value, rest?: Type) {
  return define(parameters, returns, (_, site) => call(site as Required<CallSite>), { rest, lazy: true, cheap: true });
}

export function conversionFunctions(): Definitions {
  const anything = { nullableFrom: 0, unknowns: "anywhere", marks: "none", takesLoose: true } as const;
  const to = (type: Type) =>
    define([ANY], type, ([value]: [Value], { budget }) => converted(value, type, budget), {
      ...anything,
      marks: "outer",
    });
  const onMarks = (call: (value: Value) => Value) =>
    define([ANY], ANY, ([value]: [Value]) => call(value), { ...anything, cheap: true });
  return {
    can: onExpressions([ANY], BOOL, can),
    convert: onExpressions([ANY, ANY], ANY, convertTo),
    ephemeralasnull: onMarks((value) => value),
    issensitive: onMarks((value) =>
      value.kind === "unknown" && !value.sensitive ? unknownValue(BOOL) : boolValue(value.sensitive === true),
    ),
    nonsensitive: onMarks((value) => withFacts(value, { sensitive: undefined })),
    sensitive: onMarks(markSensitive),
    tobool: to(BOOL),
    tolist: to(collectionType("list", ANY)),
    tomap: to(collectionType("map", ANY)),
    tonumber: to(NUMBER),
    toset: to(collectionType("set", ANY)),
    tostring: to(STRING),
    try: onExpressions([ANY], ANY, (site) => firstSuccess(site) ?? fail("every argument has an error"), ANY),
  };
}
