import { compareText } from "../../util/collections.js";
import { TypedSequence } from "./classes.js";
import { differAnyway } from "./loose.js";
import { measure } from "./measure.js";
import { compareNumbers, numberText } from "./number.js";
import { knownPrefix } from "./text.js";
import { hasAny, sameType, sortedEntries, type Type } from "./type.js";
import { isPresent, markIf, typeOf, type Value, withFacts } from "./value.js";

/** A text that equal values of one type share. The engines order the structures in a set by it. */
export function identity(value: Value): string {
  if (value.kind === "string") return JSON.stringify(value.value);
  if (value.kind === "number") return value.value === 0 && !value.text ? "0" : numberText(value);
  if (value.kind === "bool") return value.value ? "T" : "F";
  if ("type" in value) return value.kind === "null" ? "~" : "?";
  const parts =
    "items" in value
      ? value.items.map(identity)
      : sortedEntries(value.entries).map(
          ([key, item]) => (value.kind === "map" ? `${JSON.stringify(key)}:` : "") + identity(item),
        );
  const [open, close] = value.kind === "map" ? "{}" : "element" in value ? "[]" : "<>";
  return `${open}${parts.map((part) => `${part};`).join("")}${close}`;
}

function cannotBe(unknown: Value, known: Value): boolean {
  if (unknown.kind !== "unknown") return false;
  if (known.kind === "number" && unknown.type.kind === "number") return known.value < (unknown.atLeast ?? -Infinity);
  return known.kind === "string" && !known.value.startsWith(knownPrefix(unknown));
}

/** What `==` gives, or nothing if that depends on an unknown value. */
export function equals(a: Value, b: Value): boolean | undefined {
  if (a.kind === "string" && b.kind === "string" && !a.loose && !b.loose) return a.value === b.value;
  if (a.kind === "null" || b.kind === "null") {
    return a.kind === b.kind || (isPresent(a) || isPresent(b) ? false : undefined);
  }
  if (cannotBe(a, b) || cannotBe(b, a)) return false;
  if (measure(a).loose || measure(b).loose) return differAnyway(a, b) ? false : undefined;
  const [left, right] = [typeOf(a), typeOf(b)];
  const same = sameType(left, right);
  if (measure(a).known && measure(b).known) return same && identity(a) === identity(b);
  return same || hasAny(left) || hasAny(right) || (a.kind === b.kind && a.kind === "unknown") ? undefined : false;
}

function rank({ kind }: Value): number {
  return kind === "null" ? 2 : Number(kind === "unknown");
}

function compareMembers([aKey, a]: [string, Value], [bKey, b]: [string, Value]): number {
  if (a.kind === "string" && b.kind === "string") return compareText(a.value, b.value);
  if (a.kind === "number" && b.kind === "number") return compareNumbers(a, b);
  return rank(a) - rank(b) || compareText(aKey, bKey);
}

/** A set of items that all have the type `element`. One sensitive item makes the whole set sensitive. */
export function setValue(element: Type, items: readonly Value[]): Value {
  const members = new Map<string, Value>();
  let sensitive = false;
  let loose = false;
  for (const item of items) {
    const found = measure(item);
    sensitive ||= found.sensitive;
    loose ||= found.loose;
    members.set(identity(item) + (found.known ? "" : members.size), item);
  }
  const sorted = [...members].sort(compareMembers).map((member) => member[1]);
  const set: Value = new TypedSequence("set", element, sorted);
  // 9 comes before 80, but "80" before "9".
  return markIf(sensitive, loose && sorted.length > 1 ? withFacts(set, { unordered: true }) : set);
}

/** Unknown items of a set may turn out to be equal, and may sort anywhere. */
export function hasUnknownLength(value: Value): boolean {
  return value.kind === "set" && value.items.length > 1 && !measure(value).known;
}
