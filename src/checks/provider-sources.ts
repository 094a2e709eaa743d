import type { Provider } from "../addresses/provider.js";
import type { Config } from "../config/config.js";
import type { Module } from "../config/module.js";
import type { Range } from "../diagnostics/source.js";
import { memoize } from "../util/memoize.js";
import { undeclaredProviders } from "./provider-uses.js";
import type { RootFacts } from "./root-context.js";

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
