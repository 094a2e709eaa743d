import type { Code } from "../../diagnostics/codes.js";
import { type Range, textOf } from "../../diagnostics/source.js";
import { type Budget, limitBehind } from "../values/budget.js";
import { coerce } from "../values/convert.js";
import type { Derivation } from "../values/derivation.js";
import type { Type } from "../values/type.js";
import { markIf, stringValue, UNKNOWN, unknownValue, type Value } from "../values/value.js";
import type { Scope } from "./scope.js";

/** A diagnostic that is held back, since `try` or a condition may yet discard it. */
export type HeldDiagnostic = readonly [code: Code, range: Range | undefined, detail: string];

/**
 * Notes a step that fails if the engine has made a set of a loose list, such as `[0]`. A plan that works has the value
 * that tftree gives, so nothing is reported. But `try` and `can` cannot tell which way they go.
 */
export const MAY_FAIL: HeldDiagnostic = ["unevaluated-function", undefined, ""];

/** A name that a `for` has bound. */
export interface BoundValue {
  readonly name: string;
  readonly value: Value;
  readonly outer: BoundValue | undefined;
  /** Set while the elements of a sensitive collection are visited. They carry no mark of their own. */
  readonly secret: boolean | undefined;
}

/** The name under which a splat binds its current element. No variable can have it. */
export const SPLAT_ITEM = "*";

export interface Context {
  readonly scope: Scope | undefined;
  readonly problems: HeldDiagnostic[];
  readonly budget: Budget;
  /** Set inside loops. Outside them a node is visited once, so a constant of any size costs nothing. */
  readonly bindings: BoundValue | undefined;
}

export function bind(context: Context, name: string, value: Value, secret?: boolean): Context {
  const { scope, problems, budget, bindings } = context;
  return { scope, problems, budget, bindings: { name, value, outer: bindings, secret: secret || bindings?.secret } };
}

export function boundValue(context: Context, name: string): Value | undefined {
  let binding = context.bindings;
  for (; binding && binding.name !== name; binding = binding.outer) context.budget.spend(1 / 16);
  return binding?.value;
}

/** Notes a problem, and gives the value that stands in for the result. */
export function problem(context: Context, code: Code, range: Range | undefined, detail: string): Value {
  context.budget.spend(10);
  const hidden = context.bindings?.secret && "The details are not shown, since they could reveal a sensitive value.";
  context.problems.push([code, range, hidden || detail]);
  return UNKNOWN;
}

/** The inputs of a derivation that the result itself does not need. They are worked out when asked for, in silence. */
export function later(node: Range, context: Context, compute: (quiet: Context) => Value[]): Derivation["inputs"] {
  let inputs: Value[] | undefined;
  const get = (): Value[] => {
    try {
      inputs ??= compute({ ...context, problems: [] });
    } catch (thrown) {
      // Past a limit, the text of the expression stands for what it computes.
      inputs = [stringValue(limitBehind(thrown) + textOf(node))];
    }
    return inputs;
  };
  // The scope must see now whether they use a name that differs between instances.
  return context.scope?.invariants ? get() : get;
}

export function isError([code]: HeldDiagnostic): boolean {
  return code !== "unevaluated-function";
}

/** Converts a value that must not be null. After a problem the result is unknown. */
export function required(context: Context, value: Value, type: Type, range: Range, role: string): Value {
  const result = coerce(value, type, context.budget);
  if (result.kind !== "mismatch" && result.kind !== "null") return result;
  const reason = result.kind === "null" ? "it is null" : result.problem;
  problem(context, "invalid-operand", range, `This cannot be ${role}: ${reason}.`);
  return markIf(value.sensitive, unknownValue(type));
}
