import { ENGINES } from "../../engines/engines.js";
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
