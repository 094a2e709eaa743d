// The functions that hand on an argument, or elements of one, unchanged. Any other computes a new value.

import { functionName, traitsOf } from "../functions/traits.js";
import type { CallExpression } from "../syntax.js";
import { fromPlain } from "../values/plain.js";
import type { Value } from "../values/value.js";
import {
  asKey,
  deeper,
  elementsOf,
  evaluateLead,
  type Lead,
  type PathStep,
  type Sources,
  type TracedElement,
} from "./lead.js";

function argumentsOf({ arguments: given, expandsLast }: CallExpression, scope: Lead["scope"]): TracedElement[] {
  return given.flatMap((expression, key) => {
    const lead = { expression, scope };
    const value = evaluateLead(lead);
    return expandsLast && key === given.length - 1 ? elementsOf(lead, value) : { key, value, lead };
  });
}

function elementsIn(parts: readonly TracedElement[]): TracedElement[] {
  return parts.flatMap(({ lead, value }) => elementsOf(lead, value));
}

function flattened(parts: readonly TracedElement[]): TracedElement[] {
  return parts.flatMap((part) => ("items" in part.value ? flattened(elementsIn([part])) : part));
}

/** The elements from which a function builds its collection. Where it reorders them, they are found by value. */
export function partsOfCall(node: CallExpression, scope: Lead["scope"]): TracedElement[] | undefined {
  const given = (): TracedElement[] => argumentsOf(node, scope);
  switch (functionName(node)) {
    case "merge":
    case "concat":
    case "values":
    case "tolist":
    case "toset":
    case "distinct":
    case "compact":
    case "sort":
    case "setunion":
      return elementsIn(given());
    case "setintersection":
    case "setsubtract":
      return elementsIn(given().slice(0, 1));
    case "flatten":
      return flattened(elementsIn(given()));
    case "reverse":
      return elementsIn(given()).reverse();
    case "keys":
      return elementsIn(given()).map(({ key, lead, keyLead }) => ({
        key,
        value: fromPlain(key),
        lead: keyLead ?? lead,
      }));
    case "slice": {
      const [list, ...bounds] = given();
      const [from, to] = bounds.map(({ value }) => asKey(value));
      const isKnown = list && "items" in list.value && from !== undefined && to !== undefined;
      return isKnown ? elementsIn([list]).slice(Number(from), Number(to)) : undefined;
    }
    case "zipmap": {
      const [keys = [], values = []] = given().map((list) => elementsIn([list]));
      return values.map((part, index) => {
        const key = part.key === undefined ? undefined : keys[index];
        return { ...part, key: key && asKey(key.value), keyLead: key?.lead };
      });
    }
    default:
      return undefined;
  }
}

function isEmpty(value: Value): boolean {
  return value.kind === "null" || ("items" in value ? value.items.length === 0 : asKey(value) === "");
}

function fails(lead: Lead): boolean {
  let hasFailed = false;
  evaluateLead(lead, (code) => {
    hasFailed ||= code !== "unevaluated-function";
  });
  return hasFailed;
}

/** The first candidate. One that is unknown may yet be passed over, so that any of them may be the result. */
function firstOf(candidates: readonly TracedElement[], path: readonly PathStep[]): Sources {
  const leads = candidates.map(({ lead }) => deeper(lead, path));
  return leads[0] && (candidates[0]?.value.kind !== "unknown" || leads.length === 1) ? leads[0] : leads;
}

/** The sources of a function that gives one of its arguments, or one element. Undefined for any other. */
export function chosenByCall(node: CallExpression, { scope, path = [] }: Lead): Sources | undefined {
  const given = (): TracedElement[] => argumentsOf(node, scope);
  const name = functionName(node);
  if (traitsOf(node).gives === "same" || name === "tonumber" || name === "tobool")
    return firstOf(given().slice(0, 1), path);
  if (/^(json|yaml)(en|de)code$/.test(name) && path.length > 0) return firstOf(given(), path);
  if (name === "try" || name === "coalesce" || name === "coalescelist") {
    const isUsable = ({ lead, value }: TracedElement): boolean => (name === "try" ? !fails(lead) : !isEmpty(value));
    return firstOf(given().filter(isUsable), path);
  }
  if (name !== "lookup" && name !== "element" && name !== "one") return undefined;

  const [collection, selector, fallback] = given();
  if (!collection) return undefined;
  const { value } = collection;
  let key = selector ? asKey(selector.value) : 0;
  if (name !== "lookup" && key !== undefined) {
    // `element` wraps around.
    key = "items" in value ? ((Number(key) % value.items.length) + value.items.length) % value.items.length : undefined;
  }
  const element = deeper(collection.lead, [
    { key, value: "items" in value ? value.items[Number(key)] : undefined },
    ...path,
  ]);
  const otherwise = fallback ? [deeper(fallback.lead, path)] : [];
  if (key === undefined) return [element, ...otherwise, ...(selector ? [selector.lead] : [])];
  if (value.kind === "unknown" && fallback) return [element, ...otherwise];
  const isThere = "entries" in value ? value.entries.has(String(key)) : !Number.isNaN(key);
  return isThere ? element : (otherwise[0] ?? []);
}
