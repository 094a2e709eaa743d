import { formatLocalProvider } from "../addresses/provider-configuration.js";
import type { Report } from "../diagnostics/diagnostic.js";
import { childrenOf } from "../hcl/children.js";
import { referencesIn } from "../hcl/references.js";
import type { Attribute, Expression } from "../hcl/syntax.js";
import type { ProviderReference } from "./blocks/provider-reference.js";
import type { Module } from "./module.js";

/** OpenTofu: a reference has an instance key exactly if its provider block has `for_each`. */
export function checkProviderInstances(module: Module, report: Report): void {
  const check = (reference: ProviderReference, userForEach: Attribute | undefined): void => {
    const address = formatLocalProvider(reference);
    const forEach = module.providerConfigurations.get(address)?.forEach;
    if (!forEach) {
      const detail = `This module has no block for ${address} with "for_each", so there is no instance to choose. Remove the key.`;
      if (reference.instanceKey) report("invalid-provider-instances", reference.range, detail);
      return;
    }
    const related = [{ message: 'The provider\'s "for_each" is here', range: forEach.nameRange }];
    if (!reference.instanceKey) {
      report(
        "invalid-provider-instances",
        reference.range,
        `Choose one instance, as in ${address}[each.key].`,
        related,
      );
    } else if (userForEach && isSameCollection(userForEach.expression, forEach.expression)) {
      const detail =
        "Removing a key would remove the provider instance that must destroy its objects. Give this block a collection that can shrink first.";
      report("provider-instances-match", userForEach.expression, detail, related);
    }
  };
  for (const { providerReference, forEach } of module.resources.values())
    if (providerReference) check(providerReference, forEach);
  for (const { providers, forEach } of module.calls.values())
    for (const { inParent } of providers) check(inParent, forEach);
}

function isSameCollection(a: Expression, b: Expression): boolean {
  return referencesIn(a).length > 0 && shapeOf(a) === shapeOf(b);
}

/** Equal for expressions that differ only in layout and parentheses. */
function shapeOf(node: Expression): string {
  if (node.kind === "parentheses") return shapeOf(node.inner);
  const words = Object.values(node).filter((field) => typeof field === "string" || typeof field === "boolean");
  return `${JSON.stringify(words)}(${childrenOf(node).map(shapeOf).join()})`;
}
