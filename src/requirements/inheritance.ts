import type { AbsoluteProviderAddress, Provider } from "../addresses/provider.js";
import type { Action } from "../config/blocks/action.js";
import type { Import } from "../config/blocks/import.js";
import type { Resource } from "../config/blocks/resource.js";
import type { Config } from "../config/config.js";
import type { ProviderConfiguration } from "../config/module.js";

/** The provider configuration that something really uses. */
export interface ResolvedProvider extends AbsoluteProviderAddress {
  /** The module that holds the configuration or, if there is none, the last one that could have. */
  readonly config: Config;
  readonly block: ProviderConfiguration | undefined;
  /**
   * - `configured`: a `provider` block
   * - `implied`: the root's default configuration, which exists even with no block
   * - `expected`: one of the root's `configuration_aliases`, which only a caller could pass
   * - `undefined`: an alias that nothing defines
   */
  readonly status: "configured" | "implied" | "expected" | "undefined";
}

/** Follows a resource, or a local address such as `aws.west`, through `providers` maps and default inheritance. */
export function resolveProvider(config: Config, user: string | Resource | Action | Import): ResolvedProvider {
  const [name = "", givenAlias] =
    typeof user === "string" ? user.split(".") : [user.providerName, user.providerReference?.alias];
  let provider = config.module.providerFor(name);
  let alias = givenAlias;
  for (let node = config; ; node = node.parent) {
    const { module, parent } = node;
    const matches = (other: Provider, otherAlias: string | undefined): boolean =>
      otherAlias === alias && other.equals(provider);
    const passed =
      parent && node.call?.providers.find(({ inChild }) => matches(module.providerFor(inChild.name), inChild.alias));
    if (passed && node.parent) {
      provider = node.parent.module.providerFor(passed.inParent.name);
      alias = passed.inParent.alias;
      continue;
    }
    const block = [...module.providerConfigurations.values()].find((candidate) =>
      matches(candidate.provider, candidate.alias),
    );
    if (!block && alias === undefined && node.parent) continue;
    const expected =
      !parent &&
      [...module.requiredProviders.values()].some((entry) =>
        entry.aliases.some((other) => matches(entry.provider, other.alias)),
      );
    const status = block ? "configured" : alias === undefined ? "implied" : expected ? "expected" : "undefined";
    return { module: node.address, provider, alias, config: node, block, status };
  }
}
