import { CallStopped, fail } from "../evaluation/call.js";
import type { CallSite } from "../evaluation/scope.js";
import type { Budget } from "../values/budget.js";
import { coerce } from "../values/convert.js";
import { derived } from "../values/derivation.js";
import { certain, isUnordered } from "../values/loose.js";
import { isKnown, measure } from "../values/measure.js";
import { checkDigits, fractionOf, isInfinite, numberText, roundHalfEven, wholeNumber } from "../values/number.js";
import { toJsonText } from "../values/plain.js";
import { joinText, type TextPart } from "../values/text.js";
import { ANY, BOOL, NUMBER, STRING } from "../values/type.js";
import {
  listValue,
  type NumberValue,
  presentValue,
  type StringValue,
  stringValue,
  typeOf,
  unknownValue,
  type Value,
  withFacts,
} from "../values/value.js";
import { characters, sliceCharacters } from "./characters.js";
import { type Definitions, define, STRINGS } from "./define.js";
import { encodeJson } from "./encoding.js";

const VERB = /%%|%(?=([-+ #0]*))\1(\d*)(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-zA-Z])?/g;
const RADIXES: Record<string, [radix: number, prefix: string]> = {
  b: [2, "0b"],
  o: [8, "0"],
  d: [10, ""],
  x: [16, "0x"],
  X: [16, "0X"],
};

/** The digits of a number's magnitude × 10^places, rounded to an integer. */
function scaledDigits(number: NumberValue, places: number): string {
  checkDigits(places);
  const [numerator, denominator] = fractionOf(number);
  const [up, down] = [10n ** BigInt(Math.max(places, 0)), 10n ** BigInt(Math.max(-places, 0))];
  return String(roundHalfEven((numerator < 0n ? -numerator : numerator) * up, denominator * down));
}

function withPoint(digits: string, places: number): string {
  if (places <= 0) return digits + "0".repeat(-places);
  const padded = digits.padStart(places + 1, "0");
  return `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

/** The magnitude of a number under `%e`, `%f` or `%g`. */
function floatText(number: NumberValue, verb: string, precision: number | undefined): string {
  if (isInfinite(number)) return "Inf";
  if (verb === "f") return withPoint(scaledDigits(number, precision ?? 6), precision ?? 6);
  const [whole = "", part = ""] = numberText(number).replace("-", "").split(".");
  let digits = (whole + part).replace(/^0+/, "");
  let exponent = digits === "" ? 0 : digits.length - part.length - 1;
  const general = verb === "g" || verb === "G";
  const count = general ? precision !== undefined && Math.max(precision, 1) : (precision ?? 6) + 1;
  if (count) {
    digits = scaledDigits(number, count - 1 - exponent);
    if (digits.length > count) exponent++;
    digits = digits.padEnd(count, "0").slice(0, count);
  }
  if (general) {
    digits = digits.replace(/0+$/, "") || "0";
    if (exponent >= -4 && exponent < (count || 6)) return withPoint(digits, digits.length - 1 - exponent);
  }
  const power = `${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
  return withPoint(digits, digits.length - 1) + (verb < "a" ? "E" : "e") + power;
}

function formatNumber(number: NumberValue, verb: string, flags: string, width: number, precision?: number): string {
  const signed = numberText(number).charAt(0);
  let sign = signed === "-" ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : signed === "+" ? "+" : "";
  let zeros = flags.includes("0") && !isInfinite(number);
  let digits: string;
  const radix = RADIXES[verb];
  if (radix) {
    const whole = wholeNumber(number) ?? fail(`%${verb} needs a whole number`);
    if (whole === 0n && precision === 0) return "";
    if (whole === 0n) sign = sign.replace("-", "");
    if (flags.includes("#")) sign += radix[1];
    digits = (whole < 0n ? -whole : whole).toString(radix[0]).padStart(precision ?? 0, "0");
    if (verb === "X") digits = digits.toUpperCase();
    zeros &&= precision === undefined && !flags.includes("-");
  } else digits = floatText(number, verb, precision);
  if (zeros) return sign + digits.padStart(width - sign.length, "0");
  return (sign + digits)[flags.includes("-") ? "padEnd" : "padStart"](width);
}

function formatValue(
  budget: Budget,
  given: Value,
  verb: string,
  flags: string,
  width: number,
  precision?: number,
): string {
  if (!/[vtbdoxXeEfgGsq]/.test(verb)) fail(`there is no verb %${verb}`, 0);
  const value = coerce(given, verb === "v" ? ANY : verb === "t" ? BOOL : /[sq]/.test(verb) ? STRING : NUMBER, budget);
  if (value.kind === "mismatch") fail(`a value does not suit %${verb}: ${value.problem}`);
  if (value.kind === "null" && verb !== "v") fail(`%${verb} cannot format null`);
  if (verb === "t") return toJsonText(value);
  if (value.kind === "number" && verb !== "v") return formatNumber(value, verb, flags, width, precision);
  let text: string;
  if (verb === "v" && flags.includes("#")) text = encodeJson(value);
  else if (value.kind === "number") text = formatNumber(value, "g", "", 0);
  else if (value.kind !== "string") text = encodeJson(value);
  else text = precision && verb !== "v" ? sliceCharacters(value.value, budget, 0, precision) : value.value;
  if (verb === "q") text = toJsonText(stringValue(text));
  const padding = width
    ? (flags.includes("0") ? "0" : " ").repeat(Math.max(0, width - characters(text, budget).length))
    : "";
  return flags.includes("-") ? text + padding : padding + text;
}

/** What a verb makes of a value that is not known, or whose JSON the engine may write in another way. */
function hole(verb: string, value: Value, budget: Budget): TextPart {
  const isText = verb === "%s" || (verb === "%v" && typeOf(value).kind === "string");
  const text = isText ? coerce(value, STRING, budget) : undefined;
  return (text?.kind === "unknown" ? text : derived(presentValue(STRING), verb, [value])) as TextPart;
}

function fillIn(template: string, values: readonly Value[], budget: Budget): Value {
  const pieces: TextPart[] = [];
  let next = 0;
  let used = 0;
  let end = 0;
  budget.spendOnText(template.length);
  for (const { index, 0: whole, 1: flags = "", 2: width, 3: precision, 4: position, 5: verb } of template.matchAll(
    VERB,
  )) {
    budget.spend(5);
    pieces.push(stringValue(template.slice(end, index) + (whole === "%%" ? "%" : "")));
    end = index + whole.length;
    if (whole === "%%") continue;
    if (!verb) fail("a % must start a verb such as %s. For a percent sign, write %%", 0);
    if (position) next = Number(position) - 1;
    const given = values[next++] ?? fail("the format needs more values");
    used = Math.max(used, next);
    budget.spend(measure(given).size);
    budget.spendOnText(Number(width) + Number(precision ?? 0));
    // %v writes a small whole number as it writes its string.
    const showsType =
      verb === "v" && (flags.includes("#") || !("value" in given) || !/^-?\w{1,6}$/.test(String(given.value)));
    const value = showsType ? certain(given) : given;
    const digits = precision === undefined ? undefined : Number(precision);
    pieces.push(
      isKnown(value)
        ? stringValue(formatValue(budget, value, verb, flags, Number(width), digits))
        : hole(whole.replace(/\[\d+\]/, ""), value, budget),
    );
  }
  if (used < values.length) fail("the format does not use this value", used + 1);
  return joinText([...pieces, stringValue(template.slice(end))], budget);
}

/** The engines look at the format only once all the values are known. */
function format(template: string, values: readonly Value[], budget: Budget): Value {
  try {
    return fillIn(template, values, budget);
  } catch (thrown) {
    if (!(thrown instanceof CallStopped) || values.every(isKnown)) throw thrown;
    return derived(presentValue(STRING), "format", [stringValue(template), ...values]);
  }
}

function formatList([template, ...values]: [StringValue, ...Value[]], { budget }: CallSite): Value {
  const lengths = new Set(values.flatMap((value) => ("items" in value ? [value.items.length] : [])));
  if (values.some((value) => value.kind === "set" && !measure(value).known)) return unknownValue(STRINGS);
  const isPaired = values.filter((value) => "items" in value).length > 1;
  if (isPaired && values.some(isUnordered)) return unknownValue(STRINGS);
  if (lengths.size > 1) fail("all the lists must have the same length");
  const [length = 1] = lengths;
  budget.spend(length * values.length);
  const items = Array.from({ length }, (_, index) => {
    const row = values.map((value) => ("items" in value ? (value.items[index] as Value) : value));
    return format(template.value, row, budget);
  });
  return withFacts(listValue(STRING, items), { unordered: values.some(isUnordered) || undefined });
}

export function formatFunctions(): Definitions {
  const traits = { rest: ANY, nullableFrom: 1, takesLoose: true };
  const onValues = ([text, ...values]: readonly Value[], { budget }: CallSite): Value =>
    text?.kind === "string" ? format(text.value, values, budget) : presentValue(STRING);
  return {
    format: define([STRING], STRING, onValues, { ...traits, unknowns: "anywhere" }),
    formatlist: define([STRING], STRINGS, formatList, { ...traits, unknowns: "inside" }),
  };
}
