import type { RequiredProvider } from "../../config/blocks/required-providers.js";
import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import { needsOf } from "../../requirements/needs.js";
import { memoize } from "../../util/memoize.js";
import { quote } from "../../util/wording.js";
import { functionUses, namesInBlocks, undeclaredProviders } from "../provider-uses.js";
import type { RootContext } from "../root-context.js";
import { builtInRule } from "../rule.js";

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

const CODE = "unused-provider";

const unusedInModule = memoize((module: Module) =>
  [...module.requiredProviders.values()].filter(
    ({ name }) => !namesInBlocks(module).has(name) && !functionUses(module).has(name),
  ),
);

/** Each entry of `required_providers` should serve its module, or a module below it. */
export const unusedProvider = builtInRule(CODE, {
  root(root, report) {
    for (const node of root.nodes) {
      if (root.isDownloaded(node)) continue;
      const entries = unusedInModule(node.module);
      if (entries.length === 0 || !(root.complete || node.complete) || !root.isNew(node.module, CODE)) continue;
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
