import { ignoreProblems, type Report } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { SPLAT_ITEM } from "../evaluation/context.js";
import { evaluateWithin } from "../evaluation/evaluate.js";
import { keyedElements } from "../evaluation/loops.js";
import type { Scope } from "../evaluation/scope.js";
import type { Expression, ForExpression, TemplateForExpression } from "../syntax.js";
import { createBudget } from "../values/budget.js";
import { sortedEntries } from "../values/type.js";
import { markIf, UNKNOWN, type Value } from "../values/value.js";

/** One step into a collection. */
export interface PathStep {
  /** Undefined stands for any element. */
  readonly key: string | number | undefined;
  /** The element, by which it is found again after a set or `sort` has changed the order. */
  readonly value?: Value | undefined;
  /** True if the key itself is traced, as for `each.key`. */
  readonly wantsKey?: boolean;
}

/** A value to trace: that of an expression, or its part at a path. */
export interface Lead {
  readonly expression: Expression;
  /** Without one, the expression is a constant. */
  readonly scope?: TracedScope | undefined;
  readonly path?: readonly PathStep[] | undefined;
  /** What the scope read the value from, such as a resource instance. The tracer only hands it on. */
  readonly holder?: object | undefined;
}

/** One lead is the same value, written there. A list holds what the value is computed from, and is empty for a literal. */
export type Sources = Lead | readonly Lead[];

/** A scope that knows where its names are written. The tracer caches by scope, so give the same object each time. */
export interface TracedScope extends Scope {
  /**
   * The sources of a name, or of a call of one of the scope's own functions. For `local.tags.Name`, `node` is `local`,
   * and `path` has the keys "tags" and "Name".
   */
  origin?(node: Expression, path: readonly PathStep[]): Sources | undefined;
}

/** An element of a collection, and where it is written. */
export interface TracedElement {
  /** Undefined if it is not known, or if it is not known whether the element exists. */
  readonly key: string | number | undefined;
  readonly value: Value;
  readonly lead: Lead;
  readonly keyLead?: Lead | undefined;
}

/** A place that cannot be looked into, such as the declaration of a variable that nothing sets. */
export function deadEnd({ source, start, end }: Range): Lead {
  return { expression: { kind: "error", source, start, end } };
}

/** The part of a lead's value at a further path. */
export function deeper(lead: Lead, path: readonly PathStep[]): Lead {
  return { ...lead, path: [...(lead.path ?? []), ...path] };
}

/** The value of a lead's whole expression. It has a budget of its own, so that tracing never uses up a plan's. */
export function evaluateLead({ expression, scope }: Lead, report: Report = ignoreProblems): Value {
  return evaluateWithin(createBudget(), expression, scope, report);
}

/** The elements of the value that a lead has, in the order in which a loop visits them. */
export function elementsOf(lead: Lead, collection: Value): TracedElement[] {
  const part = (key: PathStep["key"], item: Value): TracedElement => {
    const value = markIf(collection.sensitive, item);
    const element = deeper(lead, [{ key, value }]);
    const keyLead = "entries" in collection ? deeper(lead, [{ key, wantsKey: true }]) : undefined;
    return { key, value, lead: element, keyLead: collection.kind === "set" ? element : keyLead };
  };
  if ("items" in collection) return collection.items.map((item, index) => part(index, item));
  if ("entries" in collection) return sortedEntries(collection.entries).map(([key, item]) => part(key, item));
  return collection.kind === "unknown" ? [part(undefined, UNKNOWN)] : [];
}

/** A scope with one more name, whose value is written at `lead`. */
export function withName(outer: TracedScope | undefined, name: string, value: Value, lead?: Lead): TracedScope {
  const isOwn = (node: Expression): boolean =>
    node.kind === "variable" ? node.name === name : node.kind === "splat-item" && name === SPLAT_ITEM;
  return {
    variable: (other, node) => (other === name ? value : outer?.variable(other, node)),
    attribute: (root, other, node) => (root === name ? undefined : outer?.attribute?.(root, other, node)),
    origin: (node, path) => (isOwn(node) ? lead && deeper(lead, path) : outer?.origin?.(node, path)),
    functions: outer?.functions,
    budget: outer?.budget,
  };
}

/** A scope for each turn of a loop. If the turns are not known, one stands for all of them. */
export function loopScopes(
  { collection: expression, keyName, valueName }: ForExpression | TemplateForExpression,
  scope: TracedScope | undefined,
): { scopes: TracedScope[]; areKnown: boolean } {
  const collection = evaluateLead({ expression, scope });
  const keys = keyedElements(collection)?.map(([key]) => markIf(collection.sensitive, key));
  const scopes = elementsOf({ expression, scope }, collection).map(({ value, lead, keyLead }, index) =>
    withName(keyName ? withName(scope, keyName, keys?.[index] ?? UNKNOWN, keyLead) : scope, valueName, value, lead),
  );
  return { scopes, areKnown: collection.kind !== "unknown" };
}

/** A value as the key of an element. Undefined if it is not known. */
export function asKey(value: Value): string | number | undefined {
  if (value.kind === "bool") return String(value.value);
  return value.kind === "string" || value.kind === "number" ? value.value : undefined;
}
