import type { RE2JS } from "re2js";
import * as re2 from "re2js";
import { byKey, memoize, RECENT_TEXTS } from "../../util/memoize.js";
import { quote } from "../../util/wording.js";
import { fail } from "../evaluation/call.js";
import type { FunctionDefinition } from "../evaluation/scope.js";
import type { Budget } from "../values/budget.js";
import { ANY, STRING, type Type } from "../values/type.js";
import {
  listValue,
  nullValue,
  objectValue,
  presentValue,
  stringValue,
  tupleValue,
  typeOf,
  type Value,
} from "../values/value.js";
import { type Definitions, listOfType, onTextWithBudget } from "./define.js";

const compiled = /* @__PURE__ */ memoize(byKey<RE2JS>, RECENT_TEXTS);
const UNITS_PER_MILLISECOND = 2500;

export function compile(pattern: string, budget: Budget): RE2JS {
  return compiled(pattern, () => {
    // A counted repeat is compiled as that many copies, and a Unicode class as a large table.
    budget.spend(50 + pattern.length * (/\{\d{2}|\\[pP]|\(\?\w*i/.test(pattern) ? 1000 : 20));
    try {
      return re2.RE2JS.compile(pattern);
    } catch (thrown) {
      if (!(thrown instanceof re2.RE2JSException)) throw thrown;
      return fail(`the pattern is not a valid RE2 regular expression (${quote(thrown.message)})`);
    }
  });
}

interface Match {
  readonly start: number;
  readonly end: number;
  /** The whole match, then each group; null for a group that took no part. */
  readonly groups: (string | null)[];
}

function* matches(regex: RE2JS, text: string, budget: Budget): Generator<Match> {
  budget.spend(2 + (text.length * regex.programSize()) / 8);
  const matcher = regex.matcher(text);
  for (let previousEnd = -1, since = performance.now(); matcher.find(); previousEnd = matcher.end()) {
    const [start, end] = [matcher.start(), matcher.end()];
    const groups = Array.from({ length: regex.groupCount() + 1 }, (_, index) => matcher.group(index));
    // Each search may have read to the end of the text, and only the clock can tell.
    const now = performance.now();
    budget.spend(groups.length + (text.length > 1000 ? (now - since) * UNITS_PER_MILLISECOND : text.length / 8));
    since = now;
    // The engines skip an empty match that touches the previous one, and never split a code point.
    const splitsPair = (text.codePointAt(start - 1) ?? 0) > 0xffff;
    if (end > start || (start !== previousEnd && !splitsPair)) yield { start, end, groups };
  }
}

/** In the replacement, `$1`, `${1}` and `${name}` stand for groups, and `$$` for a dollar sign. */
export function replaceMatches(pattern: string, text: string, replacement: string, budget: Budget): string {
  const regex = compile(pattern, budget);
  const names = new Map(Object.entries(regex.namedGroups()));
  let result = "";
  let offset = 0;
  for (const { start, end, groups } of matches(regex, text, budget)) {
    budget.spendOnText(replacement.length);
    result += text.slice(offset, start);
    result += replacement.replace(/\$(?:\$|([\p{L}\p{Nd}_]+)|\{([\p{L}\p{Nd}_]+)\})/gu, (_, bare, braced) => {
      const name: string | undefined = bare ?? braced;
      if (name === undefined) return "$";
      const group = groups[/^(0|[1-9]\d*)$/.test(name) ? Number(name) : (names.get(name) ?? -1)] ?? "";
      budget.spendOnText(16 + group.length);
      return group;
    });
    offset = end;
  }
  return result + text.slice(offset);
}

/** A match is a string if the pattern has no groups, a tuple if they have no names, and else an object. */
function shapeOf(regex: RE2JS): (groups: Match["groups"]) => Value {
  const names = Object.entries(regex.namedGroups());
  if (names.length > 0 && names.length < regex.groupCount()) fail("name either all groups of the pattern or none", 0);
  return (groups) => {
    const values = groups.map((group) => (group === null ? nullValue(STRING) : stringValue(group)));
    if (names.length > 0) return objectValue(names.map(([name, index]) => [name, values[index] as Value]));
    return values.length > 1 ? tupleValue(values.slice(1)) : (values[0] as Value);
  };
}

function typeOfMatch(regex: RE2JS): Type {
  return typeOf(shapeOf(regex)(Array(regex.groupCount() + 1).fill(null)));
}

function firstMatch(budget: Budget, pattern: string, text: string): Value {
  const regex = compile(pattern, budget);
  const shape = shapeOf(regex);
  const [first] = matches(regex, text, budget);
  return first ? shape(first.groups) : fail("the pattern matches no part of the string");
}

function allMatches(budget: Budget, pattern: string, text: string): Value {
  const regex = compile(pattern, budget);
  const shape = shapeOf(regex);
  const items = Array.from(matches(regex, text, budget), (match) => shape(match.groups));
  return listValue(typeOfMatch(regex), items);
}

/** The pattern alone decides the result's type, so a mistake in it shows even where the text is unknown. */
function typedByPattern(resultOf: (match: Type) => Type): Pick<FunctionDefinition, "onUnknown"> {
  return {
    onUnknown: ([pattern], { budget }) =>
      pattern?.kind === "string" ? presentValue(resultOf(typeOfMatch(compile(pattern.value, budget)))) : undefined,
  };
}

export function regexFunctions(): Definitions {
  return {
    regex: onTextWithBudget(
      firstMatch,
      ANY,
      typedByPattern((match) => match),
    ),
    regexall: onTextWithBudget(allMatches, listOfType(ANY), typedByPattern(listOfType)),
  };
}
