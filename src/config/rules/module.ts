import { formatLocalProvider, parseProviderName } from "../../addresses/provider.js";
import { formatResourceAddress, formatTarget } from "../../addresses/target.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import { hasFeature } from "../../engines/releases.js";
import { referencesIn } from "../../hcl/references.js";
import type { Attribute, Expression } from "../../hcl/syntax.js";
import { childrenOf } from "../../hcl/syntax.js";
import { Problem, quote } from "../../util/wording.js";
import type { ProviderReference } from "../blocks/provider-reference.js";
import type { RequiredProvider } from "../blocks/required-providers.js";
import { declare } from "../declarations.js";
import type { Module } from "../module.js";

/** The rules that span the blocks of one module. */
export function checkModule(module: Module, report: Report): void {
  checkProviderVersions(module, report);
  checkProviderNames(module, report);
  checkImports(module, report);
  const metas = new Map();
  for (const meta of module.providerMetas) {
    declare(metas, module.providerFor(meta.name).toString(), meta, "a provider_meta block for", report);
  }
  if (hasFeature(ENGINES[module.engine], "provider-instances")) checkProviderInstances(module, report);
}

function checkProviderVersions(module: Module, report: Report): void {
  for (const { version, range } of module.requiredProviders.values()) {
    if (!version?.problem) continue;
    report("invalid-version-constraint", range, version.problem.message, [
      { message: "This is the constraint", range: version.range },
    ]);
  }
  for (const { version } of module.providerConfigurations.values()) {
    if (version?.problem) report("invalid-version-constraint", version.range, version.problem.message);
  }
}

/** Each provider should have one local name, and each type must imply a possible one. */
function checkProviderNames(module: Module, report: Report): void {
  const byProvider = new Map<string, RequiredProvider>();
  const warn = (range: Range, name: string, first: RequiredProvider, other: Range): void => {
    const detail = `${quote(name)} and ${quote(first.name)} both stand for ${first.provider}. Use one local name for it.`;
    report("duplicate-provider-name", range, detail, [{ message: "The other name is here", range: other }]);
  };
  for (const entry of module.requiredProviders.values()) {
    const first = byProvider.get(entry.provider.toString());
    if (first) warn(entry.range, entry.name, first, first.range);
    else byProvider.set(entry.provider.toString(), entry);
  }
  for (const { name, provider, range } of module.providerConfigurations.values()) {
    const entry = module.requiredProviders.has(name) ? undefined : byProvider.get(provider.toString());
    if (entry) warn(entry.range, name, entry, range);
  }
  for (const users of [module.resources, module.actions, module.imports]) {
    for (const { providerName, providerReference, provider, range } of users.values()) {
      if (providerReference || module.requiredProviders.has(providerName)) continue;
      const normal = parseProviderName(providerName);
      const entry = byProvider.get(provider.toString());
      if (normal instanceof Problem) {
        report(
          "invalid-provider-name",
          range,
          `This type implies a provider named ${quote(providerName)}. ${normal.message}`,
        );
      } else if (entry && users === module.resources) {
        warn(range, providerName, entry, entry.range);
      }
    }
  }
}

function checkImports(module: Module, report: Report): void {
  const targets = new Map();
  for (const item of module.imports) {
    const range = ENGINES[module.engine].pointsAt === "first" ? item.range : item.toRange;
    if (!item.hasComputedKeys) declare(targets, formatTarget(item.to), { range }, "an import into", report);

    const { providerReference: given, to } = item;
    const resource = to.modules.length === 0 ? module.resources.get(formatResourceAddress(to.resource)) : undefined;
    if (!given || !resource) continue;
    if (resource.providerReference && formatLocalProvider(resource.providerReference) === formatLocalProvider(given))
      continue;
    const related = [{ message: "The resource is declared here", range: resource.range }];
    report(
      "invalid-import",
      given.range,
      'The resource block decides the provider. Set "provider" there, and remove it here.',
      related,
    );
  }
}

/** OpenTofu: a reference has an instance key exactly if its provider block has `for_each`. */
function checkProviderInstances(module: Module, report: Report): void {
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
