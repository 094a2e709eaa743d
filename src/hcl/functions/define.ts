import { fail } from "../evaluation/call.js";
import type { CallSite, FunctionDefinition } from "../evaluation/scope.js";
import type { Budget } from "../values/budget.js";
import { wholeNumber } from "../values/number.js";
import { collectionType, STRING, type Type } from "../values/type.js";
import { boolValue, listValue, type NumberValue, type StringValue, stringValue, type Value } from "../values/value.js";
import type { FunctionName } from "./traits.js";

export type Definitions = Partial<Record<FunctionName, FunctionDefinition>>;
type Handling = Omit<FunctionDefinition, "parameters" | "returns" | "call">;

export const STRINGS: Type = { kind: "list", element: STRING };

export function listOfType(element: Type): Type {
  return collectionType("list", element);
}

/** `call` may assume that its arguments have been converted to `parameters`. */
export function define<Arguments extends Value[]>(
  parameters: readonly Type[],
  returns: Type,
  call: (args: Arguments, site: CallSite) => Value,
  traits?: Handling,
): FunctionDefinition {
  return { parameters, returns, call: call as unknown as FunctionDefinition["call"], ...traits };
}

type Result = string | boolean | Value;

function toValue(result: Result): Value {
  if (typeof result === "string") return stringValue(result);
  return typeof result === "boolean" ? boolValue(result) : result;
}

/** A function of as many strings as `call` declares. */
export function onText(call: (...texts: string[]) => Result, returns = STRING, traits?: Handling): FunctionDefinition {
  const onValues = (args: StringValue[]): Value => toValue(call(...args.map(({ value }) => value)));
  return define(Array(call.length).fill(STRING), returns, onValues, traits);
}

/** The same, for a function that pays for its own work. */
export function onTextWithBudget(
  call: (budget: Budget, ...texts: string[]) => Result,
  returns = STRING,
  traits?: Handling,
): FunctionDefinition {
  const onValues = (args: StringValue[], { budget }: CallSite): Value =>
    toValue(call(budget, ...args.map(({ value }) => value)));
  return define(Array(call.length - 1).fill(STRING), returns, onValues, traits);
}

/** For a function that looks at each character, in place of 16 at a time. */
export const BY_CHARACTER = { weight: 8 };

/** For a function whose result is the same whether or not the engine has converted a loose argument. */
export const TAKES_LOOSE = { takesLoose: true };

export function stringList(texts: readonly string[]): Value {
  return listValue(STRING, texts.map(stringValue));
}

export function textsOf(items: readonly Value[]): string[] {
  return items.map((item) => (item.kind === "string" ? item.value : fail("an element is null")));
}

/** An argument that must be a 64-bit integer. */
export function integer(number: NumberValue): number {
  const whole = wholeNumber(number);
  return whole !== undefined && BigInt.asIntN(64, whole) === whole ? Number(whole) : fail("a whole number is needed");
}
