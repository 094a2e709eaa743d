// OpenTofu's assume functions. Each checks a known value, and adds to what is known of an unknown one.
import { fail } from "../evaluation/call.js";
import type { CallSite, FunctionDefinition } from "../evaluation/scope.js";
import { derived } from "../values/derivation.js";
import { equals, hasUnknownLength } from "../values/equality.js";
import { countValue } from "../values/number.js";
import { joinText, knownPrefix, type TextPart } from "../values/text.js";
import { ANY, type CollectionType, collectionType, NUMBER, STRING } from "../values/type.js";
import { innerValues, listValue, presentValue, typeOf, unknownValue, type Value, withFacts } from "../values/value.js";
import { type Definitions, define, integer } from "./define.js";
import { converted } from "./lists.js";

const ANYTHING = { nullableFrom: 0, unknowns: "anywhere", takesLoose: true } as const;

function broken(): never {
  return fail("the value is not as it is assumed to be", 0);
}

function assumeEqual([actual, expected]: [Value, Value], { budget }: CallSite): Value {
  return equals(converted(actual, typeOf(expected), budget), expected) === false ? broken() : expected;
}

function assumeNotNull([value]: [Value]): Value {
  if (value.kind === "null") broken();
  return value.kind === "unknown" ? withFacts(value, { notNull: true }) : value;
}

function assumePrefix([text, prefix]: [Value, Value], { budget }: CallSite): Value {
  if (prefix.kind !== "string" || text.kind === "null") return text;
  if (text.kind !== "unknown") return text.kind === "string" && text.value.startsWith(prefix.value) ? text : broken();
  const start = knownPrefix(text);
  if (start.startsWith(prefix.value)) return text;
  if (!prefix.value.startsWith(start)) broken();
  const rest = derived(presentValue(STRING), "trimprefix", [text, prefix]) as TextPart;
  return withFacts(joinText([prefix, rest], budget), { notNull: text.notNull });
}

/** `bounds` names the arguments after the collection. */
function assumeLength(kind: CollectionType["kind"], ...bounds: ("min" | "max")[]): FunctionDefinition {
  const call = ([value, ...given]: [Value, ...Value[]], { budget }: CallSite): Value => {
    const bound = (name: "min" | "max"): number | undefined => {
      const number = given[bounds.indexOf(name)];
      return number?.kind === "number" ? integer(number) : undefined;
    };
    const [min = 0, max = Infinity] = [bound("min"), bound("max")];
    if (value.kind === "null" || hasUnknownLength(value)) return value;
    const { length } = innerValues(value);
    if (value.kind !== "unknown") return length >= min && length <= max ? value : broken();
    if (min !== max || !value.notNull || value.type.kind !== "list") return withFacts(value, { atLeast: min });
    budget.spend(min);
    const { element } = value.type;
    const item = (_: unknown, index: number): Value =>
      derived(unknownValue(element), "index", [value, countValue(index)]);
    return listValue(element, Array.from({ length: min }, item));
  };
  const type = collectionType(kind, ANY);
  return define([type, ...bounds.map(() => NUMBER)], type, call, ANYTHING);
}

export function assumptionFunctions(): Definitions {
  return {
    assumeequal: define([ANY, ANY], ANY, assumeEqual, { ...ANYTHING, marks: "none" }),
    assumenotnull: define([ANY], ANY, assumeNotNull, ANYTHING),
    assumestringprefix: define([STRING, STRING], STRING, assumePrefix, ANYTHING),
    assumelistlength: assumeLength("list", "min", "max"),
    assumelistlengthmax: assumeLength("list", "max"),
    assumelistlengthmin: assumeLength("list", "min"),
    assumemaplength: assumeLength("map", "min", "max"),
    assumemaplengthmax: assumeLength("map", "max"),
    assumemaplengthmin: assumeLength("map", "min"),
    assumesetlength: assumeLength("set", "min", "max"),
    assumesetlengthmax: assumeLength("set", "max"),
    assumesetlengthmin: assumeLength("set", "min"),
  };
}
