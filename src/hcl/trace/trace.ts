// Where did a value come from? Evaluation keeps no record of that. The tracer walks back through the syntax on demand,
// and evaluates again only what decides the way: conditions, keys and the collections of loops. It carries the path of
// the part that is wanted, so `local.all[1].port` leads to that port, and not to the whole list.

import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import { isWithinRange, type Range, span, textOf } from "../../diagnostics/source.js";
import { SPLAT_ITEM } from "../evaluation/context.js";
import { isTemplateText, jsonTemplate } from "../json/string.js";
import type { Expression, SplatExpression } from "../syntax.js";
import { childrenOf } from "../syntax.js";
import { UNKNOWN } from "../values/value.js";
import { chosenByCall } from "./calls.js";
import { asKey, deeper, evaluateLead, type Lead, loopScopes, type Sources, withName } from "./lead.js";
import { selectPart } from "./parts.js";

function sourcesOfSplat(node: SplatExpression, { scope, path = [] }: Lead): Sources {
  const [step, ...rest] = path;
  const target = { expression: node.target, scope };
  const value = evaluateLead(target);
  if (value.kind === "null") return [target];
  // Any value that is not a sequence is its own only element.
  const isSingle = value.kind === "unknown" ? value.parts !== undefined : !("items" in value);
  const key = step?.key;
  const item = isSingle
    ? target
    : deeper(target, [{ key, value: "items" in value ? value.items[Number(key)] : undefined }]);
  const lead = { expression: node.each, scope: withName(scope, SPLAT_ITEM, UNKNOWN, item), path: rest };
  return key === undefined ? [lead] : lead;
}

/** One step back from a value. */
export function sourcesOf(lead: Lead): Sources {
  const { expression: node, scope, path = [] } = lead;
  const same = (expression: Expression): Lead => ({ expression, scope, path });
  const whole = (expression: Expression): Lead => ({ expression, scope });
  switch (node.kind) {
    case "parentheses":
      return same(node.inner);
    case "json-string": {
      const template = scope && isTemplateText(node.value) && jsonTemplate(node, ignoreProblems);
      return template ? same(template) : [];
    }
    case "template":
      return node.passthrough && node.parts[0] ? same(node.parts[0]) : node.parts.map(whole);
    case "template-if": {
      const condition = asKey(evaluateLead(whole(node.condition)));
      return (condition === undefined ? childrenOf(node) : condition === "true" ? node.whenTrue : node.whenFalse).map(
        whole,
      );
    }
    case "template-for":
      return loopScopes(node, scope).scopes.flatMap((inner) =>
        node.parts.map((expression) => ({ expression, scope: inner })),
      );
    case "conditional": {
      const condition = asKey(evaluateLead(whole(node.condition)));
      if (condition !== undefined) return same(condition === "true" ? node.whenTrue : node.whenFalse);
      return [same(node.whenTrue), same(node.whenFalse), whole(node.condition)];
    }
    case "get-attribute":
      return { expression: node.target, scope, path: [{ key: node.name }, ...path] };
    case "index": {
      const key = asKey(evaluateLead(whole(node.key)));
      const value = typeof key === "number" ? evaluateLead(lead) : undefined;
      const element = { expression: node.target, scope, path: [{ key, value }, ...path] };
      return key === undefined ? [element, whole(node.key)] : element;
    }
    case "splat":
      return sourcesOfSplat(node, lead);
    case "variable":
    case "splat-item":
      return scope?.origin?.(node, path) ?? [];
    case "call":
      return scope?.origin?.(node, path) ?? chosenByCall(node, lead) ?? selectPart(lead) ?? node.arguments.map(whole);
    case "tuple":
    case "object":
    case "for":
      return selectPart(lead) ?? [];
    default:
      return childrenOf(node).map(whole);
  }
}

/** The leads that were visited, since names may refer to each other in a cycle or many times over. */
class Visits {
  private readonly met = new Map<Expression, Map<Lead["scope"], Set<string>>>();

  isFirst({ expression, scope, path = [] }: Lead): boolean {
    const byScope = this.met.get(expression) ?? new Map<Lead["scope"], Set<string>>();
    const paths = byScope.get(scope) ?? new Set();
    this.met.set(expression, byScope.set(scope, paths));
    const text = JSON.stringify(path.map(({ key, wantsKey }) => (wantsKey ? [key] : key)));
    // In `a = local.a.b`, the path grows with each round. No value is nested that deep.
    return path.length <= MAX_PATH && paths.size < paths.add(text).size;
  }
}

const MAX_PATH = 200;

/** The way that a value has come. */
export interface Trail {
  /** The start, each reference on the way, and the place where the value is written. */
  readonly ranges: Range[];
  /** The last lead. Its path is what is left over, where the way ends before the wanted part. */
  readonly end: Lead;
}

/** Follows a value back, for as long as it is the same value, to where it is written or computed. */
export function follow(start: Lead): Trail {
  const ranges: Range[] = [];
  const note = (range: Range): void => {
    const last = ranges.at(-1);
    if (!last || !isWithinRange(last, range) || !isWithinRange(range, last)) ranges.push(span(range));
  };
  note(start.expression);
  const visits = new Visits();
  let end = start;
  // While the way leads into `var.a.b` or `var`, it is the whole of `var.a.b.c` that is shown.
  let shown: Range = start.expression;
  for (let next = sourcesOf(end); "expression" in next && visits.isFirst(next); next = sourcesOf(end)) {
    const { expression: from } = end;
    const { expression: to } = next;
    const isTarget =
      "target" in from && from.target === to && (to.kind === "variable" || to.kind === "splat-item" || "target" in to);
    if (from.kind === "variable") note(shown);
    if (!isTarget && from.kind !== "splat" && from.kind !== "splat-item") shown = to;
    end = next;
  }
  note(shown);
  note(placeInText(end) ?? shown);
  return { ranges, end };
}

/** Where a string of an encoded document is written in a heredoc or a template, if it is there just once. */
function placeInText({ expression, path }: Lead): Range | undefined {
  const wanted = path?.at(-1)?.value;
  if (wanted?.kind !== "string" || (expression.kind !== "string" && expression.kind !== "template")) return undefined;
  const [written, quoted] = [textOf(expression), JSON.stringify(wanted.value)];
  const at = written.indexOf(quoted);
  if (at < 0 || written.includes(quoted, at + 1)) return undefined;
  return { source: expression.source, start: expression.start + at, end: expression.start + at + quoted.length };
}

/** All that flows into a value, the nearest first. `goesOn` may keep the walk out of a lead's own sources. */
export function* leadsInto(starts: Sources, goesOn: (lead: Lead) => boolean = () => true): Generator<Lead> {
  const visits = new Visits();
  const waiting = [starts].flat();
  for (const lead of waiting) {
    if (!visits.isFirst(lead)) continue;
    yield lead;
    if (goesOn(lead)) for (const source of [sourcesOf(lead)].flat()) waiting.push(source);
  }
}
