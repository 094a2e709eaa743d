import { fail } from "../evaluation/call.js";
import { spend, spendOnText } from "../values/budget.js";
import { BOOL, NUMBER, STRING } from "../values/type.js";
import { type NumberValue, type SequenceValue, type StringValue, stringValue } from "../values/value.js";
import { changeCase, characters, codePoints, sliceCharacters } from "./characters.js";
import { type Definitions, define, integer, onText, STRINGS, stringList, textsOf } from "./define.js";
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
  spend((text.length - end) / 4);
  return text.slice(0, end);
}

function split(separator: string, text: string): string[] {
  if (separator === "") return codePoints(text);
  for (let at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, at + separator.length)) spend(1);
  return text.split(separator);
}

function join(separator: string, texts: readonly string[]): string {
  spendOnText(separator.length * texts.length);
  return texts.join(separator);
}

function title(text: string): string {
  spend(text.length / 4);
  return text.replace(/(?<=^|[\0-/:-@[-^`{-\x7f\p{White_Space}])[^\p{Script=Georgian}]/gu, (first) =>
    /[Ǆ-ǌǱ-ǳ]/.test(first)
      ? ("ǅǈǋ"[Math.floor((first.charCodeAt(0) - 0x1c4) / 3)] ?? "ǲ")
      : changeCase(first, "toUpperCase"),
  );
}

export function stringFunctions(): Definitions {
  return {
    chomp: onText((text) => trimEnd(text, /[\r\n]/)),
    endswith: onText((text, suffix) => text.endsWith(suffix), BOOL),
    indent: define([NUMBER, STRING], STRING, ([count, text]: [NumberValue, StringValue]) => {
      if (integer(count) < 0) fail("the number of spaces is negative", 0);
      spendOnText(count.value);
      return stringValue(join(`\n${" ".repeat(count.value)}`, split("\n", text.value)));
    }),
    join: define(
      [STRING, STRINGS],
      STRING,
      ([separator, ...lists]: [StringValue, ...SequenceValue[]]) =>
        stringValue(join(separator.value, textsOf(lists.flatMap((list) => list.items)))),
      { rest: STRINGS },
    ),
    lower: onText((text) => changeCase(text, "toLowerCase")),
    replace: onText((text, search, replacement) => {
      if (/^\/.*\/$/s.test(search)) return replaceMatches(search.slice(1, -1), text, replacement);
      return join(replacement, search === "" ? ["", ...codePoints(text), ""] : split(search, text));
    }),
    split: onText((separator, text) => stringList(split(separator, text)), STRINGS),
    startswith: onText((text, prefix) => text.startsWith(prefix), BOOL),
    strcontains: onText((text, part) => text.includes(part), BOOL),
    strrev: onText((text) => {
      spend(text.length / 2);
      return [...characters(text)].reverse().join("");
    }),
    substr: define(
      [STRING, NUMBER, NUMBER],
      STRING,
      ([text, from, length]: [StringValue, NumberValue, NumberValue]) => {
        const [offset, count] = [integer(from), integer(length)];
        // From a negative offset, the engines take a length of 0 to mean the rest.
        const toEnd = count < 0 || (count === 0 && offset < 0);
        return stringValue(sliceCharacters(sliceCharacters(text.value, offset), 0, toEnd ? undefined : count));
      },
    ),
    title: onText(title),
    trim: onText(trim),
    trimprefix: onText((text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
    trimspace: onText((text) => trimEnd(text, /\p{White_Space}/u).replace(/^\p{White_Space}+/u, "")),
    trimsuffix: onText((text, suffix) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text)),
    upper: onText((text) => changeCase(text, "toUpperCase")),
  };
}
