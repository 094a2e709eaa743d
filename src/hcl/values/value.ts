import { Mapping, Null, Primitive, Sequence, TypedMapping, TypedSequence, Unknown } from "./classes.js";
import type { Derivation } from "./derivation.js";
import { ANY, BOOL, mapValues, NUMBER, STRING, type Type } from "./type.js";

/** Any value of the language. `kind` tells them apart. */
export type Value = StringValue | NumberValue | BoolValue | NullValue | UnknownValue | SequenceValue | MappingValue;

/** What every value has. */
export interface Markable {
  /** Set if this value, with all that it holds, must not be shown. */
  readonly sensitive?: true | undefined;
  /**
   * @internal Set if the engine may have given it another type: see loose.ts. A sequence that may have become a set is
   * "set", or "unsorted" if that would change its order.
   */
  readonly loose?: "type" | "set" | "unsorted" | undefined;
  /** @internal Set for a sequence that was made from one whose order is in doubt. */
  readonly unordered?: true | undefined;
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
  /** For a string that is known in part: its known pieces, and the unknown ones between them. */
  readonly text?: readonly (StringValue | UnknownValue)[] | undefined;
  /** For the result of `jsonencode` or `yamlencode`: what it was given. */
  readonly encodes?: Encoded | undefined;
  /** @internal How it was computed, back to the resources and the inputs that it comes from. */
  readonly from?: Derivation | undefined;
  /** @internal The least that a number, or the length of a collection, can be. */
  readonly atLeast?: number | undefined;
  /** Set for an object of which some attributes are known, such as a resource. */
  readonly parts?: KnownParts | undefined;
}

/** A value that is known in part, and the format in which a text holds it. */
export interface Encoded {
  readonly format: "json" | "yaml";
  readonly value: Value;
}

/** The attributes that are known of an unknown object. It may have any others. */
export interface KnownParts {
  get(name: string): Value | undefined;
  keys(): Iterable<string>;
}

/** A tuple, a list or a set. A set's items are in the order in which the language visits them. */
export type SequenceValue = Markable & { readonly items: readonly Value[] } & (
    | { readonly kind: "tuple" }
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

/** An unknown value that is not null. */
export function presentValue(type: Type): UnknownValue {
  return new Unknown(type, true);
}

/** An object of which only some attributes are known. */
export function partialObject(parts: KnownParts, from?: Derivation): Value {
  return new Unknown(ANY, true, parts, from);
}

/** Whether a value is certainly not null. */
export function isPresent(value: Value): boolean {
  return value.kind === "unknown" ? value.notNull === true : value.kind !== "null";
}

/** A tuple value. */
export function tupleValue(items: readonly Value[]): Value {
  return new Sequence("tuple", items);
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
  return value.sensitive ? value : withFacts(value, { sensitive: true });
}

type FactsOf<T> = T extends unknown ? Partial<T> : never;

/** A copy of a value with some of its fields changed. */
export function withFacts<T extends Value>(value: T, facts: FactsOf<Value>): T {
  return Object.assign(Object.create(Object.getPrototypeOf(value)), value, facts);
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
  if (value.loose) return ANY;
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
