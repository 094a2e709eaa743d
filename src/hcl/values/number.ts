// The engines compute in binary floating point, with 512 bits for a literal, 64 for a count and 53 for `pow` and `log`.
// Decimal arithmetic would round differently: it has no `1 / 3 * 3 == 1`.
import { LimitReached } from "./budget.js";
import { ExactNumber } from "./classes.js";
import type { NumberValue } from "./value.js";

export type Fraction = readonly [numerator: bigint, denominator: bigint];

const LITERAL_BITS = 512;
/** Up to here, a decimal is its own shortest form at 512 bits. */
const EXACT_DIGITS = 150;
const MAX_DIGITS = 2000;
const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:([eEpP])([+-]?\d+))?$/;

export function checkDigits(count: number): void {
  if (count > MAX_DIGITS) throw new LimitReached(`a number has more than ${MAX_DIGITS} digits`);
}

/** Writes `0.digits × 10^point` with no exponent. */
function plainText(negative: boolean, digits: string, point: number): string {
  checkDigits(Math.abs(point));
  const kept = digits.replace(/0+$/, "");
  const sign = negative ? "-" : "";
  if (point <= 0) return `${sign}0.${"0".repeat(-point)}${kept}`;
  return sign + (point < kept.length ? `${kept.slice(0, point)}.${kept.slice(point)}` : kept.padEnd(point, "0"));
}

function fromText(text: string, bits?: number, fraction?: Fraction): NumberValue {
  const value = Number(text);
  if (Number.isSafeInteger(value) && !text.includes(".")) return new ExactNumber(value, bits);
  return new ExactNumber(value, fraction && bits, text, fraction);
}

function bitLength(positive: bigint): number {
  const hex = positive.toString(16);
  return hex.length * 4 + 28 - Math.clz32(Number.parseInt(hex.charAt(0), 16));
}

/** The nearest integer to a positive fraction; a tie goes to the even one. */
export function roundHalfEven(numerator: bigint, denominator: bigint): bigint {
  const quotient = numerator / denominator;
  const twice = (numerator % denominator) * 2n;
  return twice > denominator || (twice === denominator && quotient & 1n) ? quotient + 1n : quotient;
}

function scale([numerator, denominator]: Fraction, exponent: number): Fraction {
  return exponent < 0 ? [numerator, denominator << BigInt(-exponent)] : [numerator << BigInt(exponent), denominator];
}

/** The nearest `mantissa × 2^exponent` to the magnitude of a fraction. */
function toBinary([numerator, denominator]: Fraction, bits: number): [mantissa: bigint, exponent: number] {
  const magnitude = numerator < 0n ? -numerator : numerator;
  let exponent = bitLength(magnitude) - bitLength(denominator) - bits;
  const [high, low] = scale([magnitude, denominator], -exponent - bits);
  if (high >= low) exponent++;
  const mantissa = roundHalfEven(...scale([magnitude, denominator], -exponent));
  return mantissa >> BigInt(bits) ? [mantissa >> 1n, exponent + 1] : [mantissa, exponent];
}

/** The fewest digits that lie within half a unit in the last place. */
function shortestText(negative: boolean, mantissa: bigint, exponent: number): string {
  const half = exponent > 0 ? 1n << BigInt(exponent - 1) : 5n ** BigInt(1 - exponent);
  const digitsAt = (offset: bigint): string => String((mantissa * 2n + offset) * half);
  const [lower, exact, upper] = [digitsAt(-1n), digitsAt(0n), digitsAt(1n)];
  const endsAt = (digits: string, index: number): boolean => !/[1-9]/.test(digits.slice(index + 1));
  const inclusive = (mantissa & 1n) === 0n;
  const point = exact.length + Math.min(exponent - 1, 0);
  for (let index = 0; index < exact.length - 1; index++) {
    const gap = upper.charCodeAt(index) - exact.charCodeAt(index);
    const down = lower[index] !== exact[index] || (inclusive && endsAt(lower, index));
    const up = gap !== 0 && (inclusive || gap > 1 || !endsAt(upper, index));
    if (!down && !up) continue;
    const unit = 10n ** BigInt(exact.length - index - 1);
    const whole = BigInt(exact);
    const digits = String(down && up ? roundHalfEven(whole, unit) : (whole + (up ? unit - 1n : 0n)) / unit);
    return plainText(negative, digits, point + digits.length - index - 1);
  }
  return plainText(negative, exact, point);
}

/** A fraction, rounded to a precision. */
export function fromFraction(fraction: Fraction, bits = LITERAL_BITS): NumberValue {
  if (fraction[0] === 0n) return new ExactNumber(0, bits);
  const negative = fraction[0] < 0n;
  const [mantissa, exponent] = toBinary(fraction, bits);
  const rounded = scale([negative ? -mantissa : mantissa, 1n], exponent);
  return fromText(shortestText(negative, mantissa, exponent), bits, rounded);
}

function decimalFraction(text: string): Fraction {
  const [whole, part = ""] = text.split(".");
  return [BigInt(whole + part), 10n ** BigInt(part.length)];
}

/** The exact value of a finite number. */
export function fractionOf(number: NumberValue): Fraction {
  if (number.text === undefined) return [BigInt(number.value), 1n];
  return number.fraction ?? fromFraction(decimalFraction(number.text)).fraction ?? [0n, 1n];
}

