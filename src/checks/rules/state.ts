import { type AbsoluteProviderAddress, formatAbsoluteProvider } from "../../addresses/provider.js";
import type { Config } from "../../config/config.js";
import { ENGINES } from "../../engines/engines.js";
import { installedForState } from "../../load/pins.js";
import type { RootContext } from "../root-context.js";
import { builtInRule } from "../rule.js";

/** A state should not name providers in the way of Terraform 0.12, which `init` refuses. */
export const legacyStateProvider = builtInRule("legacy-state-provider", {
  root({ state, requirements, engine }, report) {
    for (const { provider } of state?.providers ?? []) {
      if (!state || !provider.isLegacy) continue;
      const successor = [...requirements.values()].find((other) => other.provider.type === provider.type)?.provider;
      const command = `${ENGINES[engine].command} state replace-provider ${provider} ${successor ?? `NAMESPACE/${provider.type}`}`;
      report(state.range, `The state names ${provider}, which cannot be installed. Run "${command}".`);
    }
  },
});

/** The configuration that a resource was applied with should stay until the resource is destroyed or moved. */
export const orphanedStateProvider = builtInRule("orphaned-state-provider", {
  root(root, report) {
    const { state } = root;
    for (const address of state?.providers ?? []) {
      if (!state || address.provider.isLegacy || address.provider.isBuiltIn || !isGone(address, root)) continue;
      const detail = `The state has resources of ${formatAbsoluteProvider(address)}, which the configuration no longer has. Keep that provider block until one apply has destroyed or moved them.`;
      report(state.range, detail);
    }
  },
});

function isGone({ module: address, alias, ...named }: AbsoluteProviderAddress, root: RootContext): boolean {
  // The root's default configuration needs no block: the engine makes an empty one.
  if (address === "" && alias === undefined) return false;
  const provider = installedForState(named.provider, root.requirements, root.engine);
  let node: Config | undefined = root.config;
  for (const name of address.split(".").filter((_, index) => index % 2 === 1)) {
    if (node.status !== "loaded" || !node.module.complete) return false;
    node = node.children.get(name);
    if (!node) return true;
  }
  const { status, module } = node;
  if (status !== "loaded" || !module.complete) return false;
  return ![...module.providerConfigurations.values()].some(
    (block) => block.alias === alias && block.provider.equals(provider),
  );
}
