import { formatLocalProvider, type LocalProviderAddress } from "../../addresses/provider.js";
import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import { ENGINES } from "../../engines/engines.js";
import { resolveProvider } from "../../requirements/inheritance.js";
import { memoize } from "../../util/memoize.js";
import { didYouMean } from "../../util/wording.js";
import { builtInRule, MAX_SUGGESTIONS, type RuleReport } from "../rule.js";

const ADVICE =
  ' Add a provider block with that alias, or list it in "configuration_aliases" and pass it in the call\'s "providers".';

/** Two local names for one provider share their aliases. */
function identity({ name, alias }: LocalProviderAddress, module: Module): string {
  return `${module.providerFor(name)}.${alias}`;
}

/** The uses of aliases that a module neither configures nor expects. A call that fails an expectation does not load. */
const unknownAliases = memoize((module: Module) => {
  const references = [
    ...[...module.resources.values(), ...module.actions.values(), ...module.imports].map(
      (user) => user.providerReference,
    ),
    ...[...module.calls.values()].flatMap(({ providers }) => providers.map(({ inParent }) => inParent)),
  ].flatMap((reference) => (reference?.alias === undefined ? [] : reference));
  if (references.length === 0) return references;
  const expected = [...module.requiredProviders.values()].flatMap(({ aliases }) => aliases);
  const known = new Set([...module.providerConfigurations.values(), ...expected].map((one) => identity(one, module)));
  return references.filter((reference) => !known.has(identity(reference, module)));
});

function checkAliases({ module, call }: Config, report: RuleReport): void {
  if (!module.complete || call?.body.truncated || unknownAliases(module).length === 0) return;
  const passed = new Set(call?.providers.map(({ inChild }) => identity(inChild, module)));
  const related = call ? [{ message: "This call does not pass it", range: call.range }] : [];
  for (const [index, reference] of unknownAliases(module).entries()) {
    if (passed.has(identity(reference, module))) continue;
    const address = formatLocalProvider(reference);
    const nearName = index < MAX_SUGGESTIONS && didYouMean(address, module.providerConfigurations.keys());
    report(reference.range, `Nothing defines ${address}.${nearName || ADVICE}`, related);
  }
}

/** No caller passes a root the `configuration_aliases` that it expects. */
function checkRootAliases(config: Config, report: RuleReport): void {
  const { requiredProviders, resources, engine, complete } = config.module;
  for (const { aliases, range } of complete ? requiredProviders.values() : []) {
    for (const address of aliases.map(formatLocalProvider)) {
      if (resolveProvider(config, address).status !== "expected") continue;
      const isUsed = [...resources.values()].some(
        ({ providerReference }) => providerReference && formatLocalProvider(providerReference) === address,
      );
      if (isUsed || ENGINES[engine].refuses.includes("unused-root-alias"))
        report(range, `A root has no caller to pass it ${address}. Add a provider block with that alias.`);
    }
  }
}

/** An alias is never inherited: a module must configure it, or be passed it. */
export const undefinedProviderConfiguration = builtInRule("undefined-provider-configuration", {
  root({ config, role }, report) {
    checkAliases(config, report);
    if (role.kind === "root") checkRootAliases(config, report);
  },
  call(child, report) {
    // The module of a test run gets its configurations from the test file.
    if (child.parent) checkAliases(child, report);
  },
});
