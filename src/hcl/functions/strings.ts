import { fail } from "../evaluation/call.js";
import type { CallSite, FunctionDefinition } from "../evaluation/scope.js";
import type { Budget } from "../values/budget.js";
import { joinText, knownPrefix, type TextPart } from "../values/text.js";
import { BOOL, NUMBER, STRING } from "../values/type.js";
import {
  boolValue,
  type NumberValue,
  type SequenceValue,
  type StringValue,
  stringValue,
  type Value,
} from "../values/value.js";
import { changeCase, characters, codePoints, sliceCharacters } from "./characters.js";
import {
  BY_CHARACTER,
  type Definitions,
  define,
  integer,
  onText,
  onTextWithBudget,
  STRINGS,
  stringList,
  textsOf,
} from "./define.js";
import { replaceMatches } from "./regex.js";

function trim(text: string, cutset: string): string {
  const cut = new Set(codePoints(cutset));
  const points = codePoints(text);
  const kept = (point: string): boolean => !cut.has(point);
  return points.slice(points.findIndex(kept), points.findLastIndex(kept) + 1).join("");
}

/** A pattern anchored at the end would take quadratic time. */
function trimEnd(text: string, unwanted: RegExp): string {
  let end = text.length;
  while (end > 0 && unwanted.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function split(separator: string, text: string, budget: Budget): string[] {
  if (separator === "") {
    budget.spend(text.length / 2);
    return codePoints(text);
  }
  for (let at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, at + separator.length)) budget.spend(1);
  return text.split(separator);
}

function join(separator: string, texts: readonly string[], budget: Budget): string {
  budget.spendOnText(separator.length * texts.length);
  return texts.join(separator);
}

function title(text: string): string {
  return text.replace(/(?<=^|[\0-/:-@[-^`{-\x7f\p{White_Space}])[^\p{Script=Georgian}]/gu, (first) =>
    /[Ǆ-ǌǱ-ǳ]/.test(first)
      ? ("ǅǈǋ"[Math.floor((first.charCodeAt(0) - 0x1c4) / 3)] ?? "ǲ")
      : changeCase(first, "toUpperCase"),
  );
}

function joinUnknown([separator, ...lists]: readonly Value[], { budget }: CallSite): Value | undefined {
  const items = lists.flatMap((list) => ("items" in list ? list.items : []));
  if (lists.some((list) => list.kind === "unknown") || items.some(({ kind }) => kind === "null")) return undefined;
  return joinText(items.flatMap((item) => [separator, item]).slice(1) as TextPart[], budget);
}

function startsWithUnknown([text, wanted]: readonly Value[]): Value | undefined {
  if (text?.kind !== "unknown" || wanted?.kind !== "string") return undefined;
  const start = knownPrefix(text);
  if (start.startsWith(wanted.value)) return boolValue(true);
  return wanted.value.startsWith(start) ? undefined : boolValue(false);
}

/** A function that changes only the ends of a text. Of one that is known in part, the known ends are enough. */
function atTheEnds(atStart: (text: string) => string, atEnd: (text: string) => string): FunctionDefinition {
  const onUnknown = ([given]: readonly Value[], { budget }: CallSite): Value | undefined => {
    const parts = given?.kind === "unknown" ? given.text : undefined;
    const [first, last] = [parts?.[0], parts?.at(-1)];
    if (!parts || first?.kind !== "string" || last?.kind !== "string") return undefined;
    const [start, end] = [atStart(first.value), atEnd(last.value)];
    return start && end ? joinText([stringValue(start), ...parts.slice(1, -1), stringValue(end)], budget) : undefined;
  };
  return onText((text) => atStart(atEnd(text)), STRING, { ...BY_CHARACTER, onUnknown });
}

export function stringFunctions(): Definitions {
  return {
    chomp: atTheEnds(String, (text) => trimEnd(text, /[\r\n]/)),
    endswith: onText((text, suffix) => text.endsWith(suffix), BOOL),
    indent: define([NUMBER, STRING], STRING, ([count, text]: [NumberValue, StringValue], { budget }) => {
      if (integer(count) < 0) fail("the number of spaces is negative", 0);
      budget.spendOnText(count.value);
      return stringValue(join(`\n${" ".repeat(count.value)}`, split("\n", text.value, budget), budget));
    }),
    join: define(
      [STRING, STRINGS],
      STRING,
      ([separator, ...lists]: [StringValue, ...SequenceValue[]], { budget }) =>
        stringValue(join(separator.value, textsOf(lists.flatMap((list) => list.items)), budget)),
      { rest: STRINGS, onUnknown: joinUnknown },
    ),
    lower: onText((text) => changeCase(text, "toLowerCase"), STRING, BY_CHARACTER),
    replace: onTextWithBudget((budget, text, search, replacement) => {
      if (/^\/.*\/$/s.test(search)) return replaceMatches(search.slice(1, -1), text, replacement, budget);
      return join(
        replacement,
        search === "" ? ["", ...split("", text, budget), ""] : split(search, text, budget),
        budget,
      );
    }),
    split: onTextWithBudget((budget, separator, text) => stringList(split(separator, text, budget)), STRINGS),
    startswith: onText((text, prefix) => text.startsWith(prefix), BOOL, { onUnknown: startsWithUnknown }),
    strcontains: onText((text, part) => text.includes(part), BOOL),
    strrev: onTextWithBudget((budget, text) => [...characters(text, budget)].reverse().join(""), STRING, BY_CHARACTER),
    substr: define(
      [STRING, NUMBER, NUMBER],
      STRING,
      ([text, from, length]: [StringValue, NumberValue, NumberValue], { budget }) => {
        const [offset, count] = [integer(from), integer(length)];
        // From a negative offset, the engines take a length of 0 to mean the rest.
        const toEnd = count < 0 || (count === 0 && offset < 0);
        return stringValue(
          sliceCharacters(sliceCharacters(text.value, budget, offset), budget, 0, toEnd ? undefined : count),
        );
      },
    ),
    title: onText(title, STRING, BY_CHARACTER),
    trim: onText(trim, STRING, BY_CHARACTER),
    trimprefix: onText((text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
    trimspace: atTheEnds(
      (text) => text.replace(/^\p{White_Space}+/u, ""),
      (text) => trimEnd(text, /\p{White_Space}/u),
    ),
    trimsuffix: onText((text, suffix) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text)),
    upper: onText((text) => changeCase(text, "toUpperCase"), STRING, BY_CHARACTER),
  };
}
