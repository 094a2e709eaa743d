import { Mapping, Null, Primitive, Sequence, TypedMapping, TypedSequence, Unknown } from "./classes.js";
import { ANY, BOOL, mapValues, NUMBER, STRING, type Type } from "./type.js";

/** Any value of the language. `kind` tells them apart. */
export type Value = StringValue | NumberValue | BoolValue | NullValue | UnknownValue | SequenceValue | MappingValue;

/** What every value has. */
export interface Markable {
  /** Set if this value, with all that it holds, must not be shown. */
  readonly sensitive?: true | undefined;
}

/** Text in Unicode normal form C. */
export interface StringValue extends Markable {
  readonly kind: "string";
  readonly value: string;
}

/** A number with the engines' precision, which is 512 bits for what is written in a file. */
export interface NumberValue extends Markable {
  readonly kind: "number";
  /** The nearest JavaScript number. */
  readonly value: number;
  /** All the digits, unless `value` is a safe integer or infinite. */
  readonly text?: string;
  /** @internal The precision, where it is not 512. It decides how a later division is rounded. */
  readonly bits?: number | undefined;
  /** @internal The numerator and denominator of a computed number, of which `text` is the shortest form. */
  readonly fraction?: readonly [bigint, bigint];
}

/** `true` or `false` */
export interface BoolValue extends Markable {
  readonly kind: "bool";
  readonly value: boolean;
}

/** The absence of a value of some type. */
export interface NullValue extends Markable {
  readonly kind: "null";
  readonly type: Type;
}

/** A value that cannot be worked out yet. */
export interface UnknownValue extends Markable {
  readonly kind: "unknown";
  readonly type: Type;
  /** True if it will not turn out to be null. */
  readonly notNull?: boolean | undefined;
  /** How a string starts. */
  readonly prefix?: string | undefined;
  /** Set for an object of which some attributes are known, such as a resource. */
  readonly parts?: KnownParts | undefined;
}

/** The attributes that are known of an unknown object. It may have any others. */
export interface KnownParts {
  get(name: string): Value | undefined;
  keys(): Iterable<string>;
}

/** A tuple, a list or a set. A set's items are in the order in which the language visits them. */
export type SequenceValue = Markable & { readonly items: readonly Value[] } & (
    | {
        readonly kind: "tuple";
        /** @internal True if the engine may have made a list or a set of it, by a type that tftree does not know. */
        readonly isLoose?: true;
      }
    | { readonly kind: "list" | "set"; readonly element: Type }
  );

/** An object or a map. The entries are in no particular order. */
export type MappingValue = Markable & { readonly entries: ReadonlyMap<string, Value> } & (
    | { readonly kind: "object" }
    | { readonly kind: "map"; readonly element: Type }
  );

/** A value of which not even the type is known. */
export const UNKNOWN: Value = new Unknown(ANY);
/** `null` as it is written, with no type. */
export const NULL: Value = new Null(ANY);
const TRUE: BoolValue = new Primitive("bool", true);
const FALSE: BoolValue = new Primitive("bool", false);

const MAY_COMPOSE = /[^\0-\u02ff]/;

export function normalize(text: string): string {
  return MAY_COMPOSE.test(text) ? text.normalize() : text;
}

/** A string value. */
export function stringValue(text: string): StringValue {
  return new Primitive("string", normalize(text));
}

/** A bool value. */
export function boolValue(value: boolean): BoolValue {
  return value ? TRUE : FALSE;
}

/** A null of the given type. */
export function nullValue(type: Type): Value {
  return new Null(type);
}

/** An unknown value of the given type. */
export function unknownValue(type: Type): Value {
  return new Unknown(type);
}

/** An unknown value that is not null. A string's start may be known. */
export function presentValue(type: Type, prefix?: string): Value {
  return new Unknown(type, true, prefix);
}

/** An object of which only some attributes are known. */
export function partialObject(parts: KnownParts): Value {
  return new Unknown(ANY, true, undefined, parts);
}

/** Whether a value is certainly not null. */
export function isPresent(value: Value): boolean {
  return value.kind === "unknown" ? value.notNull === true : value.kind !== "null";
}

/** A tuple value. */
export function tupleValue(items: readonly Value[]): Value {
  return new Sequence("tuple", items);
}

/** Notes of a tuple that the engine may have made a list or a set of it. Any other value stays. */
export function loosely(value: Value): Value {
  return value.kind === "tuple" ? Object.assign(withMark(value, value.sensitive), { isLoose: true as const }) : value;
}

export function isLoose(value: Value): boolean {
  return value.kind === "tuple" && value.isLoose === true;
}

/** A list of items that all have the type `element`. */
export function listValue(element: Type, items: readonly Value[]): Value {
  return new TypedSequence("list", element, items);
}

const NO_ENTRIES: ReadonlyMap<string, Value> = new Map();

/** A large repository has very many defaults that are `{}`, and even an empty Map takes room. */
function sharedIfEmpty(entries: ReadonlyMap<string, Value>): ReadonlyMap<string, Value> {
  return entries.size === 0 ? NO_ENTRIES : entries;
}

/** An object value. */
export function objectValue(entries: ReadonlyMap<string, Value> | readonly (readonly [string, Value])[]): Value {
  return new Mapping("object", "get" in entries ? sharedIfEmpty(entries) : new Map(entries));
}

/** A map of values that all have the type `element`. */
export function mapValue(element: Type, entries: ReadonlyMap<string, Value>): Value {
  return new TypedMapping(element, sharedIfEmpty(entries));
}

/** The same value, marked as sensitive. What is computed from it is sensitive too. */
export function markSensitive<T extends Value>(value: T): T {
  return value.sensitive ? value : withMark(value, true);
}

export function withMark<T extends Value>(value: T, sensitive: true | undefined): T {
  return Object.assign(Object.create(Object.getPrototypeOf(value)), value, { sensitive });
}

export function markIf(sensitive: boolean | undefined, value: Value): Value {
  return sensitive ? markSensitive(value) : value;
}

/** The values directly inside a value. */
export function innerValues(value: Value): readonly Value[] {
  if ("items" in value) return value.items;
  return "entries" in value ? [...value.entries.values()] : [];
}

const PRIMITIVES = { string: STRING, number: NUMBER, bool: BOOL };

/** The type of a value. */
export function typeOf(value: Value): Type {
  if (value.kind === "tuple") return { kind: "tuple", elements: value.items.map(typeOf) };
  if (value.kind === "object") return { kind: "object", attributes: mapValues(value.entries, typeOf) };
  if ("element" in value) return { kind: value.kind, element: value.element };
  return "type" in value ? value.type : PRIMITIVES[value.kind];
}

/** `a string`, `an object`: what a value or a type is, for a message. It never shows the value. */
export function describe(subject: Value | Type): string {
  const { kind } = subject.kind === "unknown" ? subject.type : subject;
  return kind === "null" ? kind : `${kind === "object" ? "an" : "a"} ${kind === "any" ? "value" : kind}`;
}

export { isKnown, isSensitive } from "./measure.js";
export { fromPlain, toJsonText, toPlain } from "./plain.js";