/** The number that a text stands for, if any. */
export function parseNumber(text: string): NumberValue | undefined {
  const value = Number(text);
  if (text.length < 16 && Number.isInteger(value) && String(value) === text) return new ExactNumber(value);
  if (/^[+-]?[Ii]nf$/.test(text)) return new ExactNumber(text[0] === "-" ? -Infinity : Infinity);
  const [, sign, whole, part = "", base, exponent = "0"] = DECIMAL.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const digits = (whole + part).replace(/^0+/, "");
  if (digits === "") return new ExactNumber(sign === "-" ? -0 : 0);
  checkDigits(Math.max(digits.length, Math.abs(Number(exponent))));
  const binary = base === "p" || base === "P";
  const plain = plainText(sign === "-", digits, digits.length - part.length + (binary ? 0 : Number(exponent)));
  if (digits.length <= EXACT_DIGITS && !binary) return fromText(plain);
  return fromFraction(scale(decimalFraction(plain), binary ? Number(exponent) : 0));
}

/** A number value, as if the number were written in a file. It must not be NaN. */
export function numberValue(value: number | bigint): NumberValue {
  const parsed = parseNumber(String(value).replace("Infinity", "Inf"));
  if (!parsed) throw new TypeError("NaN is not a value of the language.");
  return parsed;
}

/** A length or an index. */
export function countValue(value: number): NumberValue {
  return new ExactNumber(value, 64);
}

/** An integer with as many bits as it needs. */
export function integerValue(value: bigint): NumberValue {
  return fromFraction([value, 1n], Math.max(64, bitLength(value < 0n ? -value : value)));
}

/** The result of a computation in JavaScript's own precision. */
export function floatValue(value: number): NumberValue {
  if (Number.isSafeInteger(value) || !Number.isFinite(value)) return new ExactNumber(value, 53);
  let [whole, exponent] = [value, 0];
  for (; !Number.isInteger(whole); exponent--) whole *= 2;
  return fromFraction(scale([BigInt(whole), 1n], exponent), 53);
}

export function isInfinite(number: NumberValue): boolean {
  return number.text === undefined && !Number.isFinite(number.value);
}

/** A number as the language writes it: every digit, and no exponent. */
export function numberText(number: NumberValue): string {
  if (isInfinite(number)) return number.value > 0 ? "+Inf" : "-Inf";
  return number.text ?? (Object.is(number.value, -0) ? "-0" : String(number.value));
}

/** The integer that a number is, if it is one. */
export function wholeNumber(number: NumberValue): bigint | undefined {
  if (isInfinite(number)) return undefined;
  const [numerator, denominator] = fractionOf(number);
  return numerator % denominator === 0n ? numerator / denominator : undefined;
}

/** A JavaScript number with the same sign, and infinite only if the number is. */
function standIn(number: NumberValue): number {
  if (number.text === undefined) return number.value;
  return number.text[0] === "-" ? -1 : 1;
}

export function compareNumbers(a: NumberValue, b: NumberValue): number {
  if (a.value !== b.value) return a.value < b.value ? -1 : 1;
  if (a.text === b.text) return 0;
  if (isInfinite(a) || isInfinite(b)) return Math.sign(standIn(a) - standIn(b));
  const [[p, q], [r, s]] = [fractionOf(a), fractionOf(b)];
  return Math.sign(Number(p * s - r * q));
}

export function negate(number: NumberValue): NumberValue {
  const { text, fraction, bits } = number;
  if (text === undefined) return new ExactNumber(-number.value, bits);
  return fromText(text[0] === "-" ? text.slice(1) : `-${text}`, bits, fraction && [-fraction[0], fraction[1]]);
}

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%";

function approximate(operator: ArithmeticOperator, a: number, b: number): number {
  if (operator === "+" || operator === "-") return operator === "+" ? a + b : a - b;
  if (operator === "%" && Number.isFinite(a + b)) return b === 0 ? a : (a % b) + 0 || 0;
  return operator === "/" ? a / b : a * b;
}

/** Gives nothing where there is no answer, as for `0 / 0`. */
export function calculate(operator: ArithmeticOperator, a: NumberValue, b: NumberValue): NumberValue | undefined {
  const bits = Math.max(a.bits ?? LITERAL_BITS, operator === "%" ? 0 : (b.bits ?? LITERAL_BITS));
  const value = approximate(operator, standIn(a), standIn(b));
  if (isInfinite(a) || isInfinite(b) || (operator === "/" && standIn(b) === 0)) {
    return Number.isNaN(value) ? undefined : new ExactNumber(value, bits);
  }
  if (!a.text && !b.text && Number.isSafeInteger(value) && (operator !== "/" || a.value % b.value === 0)) {
    return new ExactNumber(value, bits);
  }
  const [[p, q], [r, s]] = [fractionOf(a), fractionOf(b)];
  if (operator === "+") return fromFraction([p * s + r * q, q * s], bits);
  if (operator === "-") return fromFraction([p * s - r * q, q * s], bits);
  if (operator === "*") {
    // A product keeps as many bits as it needs.
    const needed = (p * r).toString(2).replace("-", "").lastIndexOf("1") + 1;
    return fromFraction([p * r, q * s], Math.max(bits, Math.min(needed, LITERAL_BITS)));
  }
  if (operator === "/") return fromFraction(r < 0n ? [-p * s, -q * r] : [p * s, q * r], bits);
  if (r === 0n) return new ExactNumber(a.value, a.bits, a.text, a.fraction);
  const [n, d] = fractionOf(calculate("/", a, b) as NumberValue);
  const [t, u] = fractionOf(fromFraction([(n / d) * r, s], bits));
  return fromFraction([p * u - t * q, q * u], bits);
}
