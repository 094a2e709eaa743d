import { maskSource } from "../../addresses/module-source.js";
import { formatLocalProvider, impliedProvider, type LocalProviderAddress } from "../../addresses/provider.js";
import type { RequiredProvider } from "../../config/blocks/required-providers.js";
import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import { ENGINES } from "../../engines/engines.js";
import { resolveProvider } from "../../requirements/inheritance.js";
import { needsOf } from "../../requirements/needs.js";
import { memoize } from "../../util/memoize.js";
import { displayPath } from "../../util/paths.js";
import { didYouMean, listOf, quote, someOf } from "../../util/wording.js";
import { functionUses, namesInBlocks, namesInDoubt, undeclaredProviders } from "../provider-uses.js";
import type { RootContext } from "../root-context.js";
import { builtInRule, MAX_SUGGESTIONS, type RuleReport } from "../rule.js";

/** A module should list each provider that it uses in `required_providers`. */
export const undeclaredProvider = builtInRule("undeclared-provider", {
  fixable: true,
  root({ nodes, isDownloaded, isNew, sourceFixes }, report) {
    for (const { module } of nodes.filter((node) => !isDownloaded(node) && isNew(node.module, "undeclared-provider"))) {
      for (const [name, range] of undeclaredProviders(module)) {
        const effect = functionUses(module).has(name)
          ? "its functions cannot be called"
          : `it is taken for ${module.providerFor(name).display(module.engine)}`;
        const detail = `This module does not declare ${quote(name)}, so ${effect}. Add it to "required_providers".`;
        report(range, detail, sourceFixes?.(name, [module]));
      }
    }
  },
});

/** Some module of a tree should say which versions of each provider will do. */
export const unconstrainedProvider = builtInRule("unconstrained-provider", {
  root(root, report) {
    // A constraint that is written but malformed has its own error.
    if (!root.complete || root.diagnostics.some(({ code }) => code === "invalid-version-constraint")) return;
    for (const { provider, origins } of root.requirements.values()) {
      if (provider.isBuiltIn || origins.some(({ constraints }) => !constraints.isEmpty)) continue;
      // With no entry at all, the finding is undeclared-provider.
      const entry = origins.find(({ kind, config }) => kind === "declared" && !root.isDownloaded(config));
      if (!entry) continue;
      report(
        entry.range,
        `No module constrains ${provider.display(root.engine)}, so any release may be chosen. Add a "version".`,
      );
    }
  },
});

const UNUSED = "unused-provider";

const unusedInModule = memoize((module: Module) =>
  [...module.requiredProviders.values()].filter(
    ({ name }) => !namesInBlocks(module).has(name) && !functionUses(module).has(name),
  ),
);

/** Each entry of `required_providers` should serve its module, or a module below it. */
export const unusedProvider = builtInRule(UNUSED, {
  root(root, report) {
    for (const node of root.nodes) {
      if (root.isDownloaded(node)) continue;
      const entries = unusedInModule(node.module);
      if (entries.length === 0 || !(root.complete || node.complete) || !root.isNew(node.module, UNUSED)) continue;
      for (const { name, range } of unusedBelow(entries, node, root)) {
        report(range, `Nothing in this module or below it uses ${quote(name)}. Remove the entry.`);
      }
    }
  },
});

function unusedBelow(entries: readonly RequiredProvider[], node: Config, root: RootContext): RequiredProvider[] {
  const isRoot = node === root.config;
  // A stack gives its providers to components in ways that tftree does not read.
  if (isRoot && (root.skippedTests || root.kind === "stack")) return [];
  // Local names count too: a module that means another provider by one has provider-source-mismatch.
  const used = new Set<string>();
  for (const module of new Set(node.withTests().map((below) => below.module))) {
    if (module === node.module) continue;
    for (const { provider, localName } of needsOf(module)) used.add(provider.toString()).add(localName);
  }
  for (const { provider } of (isRoot && root.state?.providers) || []) used.add(provider.toString());
  for (const { file } of node.tests) {
    for (const [, name = ""] of file.source.text.matchAll(/provider(?:::|\s+")([\w-]+)/g)) used.add(name);
  }
  return entries.filter(({ name, provider }) => !used.has(name) && !used.has(provider.toString()));
}

const MISMATCH = "provider-source-mismatch";
const MAX_LISTED = 50;

/** A source is not inherited: a module that gives none gets `hashicorp/NAME`, whatever its caller declares. */
export const providerSourceMismatch = builtInRule(MISMATCH, {
  fixable: true,
  root(root, report) {
    for (const { name, fallbacks, declared } of namesInDoubt(root)) {
      const implied = impliedProvider(name, root.engine);
      const others = [...declared.values()].filter(({ provider }) => !provider.equals(implied));
      if (others.length === 0) continue;
      const sources = listOf(others.map(({ provider }) => provider.display(root.engine)));
      const offenders = fallbacks.filter(
        ({ node, range }) => root.isNew(node.module, `${MISMATCH} ${name} ${sources}`) && !root.isOff(MISMATCH, range),
      );
      const local = offenders.filter(({ node }) => !root.isDownloaded(node));
      const remote = offenders.filter(({ node }) => root.isDownloaded(node));
      const [first, ...rest] = [...local, ...remote];
      if (!first) continue;

      const sentences = [
        `With no source, ${quote(name)} means ${implied.display(root.engine)}, but this tree declares ${sources}.`,
        local.length > 0 &&
          `Give the source in the "required_providers" of these folders: ${someOf(local, ({ node }) => displayPath(node.module.directory), MAX_LISTED)}.`,
        remote.length > 0 &&
          `These remote modules must be fixed upstream: ${someOf(remote, ({ node }) => describeRemote(node), MAX_LISTED)}.`,
      ];
      const related = [
        ...others.map(({ provider, range }) => ({
          message: `${provider.display(root.engine)} is declared here`,
          range,
        })),
        ...rest.map(({ range }) => ({ message: "This module gives no source either", range })),
      ];
      const modules = local.map(({ node }) => node.module);
      report(first.range, sentences.filter(Boolean).join(" "), { related, ...root.sourceFixes?.(name, modules) });
    }
  },
});

/** A node, and the source of the package that it came in. */
function describeRemote(node: Config): string {
  let fetched = node;
  while (fetched.source?.kind === "local" && fetched.parent) fetched = fetched.parent;
  return `${node.address} (${maskSource(fetched.source?.normalized ?? "")})`;
}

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
