import type { Provider } from "../../addresses/provider.js";
import { formatLocalProvider } from "../../addresses/provider.js";
import type { Config } from "../../config/config.js";
import type { Body } from "../../hcl/syntax.js";
import { ownRequirements } from "../../requirements/requirements.js";

/** An entry of `provider_config`. */
export interface ProviderEntry {
  readonly name: string;
  readonly provider: Provider;
  readonly config: Config;
  readonly alias?: string | undefined;
  readonly constraints?: string | undefined;
  readonly body?: Body;
}

/** `aws.west`, `module.net:aws` */
export function providerKey({ address }: Config, local: string): string {
  return address === "" ? local : `${address}:${local}`;
}

/**
 * The keys under which a plan lists provider configurations. They follow local names, one level at a time, so a key
 * may differ from the configuration that is really used, which `resolveProvider` gives.
 */
export class ProviderKeys {
  readonly entries = new Map<string, ProviderEntry>();
  /** For a key that has no entry of its own, the key that it stands for. */
  private readonly inherited = new Map<string, string>();

  constructor(root: Config) {
    for (const config of root) if (config.status === "loaded") this.addModule(config);
  }

  /** The `provider_config_key` for a local address such as `aws.west`. */
  resolve(config: Config, local: string): string {
    const key = providerKey(config, local);
    return this.inherited.get(key) ?? key;
  }

  /** The first to claim a key keeps it. */
  private addModule(config: Config): void {
    const { module, parent, call } = config;
    const own = ownRequirements(config);
    const constraintsOf = (provider: Provider) => own.get(provider.toString())?.constraints.toString();
    for (const { address, name, alias, provider, body } of module.providerConfigurations.values()) {
      this.add(address, { name, alias, provider, config, constraints: constraintsOf(provider), body });
    }
    for (const { inChild, inParent } of (parent && call?.providers) || []) {
      const name = formatLocalProvider(inChild);
      const provider = (parent as Config).module.providerFor(inParent.name);
      this.add(name, { name, provider, config }, formatLocalProvider(inParent));
    }
    for (const { name, provider, aliases } of module.requiredProviders.values()) {
      const entry = { name, provider, config, constraints: constraintsOf(provider) };
      for (const alias of aliases) this.add(formatLocalProvider(alias), entry);
      this.add(name, entry, name);
    }
    for (const { provider } of own.values()) {
      this.add(provider.type, { name: provider.type, provider, config }, provider.type);
    }
  }

  private add(local: string, entry: ProviderEntry, inParent?: string): void {
    const { config, provider } = entry;
    const key = providerKey(config, local);
    if (this.entries.has(key) || this.inherited.has(key)) return;
    const source = inParent && config.parent && this.resolve(config.parent, inParent);
    if (source && this.entries.get(source)?.provider.equals(provider)) this.inherited.set(key, source);
    else this.entries.set(key, entry);
  }
}
