import type { Provider } from "../addresses/provider.js";
import { providerPrefix } from "../addresses/target.js";
import type { Config } from "../config/config.js";
import type { Module } from "../config/module.js";
import { walkModule } from "../config/walk/walk-module.js";
import type { Range } from "../diagnostics/source.js";
import { needsOf } from "../requirements/needs.js";
import { memoize } from "../util/memoize.js";
import type { RootFacts } from "./root-context.js";

/** By local name, the first call of one of the provider's functions. */
export const functionUses = /* @__PURE__ */ memoize((module: Module) => {
  const uses = new Map<string, Range>();
  const mayCall = (text: string): boolean => text.includes("::") && /provider\s*::/.test(text);
  if (!module.files.some(({ source }) => mayCall(source.text))) return uses;
  walkModule(module, {
    mentioning: /::/,
    call(call) {
      const [prefix, name] = call.name.split("::");
      if (prefix === "provider" && name && !uses.has(name)) uses.set(name, call);
    },
  });
  return uses;
});

/** By local name, the first use of each provider that a module uses but has no `required_providers` entry for. */
export const undeclaredProviders = /* @__PURE__ */ memoize((module: Module) => {
  const uses = new Map<string, Range>();
  // The entry may be in the part that could not be read.
  if (!module.complete) return uses;
  const add = (name: string, range: Range): void => {
    if (!uses.has(name) && !module.requiredProviders.has(name)) uses.set(name, range);
  };
  // Only for its functions does the built-in provider need an entry.
  for (const { localName, provider, range } of needsOf(module)) if (!provider.isBuiltIn) add(localName, range);
  for (const { providers } of module.calls.values())
    for (const { inParent } of providers) add(inParent.name, inParent.range);
  for (const [name, range] of functionUses(module)) add(name, range);
  return uses;
});

/** The local names that a module's own blocks use. */
export const namesInBlocks = /* @__PURE__ */ memoize((module: Module) => {
  const names = new Set<string>();
  for (const users of [module.resources, module.actions, module.imports]) {
    for (const { providerName } of users.values()) names.add(providerName);
  }
  for (const named of [module.providerConfigurations, module.providerMetas])
    for (const { name } of named.values()) names.add(name);
  for (const { providers } of module.calls.values()) for (const { inParent } of providers) names.add(inParent.name);
  for (const { from } of module.removed) if (from.resource) names.add(providerPrefix(from.resource.type));
  return names;
});

/** Well-known providers whose namespace really is `hashicorp`. */
const HASHICORP_PROVIDERS =
  `ad archive aws awscc azuread azurerm azurestack boundary cloudinit consul dns external google google-beta
  googleworkspace hcp hcs helm http kubernetes local nomad null random template tfe time tls vault`.split(/\s+/);

export function isHashiCorpProvider(name: string): boolean {
  return HASHICORP_PROVIDERS.includes(name);
}

/** By local name, where a module falls back to an implied provider: it has no entry, or one with no `source`. */
export const fallbacks = /* @__PURE__ */ memoize((module: Module) => {
  const places = new Map(undeclaredProviders(module));
  for (const { name, source, range } of module.complete ? module.requiredProviders.values() : []) {
    if (source === undefined) places.set(name, range);
  }
  return places;
});

/** The modules of a tree that leave the source of one local name unsaid, and the sources that others give it. */
export interface NameInDoubt {
  readonly name: string;
  readonly fallbacks: { readonly node: Config; readonly range: Range }[];
  /** By FQN, the first entry that declares it. */
  readonly declared: Map<string, { readonly provider: Provider; readonly range: Range }>;
}

/** Each local name for which some module of a root gives no source. */
export function namesInDoubt({ nodes }: RootFacts): NameInDoubt[] {
  const names = new Map<string, NameInDoubt>();
  for (const node of nodes) {
    for (const [name, range] of fallbacks(node.module)) {
      if (!names.has(name)) names.set(name, { name, fallbacks: [], declared: new Map() });
      names.get(name)?.fallbacks.push({ node, range });
    }
  }
  for (const module of new Set(names.size > 0 ? nodes.map((node) => node.module) : [])) {
    for (const { name, source, provider, range } of module.requiredProviders.values()) {
      if (source === undefined) continue;
      // `dd = DataDog/datadog` speaks for "datadog" too, but `ours = acme/http` is named so as to leave "http" alone.
      for (const spokenFor of isHashiCorpProvider(provider.type) ? [name] : [name, provider.type]) {
        const declared = names.get(spokenFor)?.declared;
        if (!declared?.has(provider.toString())) declared?.set(provider.toString(), { provider, range });
      }
    }
  }
  return [...names.values()];
}
