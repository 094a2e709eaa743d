import type { InstanceKey } from "../../../addresses/target.js";
import type { Range } from "../../../diagnostics/source.js";
import { ENGINES } from "../../../engines/engines.js";
import type { Attribute } from "../../../hcl/syntax.js";
import { convert } from "../../../hcl/values/convert.js";
import { derived } from "../../../hcl/values/derivation.js";
import { mayBeSet } from "../../../hcl/values/loose.js";
import { isKnown, measure } from "../../../hcl/values/measure.js";
import { countValue } from "../../../hcl/values/number.js";
import { BOOL, collectionType, NUMBER, STRING, sortedEntries, type Type } from "../../../hcl/values/type.js";
import {
  describe,
  NULL,
  objectValue,
  presentValue,
  stringValue,
  tupleValue,
  UNKNOWN,
  type Value,
} from "../../../hcl/values/value.js";
import { memoize } from "../../../util/memoize.js";
import type { Repetition } from "../../blocks/meta-arguments.js";
import type { Iteration } from "../scope.js";
import type { PlanScope } from "./plan-scope.js";

/** A resource, a module call or a provider block. */
export type Repeatable = Partial<Repetition> & {
  readonly name: string;
  readonly address?: string;
  readonly range: Range;
};

/** One instance of a block. */
export interface Turn extends Iteration<Value> {
  readonly instanceKey?: InstanceKey;
  /** The block whose `for_each` made it. */
  readonly block?: Repeatable;
}

const ONCE: readonly Turn[] = [{}];

/** Stands for every instance of a block whose instances are not known. */
export const ANY_TURN: Turn = {
  index: presentValue(NUMBER),
  key: /* @__PURE__ */ derived(presentValue(STRING), "each.key", []),
  value: UNKNOWN,
};

/** The instances of a block in the order of their keys, or nothing if they cannot be known. */
export function expand(block: Repeatable, scope: PlanScope): readonly Turn[] | undefined {
  const { count, forEach, enabled, range } = block;
  if (count) return byCount(count, scope);
  if (forEach) return byKeys(forEach, block, scope);
  const isEnabled = enabled && primitive(enabled, BOOL, scope);
  if (isEnabled && isEnabled.kind !== "bool") return undefined;
  if (isEnabled && !isEnabled.value) return [];
  return scope.tree.admit(1, range) ? ONCE : undefined;
}

const positionsIn = /* @__PURE__ */ memoize(
  (turns: readonly Turn[]) => new Map(turns.map(({ instanceKey }, index) => [instanceKey, index])),
);

/** The index of the turn with a key, or -1. */
export function positionOf(turns: readonly Turn[], key: InstanceKey | undefined): number {
  return positionsIn(turns).get(key) ?? -1;
}

/** What a reference to the whole block gives: its one instance or null, a tuple of them, or an object by key. */
export function gather(
  block: Repeatable,
  turns: readonly Turn[],
  valueIn: (turn: Turn, index: number) => Value,
): Value {
  if (block.count) return tupleValue(turns.map(valueIn));
  if (block.forEach) return objectValue(turns.map((turn, index) => [String(turn.instanceKey), valueIn(turn, index)]));
  return turns[0] ? valueIn(turns[0], 0) : NULL;
}

function refuse({ name, expression }: Attribute, rule: string, scope: PlanScope): undefined {
  scope.tree.report("invalid-repetition", expression, `The ${name} argument ${rule}.`);
  return undefined;
}

/** Unknown after an error. */
function primitive(attribute: Attribute, type: Type, scope: PlanScope): Value {
  const given = scope.evaluate(scope.tree.expressionOf(attribute));
  const { mark, budget } = scope.tree;
  const isCountRefused = mark === "ephemeral" && ENGINES[scope.module.engine].refuses.includes("ephemeral-count");
  if (given.sensitive && (type === BOOL || isCountRefused))
    return refuse(attribute, `cannot be ${mark}, since a plan shows the instances`, scope) ?? UNKNOWN;
  const converted = convert(given, type, budget);
  if ("value" in converted && given.kind !== "null") return converted.value;
  return refuse(attribute, `takes ${describe(type)}, but this is ${describe(given)}`, scope) ?? UNKNOWN;
}

function byCount(attribute: Attribute, scope: PlanScope): Turn[] | undefined {
  const count = primitive(attribute, NUMBER, scope);
  if (count.kind !== "number") return undefined;
  if (count.value < 0 || count.value >= 2 ** 63 || !Number.isInteger(count.value)) {
    return refuse(attribute, "takes a whole number that is not negative", scope);
  }
  if (!scope.tree.admit(count.value, scope.tree.expressionOf(attribute))) return undefined;
  return Array.from({ length: count.value }, (_, index) => ({ instanceKey: index, index: countValue(index) }));
}

function byKeys(attribute: Attribute, block: Repeatable, scope: PlanScope): Turn[] | undefined {
  const given = scope.evaluate(scope.tree.expressionOf(attribute));
  // Only as a set of strings can it be valid here.
  const isLoose = given.kind === "set" ? measure(given).loose : mayBeSet(given);
  const asSet = isLoose ? convert(given, collectionType("set", STRING), scope.tree.budget) : undefined;
  const collection = asSet && "value" in asSet ? asSet.value : given;
  if (collection.sensitive) return refuse(attribute, `cannot be ${scope.tree.mark}, since its keys are shown`, scope);
  const { kind } = collection.kind === "unknown" ? collection.type : collection;
  const isSequence = kind === "list" || kind === "tuple";
  const mayFit = ["any", "map", "object", "set"].includes(kind) || (isSequence && collection.loose);
  if (collection.kind === "unknown" && mayFit) return undefined;
  let entries: (readonly [string, Value])[] = [];
  if ("entries" in collection) entries = sortedEntries(collection.entries);
  else if (collection.kind !== "set") {
    const advice = isSequence ? ". Wrap it in toset()" : "";
    return refuse(attribute, `takes a map or a set of strings, but this is ${describe(collection)}${advice}`, scope);
  } else if (!isKnown(collection)) return undefined;
  else {
    for (const item of collection.items) {
      if (item.kind !== "string")
        return refuse(attribute, `takes a set of strings, but this holds ${describe(item)}`, scope);
      entries.push([item.value, item]);
    }
    const isOfStrings = ["string", "any"].includes(collection.element.kind);
    if (!isOfStrings && ENGINES[scope.module.engine].refuses.includes("empty-non-string-set"))
      return refuse(attribute, "takes a set of strings, but this empty set is of another type", scope);
  }
  if (!scope.tree.admit(entries.length, scope.tree.expressionOf(attribute))) return undefined;
  return entries.map(([key, value]) => ({ instanceKey: key, key: stringValue(key), value, block }));
}
