// Whether the arguments of two instances are the same, as far as a plan would care.

import type { Resource } from "../../config/blocks/resource.js";
import { textOf } from "../../diagnostics/source.js";
import type { Step } from "../../hcl/references.js";
import { withElements } from "../../hcl/values/loose.js";
import { numberText } from "../../hcl/values/number.js";
import {
  innerValues,
  markIf,
  NULL,
  objectValue,
  partialObject,
  stringValue,
  tupleValue,
  UNKNOWN,
  type Value,
  withFacts,
} from "../../hcl/values/value.js";
import { compareText } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import type { Instances } from "../instances.js";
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

/** A value with the part at a path as `former` has it. Nested blocks are unknown objects with known parts. */
function withFormer(value: Value, former: Value | undefined, [step, ...rest]: readonly Step[]): Value {
  const like = (changed: Value): Value => markIf(value.sensitive || former?.sensitive, changed);
  if (!step) return like(former ?? value);
  const key = keyOf(step);
  const kept = former && partOf(former, key);
  if ("items" in value)
    return like(
      withElements(
        value,
        value.items.map((item, at) => (`${at}` === key ? withFormer(item, kept, rest) : item)),
      ),
    );
  if (value.kind === "unknown" && value.parts) {
    const { parts } = value;
    // Without a schema, a single block is its own first element.
    if (key === "0" && parts.get(key) === value) return withFormer(value, kept, rest);
    const get = (name: string): Value | undefined => {
      const part = parts.get(name);
      return part === value ? block : name === key ? withFormer(part ?? UNKNOWN, kept, rest) : part;
    };
    const block = partialObject({ get, keys: () => parts.keys() }, value.from);
    return like(block);
  }
  if (!("entries" in value) || !former || !("entries" in former)) return value;
  const entries = new Map(value.entries);
  if (kept) entries.set(key, withFormer(entries.get(key) ?? kept, kept, rest));
  else if (rest.length === 0) entries.delete(key);
  return like(withFacts(objectValue(entries), { loose: value.loose }));
}

function keyOf(step: Step): string {
  return String(step.kind === "attribute" ? step.name : step.key);
}

function partOf(value: Value, key: string): Value | undefined {
  if (value.kind === "unknown") return value.parts?.get(key);
  return "items" in value ? value.items[Number(key)] : "entries" in value ? value.entries.get(key) : undefined;
}

/**
 * The paths in an argument that `ignore_changes` covers. Where a value keeps its own type, the engines take `.k` only for
 * an object and `["k"]` only for a map, and a last `["k"]` on an object for that whole object.
 */
function ignoredPaths({ lifecycle, provider }: Resource, name: string, value: Value): (readonly Step[])[] {
  const ignored = lifecycle?.ignoreChanges ?? [];
  if (ignored === "all") return ["count", "for_each"].includes(name) ? [] : [[]];
  const paths = ignored.filter(({ root }) => root === name).map(({ steps }) => steps);
  if (!provider.isBuiltIn) return paths;
  return paths.flatMap((steps) => {
    let part: Value | undefined = value;
    for (const [index, step] of steps.entries()) {
      if (step.kind === "attribute" && part?.kind === "map") return [];
      if (step.kind === "index" && part?.kind === "object")
        return index === steps.length - 1 ? [steps.slice(0, -1)] : [];
      part = part && partOf(part, keyOf(step));
    }
    return [steps];
  });
}

/** The later side as a plan has it, where a reference to an ignored argument gives what the state holds. */
export function keepingIgnored(after: Instances, state: ReadonlyMap<string, StateEntry>): Instances {
  const ignores = ({ lifecycle }: Resource): boolean => Boolean(lifecycle?.ignoreChanges.length);
  if (![...after.root.config].some(({ module }) => [...module.resources.values()].some(ignores))) return after;
  return after.overState((referent, name, configured) => {
    const paths = "mode" in referent.block ? ignoredPaths(referent.block, name, configured) : [];
    const former = paths.length > 0 ? state.get(referent.fullAddress)?.listed?.asReferenced : undefined;
    return former
      ? paths.reduce((value, path) => withFormer(value, partOf(former, name), path), configured)
      : configured;
  });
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
  const [former, present] = [before.arguments(), after.arguments()];
  const changed = [...new Set([...former.keys(), ...present.keys()])].filter((name) => {
    const [was, is] = [former.get(name) ?? NULL, present.get(name) ?? NULL];
    const paths = resource ? ignoredPaths(resource, name, is) : [];
    return ofBefore(paths.reduce(without, was)) !== ofAfter(paths.reduce(without, is));
  });
  if (before.listed && after.listed && isTriggered(before.listed, after.listed, ofBefore, ofAfter))
    changed.push("replace_triggered_by");
  // Another name for the same configuration changes nothing.
  const [was, is] = [before.listed?.provider, after.listed?.provider];
  if (was && is && was.address !== is.address) {
    if (!was.provider.equals(is.provider) || ofBefore(was.values()) !== ofAfter(is.values())) changed.push("provider");
  }
  return changed.sort(compareText);
}
