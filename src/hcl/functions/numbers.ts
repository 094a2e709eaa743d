import { fail, giveUp } from "../evaluation/call.js";
import type { CallSite } from "../evaluation/scope.js";
import { ExactNumber } from "../values/classes.js";
import { coerce } from "../values/convert.js";
import {
  calculate,
  checkDigits,
  compareNumbers,
  countValue,
  floatValue,
  fractionOf,
  fromFraction,
  integerValue,
  isInfinite,
  negate,
  numberText,
} from "../values/number.js";
import { ANY, NUMBER } from "../values/type.js";
import { listValue, type NumberValue, type Value } from "../values/value.js";
import { BY_CHARACTER, type Definitions, define, integer, listOfType } from "./define.js";

const MAX_RANGE_LENGTH = 1024;

function onNumbers(call: (...numbers: NumberValue[]) => Value) {
  return define(Array(call.length).fill(NUMBER), NUMBER, (args: NumberValue[]) => call(...args));
}

function round(number: NumberValue, direction: bigint): Value {
  if (number.text === undefined) return number.value === 0 ? new ExactNumber(0, number.bits) : number;
  const [numerator, denominator] = fractionOf(number);
  const step = (numerator % denominator) * direction > 0n ? direction : 0n;
  return fromFraction([numerator / denominator + step, 1n], number.bits);
}

function extreme(direction: number) {
  const pick = (best: NumberValue, next: NumberValue) => (compareNumbers(next, best) === direction ? next : best);
  return define([NUMBER], NUMBER, (args: NumberValue[]) => args.reduce(pick), { rest: NUMBER });
}

function float(number: NumberValue): number {
  return Number.isFinite(number.value) || isInfinite(number) ? number.value : fail("a number is too large");
}

function realResult(value: number): Value {
  return Number.isNaN(value) ? fail("the result is not a real number") : floatValue(value);
}

/** By repeated squaring, which rounds as the engines do. Other powers differ in the last digit between machines. */
function power(base: number, exponent: number): number {
  const rough = base === 1 ? 1 : base ** exponent;
  if (!Number.isFinite(rough) || rough === 0 || base === 1) return rough;
  if (Math.abs(exponent) === 0.5) return exponent > 0 ? Math.sqrt(base) : 1 / Math.sqrt(base);
  if (!Number.isInteger(exponent) || Math.abs(Math.log2(Math.abs(rough))) > 1020) {
    giveUp("the last digits of this power depend on the machine");
  }
  let result = 1;
  for (let [left, square] = [Math.abs(exponent), base]; left > 0; left = Math.floor(left / 2), square *= square) {
    if (left % 2 === 1) result *= square;
  }
  return exponent < 0 ? 1 / result : result;
}

/** The series of fdlibm, summed as the engines do. `Math.log` takes a shortcut that changes the last digit. */
function logarithm(x: number): number {
  if (!(x > 0 && x < Infinity)) return Math.log(x);
  const k = Math.min(Math.round(Math.log2(x)), 1023);
  const f = x / 2 ** k - 1;
  const s = f / (2 + f);
  const [s2, s4, half] = [s * s, s * s * (s * s), 0.5 * f * f];
  const odd = 0.6666666666666735 + s4 * (0.2857142874366239 + s4 * (0.1818357216161805 + s4 * 0.14798198605116586));
  const even = 0.3999999999940942 + s4 * (0.22222198432149784 + s4 * 0.15313837699209373);
  return k * 0.6931471803691238 - (half - (s * (half + (s2 * odd + s4 * even)) + k * 1.9082149292705877e-10) - f);
}

function parseInteger([text, base]: [Value, NumberValue]): Value {
  if (text.kind !== "string") fail("the first argument must be a string", 0);
  const radix = integer(base);
  if (radix < 2 || radix > 62) fail("the base must be from 2 to 62", 1);
  const digits = text.value.replace(/^[+-]/, "");
  checkDigits(digits.length);
  let total = 0n;
  for (const digit of digits || "?") {
    const worth = Number.parseInt(digit, 36) + (radix > 36 && /[A-Z]/.test(digit) ? 26 : 0);
    if (!(worth < radix)) fail(`this is not an integer in base ${radix}`, 0);
    total = total * BigInt(radix) + BigInt(worth);
  }
  return integerValue(text.value.startsWith("-") ? -total : total);
}

function add(a: NumberValue, b: NumberValue): NumberValue {
  return calculate("+", a, b) ?? fail("opposite infinities have no sum");
}

function range(args: NumberValue[]): Value {
  const [start, end, given] = (args.length > 1 ? args : [floatValue(0), ...args]) as [
    NumberValue,
    NumberValue,
    NumberValue?,
  ];
  const step = given ?? countValue(compareNumbers(end, start) < 0 ? -1 : 1);
  const direction = compareNumbers(step, countValue(0)) < 0 ? -1 : 1;
  if (compareNumbers(start, end) === direction) fail("the step leads away from the end");
  const items: Value[] = [];
  for (let next = start; compareNumbers(end, next) === direction; next = add(next, step)) {
    if (items.push(next) > MAX_RANGE_LENGTH) fail(`a range can have at most ${MAX_RANGE_LENGTH} elements`);
  }
  return listValue(NUMBER, items);
}

function sum([list]: [Value], { budget }: CallSite): Value {
  if (!("items" in list) || list.items.length === 0) fail("it needs a list, set or tuple that is not empty", 0);
  const numbers = list.items.map((item) => coerce(item, NUMBER, budget));
  return numbers.every((item) => item.kind === "number") ? numbers.reduce(add) : fail("an element is not a number", 0);
}

export function numberFunctions(): Definitions {
  return {
    abs: onNumbers((number) => (numberText(number).startsWith("-") ? negate(number) : number)),
    ceil: onNumbers((number) => round(number, 1n)),
    floor: onNumbers((number) => round(number, -1n)),
    log: onNumbers((number, base) => realResult(logarithm(float(number)) / logarithm(float(base)))),
    max: extreme(1),
    min: extreme(-1),
    parseint: define([ANY, NUMBER], NUMBER, parseInteger, BY_CHARACTER),
    pow: onNumbers((base, exponent) => realResult(power(float(base), float(exponent)))),
    range: define([NUMBER], listOfType(NUMBER), range, { rest: NUMBER, maxArguments: 3 }),
    signum: onNumbers((number) => countValue(Math.sign(integer(number)))),
    sum: define([ANY], ANY, sum, { takesLoose: true }),
  };
}
