import { formatLocalProvider } from "../../addresses/provider-configuration.js";
import type { ProviderReference } from "../../config/blocks/provider-reference.js";
import type { Config } from "../../config/config.js";
import { didYouMean } from "../../diagnostics/wording.js";
import { resolveProvider } from "../../requirements/inheritance.js";
import { perModule } from "../per-module.js";
import { builtInRule, type RuleReport } from "../rule.js";

/** The uses of aliases that a module neither configures nor lists in `configuration_aliases`, and those that it does. */
const aliasesOf = perModule((module) => {
  const known = new Set(module.providerConfigurations.keys());
  for (const { aliases } of module.requiredProviders.values())
    for (const alias of aliases) known.add(formatLocalProvider(alias));
  const unknown: ProviderReference[] = [];
  const add = (reference: ProviderReference | undefined): void => {
    if (reference?.alias !== undefined && !known.has(formatLocalProvider(reference))) unknown.push(reference);
  };
  for (const users of [module.resources, module.actions, module.imports]) {
    for (const { providerReference } of users.values()) add(providerReference);
  }
  for (const { providers } of module.calls.values()) for (const { inParent } of providers) add(inParent);
  return { known, unknown };
});

function checkAliases(node: Config, report: RuleReport): void {
  if (!node.module.complete || node.call?.body.truncated) return;
  const { known, unknown } = aliasesOf(node.module);
  for (const reference of unknown) {
    const address = formatLocalProvider(reference);
    const { status, config } = resolveProvider(node, address);
    // If the trail ends in a caller, that is where it is reported.
    if (status !== "undefined" || config !== node) continue;
    const advice = `Add a provider block with that alias, or list it in "configuration_aliases" and pass it in the call's "providers".`;
    const related = node.call ? [{ message: "This call does not pass it", range: node.call.range }] : [];
    report(reference.range, `Nothing defines ${address}.${didYouMean(address, known) || ` ${advice}`}`, related);
  }
}

/** An alias is never inherited: a module must configure it, or be passed it. */
export const undefinedProviderConfiguration = builtInRule("undefined-provider-configuration", {
  root: ({ config }, report) => checkAliases(config, report),
  call(child, report) {
    // The module of a test run gets its configurations from the test file.
    if (child.parent) checkAliases(child, report);
  },
});
