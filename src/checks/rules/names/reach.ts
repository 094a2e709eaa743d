import type { Repetition } from "../../../config/blocks/meta-arguments.js";
import type { Config } from "../../../config/config.js";
import type { ProviderConfiguration } from "../../../config/module.js";
import { expressionsAt, type Site } from "../../../config/walk/sites.js";
import { placeNames } from "../../../hcl/ancestry.js";
import { referencesIn } from "../../../hcl/references.js";
import type { Expression } from "../../../hcl/syntax.js";
import { UNKNOWN, type Value } from "../../../hcl/values/value.js";
import type { Binding } from "../../../hcl/walk.js";
import { resolveProvider } from "../../../requirements/inheritance.js";
import { memoize } from "../../../util/memoize.js";
import type { RootContext } from "../../root-context.js";
import { certainValue } from "../values/certain-value.js";
import type { Suspect } from "./suspect.js";

/**
 * Whether the engine comes to a mistake:
 * - `certain`: `validate` or `plan` fails on it
 * - `possible`: it lies where other inputs could lead, such as a branch that is not known to be taken
 * - `never`: `try` or `can` catches it, or the engine does not read that place
 */
export type Reach = "certain" | "possible" | "never";

type Evaluate = (expression: Expression, bindings?: Binding) => Value;

const CATCHES = /^(?:core::)?(?:try|can)$/;

const placedAt = memoize((site: Site) => placeNames(expressionsAt(site), site.bindings));

/** Many suspects may share one condition or one provider block, which is then looked into only once. */
const memoOf = memoize(
  (_root: RootContext) =>
    new Map<Config, { values: Map<Expression, Value>; providers?: ReadonlySet<ProviderConfiguration> }>(),
);

export function reachOf({ site, range, metWhile }: Suspect, node: Config, root: RootContext): Reach {
  const memo = memoOf(root).get(node) ?? { values: new Map<Expression, Value>() };
  memoOf(root).set(node, memo);
  const evaluate: Evaluate = (expression, bindings) => {
    const value =
      memo.values.get(expression) ?? (usesLoop(expression, bindings) ? UNKNOWN : certainValue(expression, node, root));
    memo.values.set(expression, value);
    return value;
  };
  if (site.part.kind === "provider") {
    // The engine leaves out a provider block that no resource uses.
    memo.providers ??= usedProviderBlocks(node);
    if (!memo.providers.has(site.part.declaration)) return "possible";
  }
  const ofSite = siteReach(site, metWhile === "planning", evaluate);
  if (ofSite === "never" || metWhile === "planning") return ofSite;
  if (metWhile === "validating") {
    // The collections of all dynamic blocks are validated together, before any is expanded.
    return site.blocks.at(-1)?.type === "dynamic" || hasContent(site, evaluate) ? ofSite : "possible";
  }

  const placed = placedAt(site);
  let isCertain = ofSite === "certain" && isAlwaysEvaluated(site) && hasContent(site, evaluate);
  for (let inner = placed.get(range.start); inner?.parent; inner = inner.parent) {
    const { node: outer, bindings } = inner.parent;
    if (outer.kind === "call" && CATCHES.test(outer.name)) return "never";
    isCertain &&= passesOnErrors(outer, inner.node, (expression) => evaluate(expression, bindings));
  }
  return isCertain ? "certain" : "possible";
}

/** Whether the engine looks at an argument's references at all. */
function siteReach(site: Site, needsInstance: boolean, evaluate: Evaluate): Reach {
  const { part, blocks, role } = site;
  // Loading evaluates what it needs of a terraform block, and the others are read only for what is in the state.
  if (part.kind === "terraform" || part.kind === "removed") return "never";
  const innermost = blocks.at(-1)?.type;
  if (part.kind === "resource" && innermost === "connection" && part.declaration.provisioners.length === 0) {
    return "possible";
  }
  const isForInstances =
    needsInstance ||
    role === "address" ||
    innermost === "action_trigger" ||
    site.attribute.name === "replace_triggered_by";
  return !isForInstances || hasInstance(part.declaration, evaluate) ? "certain" : "possible";
}

function usesLoop(expression: Expression, bindings: Binding | undefined): boolean {
  return referencesIn(expression, bindings).length < referencesIn(expression).length;
}

function usedProviderBlocks(top: Config): Set<ProviderConfiguration> {
  const used = new Set<ProviderConfiguration>();
  for (const node of top) {
    for (const resource of node.module.resources.values()) {
      const { block } = resolveProvider(node, resource);
      if (block) used.add(block);
    }
  }
  return used;
}

function hasInstance(declaration: object, evaluate: Evaluate): boolean {
  const { count, forEach, enabled }: Partial<Repetition> = declaration;
  if (forEach) return sizeOf(evaluate(forEach.expression)) > 0;
  if (enabled) return isBool(evaluate(enabled.expression), true);
  if (!count) return true;
  const value = evaluate(count.expression);
  return value.kind === "number" && value.value > 0;
}

/** A check only warns, and a message is needed only after a failure. */
function isAlwaysEvaluated({ part, attribute, blocks }: Site): boolean {
  return part.kind !== "check" && !part.within && !(attribute.name === "error_message" && blocks.length > 1);
}

/** The engine looks into the content of a dynamic block only for each element that it knows of. */
function hasContent({ bindings }: Site, evaluate: Evaluate): boolean {
  for (let dynamic = bindings; dynamic; dynamic = dynamic.outer) {
    const size = dynamic.collection ? sizeOf(evaluate(dynamic.collection, dynamic.outer)) : 0;
    if (size === 0 || Number.isNaN(size)) return false;
  }
  return true;
}

/** Whether `outer` is sure to fail if its child `inner` would. */
function passesOnErrors(outer: Expression, inner: Expression, evaluate: Evaluate): boolean {
  switch (outer.kind) {
    case "conditional":
      return inner === outer.condition || isBool(evaluate(outer.condition), inner === outer.whenTrue);
    case "template-if":
      if (inner === outer.condition) return true;
      return isBool(evaluate(outer.condition), inner.start < (outer.whenFalse[0]?.start ?? outer.end));
    case "binary":
      // Either operand of these can decide the result, and the other's error is then dropped.
      if (outer.operator !== "&&" && outer.operator !== "||") return true;
      return isBool(evaluate(inner === outer.left ? outer.right : outer.left), outer.operator === "&&");
    case "for":
      if (inner === outer.collection) return true;
      return (!outer.condition || inner === outer.condition) && sizeOf(evaluate(outer.collection)) > 0;
    case "template-for":
      return inner === outer.collection || sizeOf(evaluate(outer.collection)) > 0;
    case "splat":
      return inner === outer.target || sizeOf(evaluate(outer.target)) > 0;
    default:
      return true;
  }
}

function isBool(value: Value, wanted: boolean): boolean {
  return value.kind === "bool" && value.value === wanted;
}

/** NaN for what is not a known collection. */
function sizeOf(value: Value): number {
  if ("items" in value) return value.items.length;
  return "entries" in value ? value.entries.size : Number.NaN;
}
