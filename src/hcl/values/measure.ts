import { memoize } from "../../util/memoize.js";
import { CHARACTERS_PER_UNIT } from "./budget.js";
import { hasAny, innerTypes, type Type } from "./type.js";
import type { NumberValue, Value } from "./value.js";

/** What a walk over a whole value would find. */
interface Measure {
  /** In units of the budget. A part that is shared counts each time. */
  size: number;
  depth: number;
  known: boolean;
  sensitive: boolean;
  /** True if it holds a value whose type the engine may know, where tftree does not. */
  untyped: boolean;
  /** True if it holds a known value whose type or order is in doubt. */
  loose: boolean;
}

/** Values share their parts, so a walk with no cache can take exponential time. */
const measures = new WeakMap<Value, Measure>();
const sizeOfInnerTypes = /* @__PURE__ */ memoize((type: Type): number =>
  innerTypes(type).reduce((sum, part) => sum + 1 + sizeOfType(part), 0),
);
/** Below this size, walking again is cheaper than remembering. */
const WORTH_REMEMBERING = 32;

function sizeOfType(type: Type): number {
  return innerTypes(type).length === 0 ? 0 : sizeOfInnerTypes(type);
}

/** Computing with a number that is not a small integer takes time in proportion to its digits. */
export function sizeOfNumber({ text }: NumberValue): number {
  return text === undefined ? 1 : 10 + text.length;
}

function add(total: Measure, value: Value): void {
  if (value.sensitive) total.sensitive = true;
  if (value.loose) total.untyped = total.loose = true;
  if (value.kind === "string") total.size += 1 + value.value.length / CHARACTERS_PER_UNIT;
  else if (value.kind === "number") total.size += sizeOfNumber(value);
  else if (value.kind === "bool") total.size += 1;
  else if (value.kind === "null" || value.kind === "unknown") {
    total.size += 1 + sizeOfType(value.type);
    total.known &&= value.kind === "null";
    total.untyped ||= value.kind === "unknown" && hasAny(value.type);
  } else {
    const inner = measure(value);
    total.size += inner.size;
    total.depth = Math.max(total.depth, inner.depth + 1);
    total.known &&= inner.known;
    total.sensitive ||= inner.sensitive;
    total.untyped ||= inner.untyped;
    total.loose ||= inner.loose;
  }
}

export function measure(value: Value): Readonly<Measure> {
  const isCollection = "items" in value || "entries" in value;
  const remembered = isCollection ? measures.get(value) : undefined;
  if (remembered) return remembered;
  const untyped = value.loose !== undefined;
  const loose = untyped || value.unordered === true;
  const total = { size: 0, depth: 0, known: true, sensitive: value.sensitive === true, untyped, loose };
  if ("items" in value) {
    for (const item of value.items) add(total, item);
  } else if ("entries" in value) {
    for (const [key, item] of value.entries) {
      total.size += 1 + key.length / CHARACTERS_PER_UNIT;
      add(total, item);
    }
  } else {
    add(total, value);
    return total;
  }
  total.size += 1 + ("element" in value ? sizeOfType(value.element) : 0);
  if (total.size > WORTH_REMEMBERING) measures.set(value, total);
  return total;
}

/** Whether a value and all that it holds are known. */
export function isKnown(value: Value): boolean {
  return measure(value).known;
}

/** Whether a value, or anything that it holds, is sensitive. */
export function isSensitive(value: Value): boolean {
  return measure(value).sensitive;
}
