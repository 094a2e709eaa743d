import { groupBy } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import type { Expression, ForExpression } from "../syntax.js";
import { measure } from "../values/measure.js";
import { toJsonText } from "../values/plain.js";
import type { Value } from "../values/value.js";
import { partsOfCall } from "./calls.js";
import {
  asKey,
  deeper,
  evaluateLead,
  type Lead,
  loopScopes,
  type PathStep,
  type Sources,
  type TracedElement,
} from "./lead.js";

/** In a longer list, an element that fits in its own place is not compared with all the others. */
const MAX_COMPARED = 100;

const positionsByText = /* @__PURE__ */ memoize(
  (items: readonly Value[]) => new Map(items.map((item, index) => [toJsonText(item), index] as const).reverse()),
);

/** Where the element that a step wants was, before a set, `sort` or a conversion of types took it elsewhere. */
function positionIn(items: readonly Value[], { key, value: wanted }: PathStep): number {
  const place = Number(key);
  const inPlace = items[place];
  if (!wanted || wanted.kind === "unknown" || (inPlace && toJsonText(inPlace) === toJsonText(wanted))) return place;
  const equal = positionsByText(items).get(toJsonText(wanted));
  if (equal !== undefined) return equal;
  if (inPlace && items.length > MAX_COMPARED && mayBecome(inPlace, wanted)) return place;
  // `{ a = 1 }` may become `{ a = 1, b = 2 }` by a default, but `{ a = "1", b = 2 }` is the closer match.
  const likely = [...(inPlace ? [inPlace] : []), ...items].filter((item) => mayBecome(item, wanted));
  const [closest] = likely.sort((a, b) => measure(b).size - measure(a).size);
  return closest ? items.indexOf(closest) : -1;
}

/** The element of a known collection that a step leads to. */
export function elementAt(collection: Value, step: PathStep): Value | undefined {
  if ("items" in collection) return collection.items[positionIn(collection.items, step)];
  return "entries" in collection ? collection.entries.get(String(step.key)) : undefined;
}

/** Whether converting a written value to some type could give the other. */
function mayBecome(written: Value, converted: Value): boolean {
  if (written.kind === "null" || converted.kind === "unknown") return true;
  if ("entries" in written) {
    const fits = ([key, item]: [string, Value]): boolean => {
      const other = "entries" in converted ? converted.entries.get(key) : undefined;
      return !other || mayBecome(item, other);
    };
    return "entries" in converted && [...written.entries].every(fits);
  }
  if ("items" in written) {
    return "items" in converted && written.items.every((item) => converted.items.some((to) => mayBecome(item, to)));
  }
  return String(asKey(written)) === String(asKey(converted));
}

function written(key: TracedElement["key"], lead: Lead, keyLead?: Lead): TracedElement {
  return { key, value: evaluateLead(lead), lead, keyLead };
}

function partsOfLoop(loop: ForExpression, outer: Lead["scope"]): TracedElement[] {
  const parts: TracedElement[] = [];
  const { scopes, areKnown } = loopScopes(loop, outer);
  for (const scope of scopes) {
    const kept = loop.condition ? asKey(evaluateLead({ expression: loop.condition, scope })) : "true";
    if (kept === "false") continue;
    // What is not known decides which elements there are, and so flows into the result.
    const undecided = [
      ...(areKnown ? [] : [loop.collection]),
      ...(kept === undefined && loop.condition ? [loop.condition] : []),
    ];
    for (const expression of undecided)
      parts.push(written(undefined, { expression, scope: expression === loop.collection ? outer : scope }));
    const keyLead = loop.key && { expression: loop.key, scope };
    const key = keyLead ? asKey(evaluateLead(keyLead)) : parts.length;
    parts.push(written(areKnown && kept === "true" ? key : undefined, { expression: loop.value, scope }, keyLead));
  }
  return parts;
}

function listParts({ expression: node, scope }: Lead): readonly TracedElement[] | undefined {
  if (node.kind === "for") return partsOfLoop(node, scope);
  if (node.kind === "call") return partsOfCall(node, scope);
  if (node.kind === "tuple") return node.items.map((expression, index) => written(index, { expression, scope }));
  if (node.kind !== "object") return undefined;
  return node.items.map(({ key, value }) => {
    const keyLead = { expression: key, scope };
    return written(asKey(evaluateLead(keyLead)), { expression: value, scope }, keyLead);
  });
}

/** The elements of a collection that an expression builds, indexed for the many instances that each ask for one. */
const partsIn = /* @__PURE__ */ memoize((_scopeOrConstant: object, scope: Lead["scope"]) =>
  memoize((expression: Expression) => {
    const parts = listParts({ expression, scope });
    if (!parts) return undefined;
    const byKey = groupBy(parts, ({ key }) => (key === undefined ? undefined : String(key)));
    return { all: parts, byKey, values: parts.map(({ value }) => value), whole: evaluateLead({ expression, scope }) };
  }),
);

/** The sources of a lead whose expression builds a collection. Undefined for any other expression. */
export function selectPart({ expression, scope, path = [] }: Lead): Sources | undefined {
  const parts = partsIn(scope ?? expression, scope)(expression);
  if (!parts) return undefined;
  const isGrouped = expression.kind === "for" && expression.groups;
  const [step, ...rest] = path;
  const inner = isGrouped ? rest.slice(1) : rest;
  const leadsOf = (some: readonly TracedElement[]): Lead[] =>
    some.flatMap(({ lead, keyLead }) => (step?.wantsKey ? (keyLead ?? []) : deeper(lead, inner)));
  if (step?.key === undefined) return [...leadsOf(parts.all), ...(step ? [] : keyLeadsOf(parts.all))];

  const uncertain = parts.byKey.get(undefined) ?? [];
  if (uncertain.length > 0 && typeof step.key === "number") return leadsOf(parts.all);
  const candidates = parts.byKey.get(String(step.key)) ?? [];
  if (isGrouped && rest[0]?.key === undefined) return leadsOf(candidates);
  // Of two items with one key, the last counts.
  let found = candidates.at(isGrouped ? Number(rest[0]?.key) : -1);
  if ("items" in parts.whole) {
    const value = step.value ?? parts.whole.items[Number(step.key)];
    found = parts.all[positionIn(parts.values, { key: step.key, value })];
  }
  const leads = leadsOf(found ? [found, ...uncertain] : uncertain);
  return uncertain.length === 0 && leads[0] ? leads[0] : leads;
}

function keyLeadsOf(parts: readonly TracedElement[]): Lead[] {
  return parts.flatMap(({ keyLead }) => keyLead ?? []);
}
