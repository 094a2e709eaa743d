import type { Budget } from "./budget.js";
import { ANY, type CollectionType, collectionType, innerTypes, type ObjectType, sameType, type Type } from "./type.js";

/** The kinds that convert to each kind. */
export const SOURCES: Readonly<Record<Type["kind"], readonly string[]>> = {
  string: ["string", "number", "bool"],
  number: ["number", "string"],
  bool: ["bool", "string"],
  list: ["tuple", "list", "set"],
  set: ["tuple", "list", "set"],
  tuple: ["tuple"],
  map: ["object", "map"],
  object: ["object", "map"],
  any: [],
};

/** The type that a value of type `from` has once converted to `to`, or nothing if no such value converts. */
export function convertType(from: Type, to: Type, budget: Budget): Type | undefined {
  if (to.kind === "any") return from;
  if (from.kind === "any" || from === to) return to;
  if (!SOURCES[to.kind].includes(from.kind)) return undefined;
  budget.spend(1);
  if (to.kind === "object") {
    const attributes = new Map<string, Type>();
    for (const [name, wanted] of to.attributes) {
      const given = from.kind === "object" ? from.attributes.get(name) : (from as CollectionType).element;
      const lenient = to.optional?.has(name) && (!given || from.kind === "map");
      const converted = (given && convertType(given, wanted, budget)) ?? (lenient ? wanted : undefined);
      if (!converted) return undefined;
      attributes.set(name, converted);
    }
    return { kind: "object", attributes };
  }
  const inner = innerTypes(from);
  if (to.kind === "tuple") {
    const elements = inner.map((type, index) => convertType(type, to.elements[index] ?? ANY, budget));
    return inner.length === to.elements.length && allPresent(elements) ? { kind: "tuple", elements } : undefined;
  }
  if (!("element" in to) || inner.length === 0) return to;
  const elements = inner.map((type) => convertType(type, to.element, budget));
  const element = allPresent(elements) ? unify(elements, budget) : undefined;
  return element && collectionType(to.kind, element);
}

function allPresent(types: readonly (Type | undefined)[]): types is Type[] {
  return !types.includes(undefined);
}

function unifyInner(kind: CollectionType["kind"], types: readonly Type[], budget: Budget): Type | undefined {
  const element = unify(types.flatMap(innerTypes), budget);
  return element && collectionType(kind, element);
}

/** Objects with different attributes become a map, and tuples of different lengths a list. */
function unifySameKind(first: Type, types: readonly Type[], budget: Budget): Type | undefined {
  if ("element" in first) return unifyInner(first.kind, types, budget);
  const count = innerTypes(first).length;
  if (types.some((type) => innerTypes(type).length !== count)) {
    return unifyInner(first.kind === "tuple" ? "list" : "map", types, budget);
  }
  if (first.kind === "tuple") {
    const elements = first.elements.map((_, index) =>
      unify(
        types.map((type) => innerTypes(type)[index] as Type),
        budget,
      ),
    );
    return allPresent(elements) ? { kind: "tuple", elements } : undefined;
  }
  const names = [...(first as ObjectType).attributes.keys()];
  const columns = names.map((name) => types.map((type) => (type as ObjectType).attributes.get(name)));
  if (!columns.every(allPresent)) return unifyInner("map", types, budget);
  const unified = columns.map((column) => unify(column, budget));
  if (!allPresent(unified)) return undefined;
  return { kind: "object", attributes: new Map(unified.map((type, index) => [names[index] as string, type])) };
}

const PREFERENCE = ["string", "number", "bool", "list", "set", "map", "tuple", "object", "any"];

/** The one type that all the given types convert to, if there is one. */
export function unify(types: readonly Type[], budget: Budget): Type | undefined {
  const [first] = types;
  if (!first || types.every((type) => sameType(first, type))) return first;
  budget.spend(types.length);
  const kinds = new Set(types.map((type) => type.kind));
  const dynamic = kinds.delete("any");
  if (kinds.size === 1 && !SOURCES.string.some((kind) => kinds.has(kind as "string"))) {
    return dynamic ? ANY : unifySameKind(first, types, budget);
  }
  for (const [kind, loose] of [["map", "object"] as const, ["list", "tuple"] as const]) {
    if (kinds.size !== 2 || !kinds.has(kind) || !kinds.has(loose) || dynamic) continue;
    const structures = types.filter((type) => type.kind === loose);
    const gathered = unifyInner(kind, structures, budget);
    const unified = gathered && unifyInner(kind, [gathered, ...types.filter((type) => type.kind === kind)], budget);
    if (unified) return unified;
  }
  if (kinds.has("object") && kinds.has("tuple")) return undefined;
  return [...new Set(types)]
    .sort((a, b) => PREFERENCE.indexOf(a.kind) - PREFERENCE.indexOf(b.kind) || preferStrings(a, b))
    .find((wanted) => types.every((type) => convertType(type, wanted, budget)));
}

function preferStrings(a: Type, b: Type): number {
  if (!("element" in a && "element" in b)) return 0;
  return PREFERENCE.indexOf(a.element.kind) - PREFERENCE.indexOf(b.element.kind);
}
