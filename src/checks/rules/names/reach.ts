import type { Repetition } from "../../../config/blocks/meta-arguments.js";
import type { Config } from "../../../config/config.js";
import type { ProviderConfiguration } from "../../../config/module.js";
import { expressionsAt, type Site } from "../../../config/walk/sites.js";
import type { Range } from "../../../diagnostics/source.js";
import { traitsOf } from "../../../hcl/functions/traits.js";
import { placeNames } from "../../../hcl/node-at.js";
import type { Expression } from "../../../hcl/syntax.js";
import { valueErrors } from "../../../instances/errors/index.js";
import { isProviderUsed } from "../../../instances/resource-instance.js";
import { memoize } from "../../../util/memoize.js";
import type { RootContext } from "../../root-context.js";
import { assumptionsFor } from "../values/assumptions.js";
import { isGuessed, PlacesMet, searchOf } from "../values/findings.js";
import type { NameMistake } from "./mistakes.js";

/**
 * Whether the engine comes to a mistake:
 * - `certain`: `validate` or `plan` fails on it
 * - `possible`: it lies where other inputs could lead, such as a branch that is not known to be taken
 * - `never`: `try` or `can` catches it, or the engine does not read that place
 */
export type MistakeReach = "certain" | "possible" | "never";

const placedAt = /* @__PURE__ */ memoize((site: Site) => placeNames(expressionsAt(site), site.bindings));
const usedProviders = /* @__PURE__ */ memoize((node: Config) =>
  memoize((block: ProviderConfiguration) => isProviderUsed(block, node)),
);

/** The shared search also takes the values of files that are only assumed to be passed. This one does not. */
const certainlyMet = /* @__PURE__ */ memoize((root: RootContext) => {
  const met = new PlacesMet();
  const unvalidated = new Set(Array.from(root.config, ({ module }) => module));
  for (const plan of root.plans()) {
    const { inputs, options } = assumptionsFor(plan);
    const assumptions = { inputs, options: { ...options, peeks: root.peeks, onMet: met.add } };
    valueErrors(plan.config, assumptions, [], (module) => unvalidated.delete(module));
  }
  return met;
});

function isMet(range: Range, root: RootContext): boolean {
  return searchOf(root).met.hasAnyIn(range) && (!root.plans().some(isGuessed) || certainlyMet(root).hasAnyIn(range));
}

/** Values are worked out only where a mistake lies behind a condition. */
export function reachOf({ site, range, metWhile }: NameMistake, node: Config, root: RootContext): MistakeReach {
  const { part, blocks, role, attribute, bindings } = site;
  // Loading evaluates what it needs of a terraform block, and the others are read only for what is in the state.
  if (part.kind === "terraform" || part.kind === "removed") return "never";
  let isConditional = false;
  if (metWhile === "evaluating") {
    for (let inner = placedAt(site).get(range.start); inner?.parent; inner = inner.parent) {
      const outer = inner.parent.node;
      if (outer.kind === "call" && traitsOf(outer).catches) return "never";
      isConditional ||= mayPassOver(outer, inner.node);
    }
  }
  // The engine leaves out a provider block that no resource uses, and a connection that no provisioner does.
  if (part.kind === "provider" && !usedProviders(node)(part.declaration)) return "possible";
  const innermost = blocks.at(-1)?.type;
  if (part.kind === "resource" && innermost === "connection" && part.declaration.provisioners.length === 0)
    return "possible";
  // In JSON, the message of a validation is taken as plain text if it fails.
  if (
    part.kind === "variable" &&
    attribute.name === "error_message" &&
    attribute.syntax === "json" &&
    metWhile === "evaluating"
  )
    return "possible";

  const { count, forEach, enabled }: Partial<Repetition> & { range: Range } = part.declaration;
  const isRepeated = Boolean(count || forEach || enabled);
  const needsInstance =
    metWhile === "planning" ||
    role === "address" ||
    attribute.name === "replace_triggered_by" ||
    (innermost === "action_trigger" && attribute.name === "condition");
  const conditions: Range[] = [];
  if (part.kind === "import") isConditional ||= isRepeated && attribute.name !== "for_each";
  else if (needsInstance && (isRepeated || node.parent)) conditions.push(part.declaration.range);
  // The collections of all dynamic blocks are validated together, but their content only for each element.
  const isCollection = metWhile === "validating" && innermost === "dynamic";
  if (bindings && "header" in bindings.binder && !isCollection) conditions.push(bindings.binder.header);
  if (isConditional || (metWhile === "evaluating" && part.kind === "check")) conditions.push(range);
  return conditions.every((place) => isMet(place, root)) ? "certain" : "possible";
}

/** Whether `outer` may succeed although its child `inner` would fail. */
function mayPassOver(outer: Expression, inner: Expression): boolean {
  if (outer.kind === "binary") return outer.operator === "&&" || outer.operator === "||";
  if (outer.kind === "conditional" || outer.kind === "template-if") return inner !== outer.condition;
  if (outer.kind === "for" || outer.kind === "template-for") return inner !== outer.collection;
  return outer.kind === "splat" && inner !== outer.target;
}
