// Whether the arguments of two instances are the same, as far as a plan would care.
import { textOf } from "../../diagnostics/source.js";
import type { Step } from "../../hcl/references.js";
import { numberText } from "../../hcl/values/number.js";
import { innerValues, NULL, objectValue, stringValue, tupleValue, type Value } from "../../hcl/values/value.js";
import { compareText } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import { ResourceInstance } from "../resource-instance.js";
import type { StateEntry } from "./inventory.js";

export type Fingerprint = (value: Value) => string;

/** A provider converts each argument to its own type, and takes null for left out. So `1` is `"1"` and `{ a = null }` is `{}`. */
const asProviderSees = /* @__PURE__ */ memoize((value: Value): Value => {
  if (value.kind === "number") return stringValue(numberText(value));
  if (value.kind === "bool") return stringValue(String(value.value));
  if ("items" in value) return tupleValue(value.items.map(asProviderSees));
  if (!("entries" in value)) return value;
  const set = [...value.entries].filter(([, item]) => item.kind !== "null");
  return objectValue(set.map(([key, item]) => [key, asProviderSees(item)]));
});

/** A value less the part at a path, as `ignore_changes` names it. */
function without(value: Value, [step, ...rest]: readonly Step[]): Value {
  if (!step) return NULL;
  const key = step.kind === "attribute" ? step.name : step.key;
  if ("items" in value) {
    // Only a schema tells a single nested block from a list of one, so `disk.size` also reaches `disk[0].size`.
    if (typeof key === "string") return tupleValue(value.items.map((item) => without(item, [step, ...rest])));
    return tupleValue(value.items.map((item, index) => (index === key ? without(item, rest) : item)));
  }
  if (value.kind === "null") return objectValue([]);
  if (!("entries" in value)) return value;
  const entries = new Map(value.entries);
  const part = entries.get(String(key));
  if (part && rest.length > 0) entries.set(String(key), without(part, rest));
  else entries.delete(String(key));
  return objectValue(entries);
}

/** By name, each argument and type of nested block that an instance sets. */
export function setArguments(instance: ResourceInstance): Map<string, Value> {
  const values = instance.values();
  const found = new Map("entries" in values ? values.entries : []);
  for (const [name, value] of found) {
    const hasNoBlocks = "items" in value && value.items.length === 0 && !instance.attribute(name);
    if (value.kind === "null" || hasNoBlocks) found.delete(name);
    // The arguments of terraform_data keep whatever type they are given.
    else if (!instance.resource.provider.isBuiltIn) found.set(name, asProviderSees(value));
  }
  return found;
}

/** Whether something that `replace_triggered_by` names on both sides is updated. One that comes or goes is no trigger. */
function isTriggered(
  before: ResourceInstance,
  after: ResourceInstance,
  ofBefore: Fingerprint,
  ofAfter: Fingerprint,
): boolean {
  const differs = (was: Value | undefined, is: Value | undefined): boolean => {
    if (!was || !is) return false;
    if (was.kind === "unknown" && is.kind === "unknown" && was.parts && is.parts) {
      const [former, present] = [was.parts, is.parts];
      const names = [...former.keys(), ...present.keys()];
      return names.some((name) => ofBefore(former.get(name) ?? NULL) !== ofAfter(present.get(name) ?? NULL));
    }
    const isInstances = innerValues(is).some((item) => item.kind === "unknown" && item.parts);
    if (isInstances && "items" in was && "items" in is)
      return is.items.some((item, at) => differs(was.items[at], item));
    if (isInstances && "entries" in was && "entries" in is)
      return [...is.entries].some(([key, item]) => differs(was.entries.get(key), item));
    return ofBefore(was) !== ofAfter(is);
  };
  const former = new Set(before.resource.lifecycle?.replaceTriggeredBy.map(textOf));
  const triggers = after.resource.lifecycle?.replaceTriggeredBy.filter((item) => former.has(textOf(item))) ?? [];
  return triggers.some((trigger) => differs(before.evaluate(trigger), after.evaluate(trigger)));
}

/** The names of the arguments that differ, sorted. The later side's `ignore_changes` counts, as in a plan. */
export function changedArguments(
  before: StateEntry,
  after: StateEntry,
  ofBefore: Fingerprint,
  ofAfter: Fingerprint,
): string[] {
  const resource = after.instance instanceof ResourceInstance ? after.instance.resource : undefined;
  const ignoreChanges = resource?.lifecycle?.ignoreChanges ?? [];
  const isIgnored = (name: string): boolean => ignoreChanges === "all" && !["count", "for_each"].includes(name);
  const [former, present] = [before.arguments(), after.arguments()];
  for (const { root, steps } of ignoreChanges === "all" ? [] : ignoreChanges)
    for (const side of [former, present]) side.set(root, without(side.get(root) ?? NULL, steps));
  const changed = [...new Set([...former.keys(), ...present.keys()])].filter(
    (name) => !isIgnored(name) && ofBefore(former.get(name) ?? NULL) !== ofAfter(present.get(name) ?? NULL),
  );
  if (before.listed && after.listed && isTriggered(before.listed, after.listed, ofBefore, ofAfter))
    changed.push("replace_triggered_by");
  // Another name for the same configuration changes nothing.
  const [was, is] = [before.listed?.provider, after.listed?.provider];
  if (was && is && was.address !== is.address) {
    if (!was.provider.equals(is.provider) || ofBefore(was.values()) !== ofAfter(is.values())) changed.push("provider");
  }
  return changed.sort(compareText);
}
