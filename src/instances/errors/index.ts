// The errors in values. As in the engines, validation.ts first takes each module alone, and plan.ts then each instance.
// Both walk a module with blocks.ts, in the cautious scopes of scope.ts, and skip what shortcuts.ts says cannot fail.

import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import type { RootInputs } from "../../config/scope/variables.js";
import { type Diagnostic, diagnosticOf, type Related, type Report, reportTo } from "../../diagnostics/diagnostic.js";
import { isWithinRange, type Range, textOf } from "../../diagnostics/source.js";
import { Peeks } from "../../hcl/native/nodes.js";
import type { Expression } from "../../hcl/syntax.js";
import type { Lead, TracedScope } from "../../hcl/trace/lead.js";
import { follow } from "../../hcl/trace/trace.js";
import { type Binding, findBinding, walkExpression } from "../../hcl/walk.js";
import { planErrors } from "./plan.js";
import type { ErrorSearchOptions } from "./scope.js";
import { validationErrors } from "./validation.js";

/** What the search for errors may take for granted about the plans that will be made of a root. */
export interface PlanAssumptions {
  readonly inputs: RootInputs;
  readonly options: ErrorSearchOptions;
  /** True to leave out the plan, and find only what holds whatever the inputs. */
  readonly onlyValidation?: boolean | undefined;
}

/** At most this many errors of one root are traced to where their values come from. */
const MAX_TRACED = 1000;

function placeOf(range: Range | undefined): string {
  return `${range?.source.filename}:${range?.start}`;
}

/**
 * The errors in values that the engine would certainly meet, each place once, and none where loading has found one.
 * A module is validated only if `isNew` says so, since many roots may share it.
 */
export function valueErrors(
  config: Config,
  { inputs, options, onlyValidation }: PlanAssumptions,
  ofLoading: readonly Diagnostic[],
  isNew: (module: Module) => boolean,
): Diagnostic[] {
  const found: Diagnostic[] = [];
  const keep = reportTo(found);
  const taken = new Set(ofLoading.filter(({ severity }) => severity === "error").map(({ range }) => placeOf(range)));
  const seen = new Set<string>();
  // An error is reported right after the expression that it is about. Tracing waits until the search is over.
  let expression: Expression | undefined;
  let scope: TracedScope | undefined;
  const toTrace: [index: number, lead: Lead, range: Range][] = [];
  const onEvaluated = (latest: Expression, names: TracedScope): void => {
    expression = latest;
    scope = names;
  };
  const report: Report = (code, range, detail, related) => {
    if (range) options.onMet?.(range);
    const place = placeOf(range);
    // A value may break several rules of its variable.
    const identity = `${place} ${code} ${related?.[0]?.range.start}`;
    if (code === "unevaluated-function" || taken.has(place) || seen.has(identity)) return;
    seen.add(identity);
    // A limit of tftree's own is no fault of the configuration.
    const isLimit = code === "evaluation-limit" || code === "too-many-instances";
    // A failed validation points at the value that was given, and its condition was evaluated last.
    const isValidation = code === "invalid-variable-value" && related?.length;
    if (expression && range && !isLimit && (isValidation || isWithinRange(range, expression)))
      toTrace.push([found.length, { expression, scope }, range]);
    keep(isLimit ? "values-not-checked" : code, range, detail, related);
  };
  const shared = { ...options, onEvaluated, schemas: undefined, peeks: options.peeks ?? new Peeks() };
  for (const node of config) {
    if (node.status === "loaded" && isNew(node.module)) validationErrors(node, inputs, shared, report);
  }
  if (!onlyValidation) planErrors(config, inputs, shared, report);
  const errors = [...found];
  for (const [index, lead, range] of toTrace.slice(0, MAX_TRACED)) {
    const error = errors[index];
    if (error)
      errors[index] = diagnosticOf(error, error.range, error.detail, [...error.related, ...causesOf(lead, range)]);
  }
  return errors;
}

const MAX_CAUSES = 3;

function rootOf(node: Expression): Expression {
  return node.kind === "get-attribute" || node.kind === "index" ? rootOf(node.target) : node;
}

/** The whole references in a part of an expression. A loop's own names stand for its collection. */
function referencesAt(whole: Expression, range: Range): Set<Expression> {
  let blamed: [Expression, Binding | undefined] = [whole, undefined];
  walkExpression(whole, (node, bindings) => {
    if (isWithinRange(range, node)) blamed = [node, bindings];
  });
  const references = new Set<Expression>();
  const roots = new Set<Expression>();
  const enter = (node: Expression, bindings: Binding | undefined): void => {
    const root = rootOf(node);
    if (root.kind !== "variable" || roots.has(root)) return;
    roots.add(root);
    const bound = findBinding(root.name, bindings);
    if (!bound) references.add(node);
    else if (bound.collection) walkExpression(bound.collection, enter, bound.outer);
  };
  walkExpression(blamed[0], enter, blamed[1]);
  return references;
}

/** Where the values are written that an error is about. `range` is its place, in or about the lead's expression. */
export function causesOf({ expression, scope }: Lead, range: Range): Related[] {
  const causes: Related[] = [];
  for (const reference of [...referencesAt(expression, range)].slice(0, 5 * MAX_CAUSES)) {
    const written = follow({ expression: reference, scope }).ranges.at(-1);
    const shown = [expression, range, ...causes.map((cause) => cause.range)];
    if (!written || shown.some((other) => isWithinRange(written, other))) continue;
    const name = reference.source.confidential ? undefined : /^[\w.-]{1,80}/.exec(textOf(reference))?.[0];
    causes.push({ message: `${name ?? "The value"} comes from here`, range: written });
  }
  return causes.slice(0, MAX_CAUSES);
}
