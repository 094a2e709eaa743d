import { sortedBy } from "../../util/collections.js";
import type { Value } from "./value.js";

/** The type of a value, or a constraint on one. */
export type Type =
  { readonly kind: "string" | "number" | "bool" } | { readonly kind: "any" } | CollectionType | TupleType | ObjectType;

/** `list(element)`, `set(element)` or `map(element)` */
export interface CollectionType {
  readonly kind: "list" | "set" | "map";
  readonly element: Type;
}

/** `tuple([a, b])` */
export interface TupleType {
  readonly kind: "tuple";
  readonly elements: readonly Type[];
}

/** `object({ name = type })` */
export interface ObjectType {
  readonly kind: "object";
  readonly attributes: ReadonlyMap<string, Type>;
  /** The attributes that may be left out, each with its default, if it has one, converted to its type. */
  readonly optional?: ReadonlyMap<string, Value | undefined> | undefined;
}

export const STRING: Type = { kind: "string" };
export const NUMBER: Type = { kind: "number" };
export const BOOL: Type = { kind: "bool" };
export const ANY: Type = { kind: "any" };

export function collectionType(kind: CollectionType["kind"], element: Type): CollectionType {
  return { kind, element };
}

/** A map with the same keys and changed values. */
export function mapValues<A, B>(map: ReadonlyMap<string, A>, change: (value: A, key: string) => B): Map<string, B> {
  const result = new Map<string, B>();
  map.forEach((value, key) => void result.set(key, change(value, key)));
  return result;
}

/** The entries in the order in which the language visits them. */
export function sortedEntries<T>(map: ReadonlyMap<string, T>): [string, T][] {
  return sortedBy(map, (entry) => entry[0]);
}

/** The types directly inside a type. */
export function innerTypes(type: Type): readonly Type[] {
  if (type.kind === "object") return [...type.attributes.values()];
  if (type.kind === "tuple") return type.elements;
  return "element" in type ? [type.element] : [];
}

/** Whether `any` occurs anywhere in a type. */
export function hasAny(type: Type): boolean {
  return type.kind === "any" || innerTypes(type).some(hasAny);
}

/** Whether two types describe the same values. Which attributes are optional plays no part. */
export function sameType(a: Type, b: Type | undefined): boolean {
  if (a === b) return true;
  if (a.kind !== b?.kind) return false;
  if (a.kind === "object") {
    const { attributes } = b as ObjectType;
    if (attributes.size !== a.attributes.size) return false;
    for (const [name, type] of a.attributes) if (!sameType(type, attributes.get(name))) return false;
    return true;
  }
  const [left, right] = [innerTypes(a), innerTypes(b)];
  return left.length === right.length && left.every((type, index) => sameType(type, right[index]));
}

/** A type in the JSON form that plans and provider schemas use, such as `["list", "string"]`. */
export function typeToJson(type: Type): unknown {
  if (type.kind === "any") return "dynamic";
  if (type.kind === "tuple") return ["tuple", type.elements.map(typeToJson)];
  if (type.kind !== "object") return "element" in type ? [type.kind, typeToJson(type.element)] : type.kind;
  const json = ["object", Object.fromEntries(sortedEntries(mapValues(type.attributes, typeToJson)))];
  return type.optional?.size ? [...json, sortedEntries(type.optional).map(([name]) => name)] : json;
}

const PRIMITIVES_IN_JSON = new Map<unknown, Type>([
  ["string", STRING],
  ["number", NUMBER],
  ["bool", BOOL],
]);

/** The reverse of `typeToJson`. What it does not know is `any`. */
export function typeFromJson(json: unknown): Type {
  if (!Array.isArray(json)) return PRIMITIVES_IN_JSON.get(json) ?? ANY;
  const [kind, inner, optional = []] = json;
  if (kind === "list" || kind === "set" || kind === "map") return { kind, element: typeFromJson(inner) };
  if (kind === "tuple" && Array.isArray(inner)) return { kind, elements: inner.map(typeFromJson) };
  if (kind !== "object" || !Array.isArray(optional)) return ANY;
  const attributes = mapValues(new Map(Object.entries(inner ?? {})), typeFromJson);
  return { kind, attributes, optional: new Map(optional.map((name) => [name, undefined])) };
}
