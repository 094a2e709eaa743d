import { installedForState } from "../root-context.js";
import { builtInRule } from "../rule.js";

/** A lock file should hold only providers that the configuration or the state needs. */
export const lockUnusedProvider = builtInRule("lock-unused-provider", {
  root(root, report) {
    const { lockFile, requirements, state } = root;
    if (!lockFile || !root.complete || root.skippedTests || state?.diagnostics.length) return;
    const inState = new Set(state?.providers.map(({ provider }) => installedForState(provider, root).toString()));
    for (const [fqn, { range }] of lockFile.entries) {
      if (requirements.has(fqn) || inState.has(fqn)) continue;
      report(range, `No module needs ${fqn}. Unless the state still holds resources of it, run "tftree lock --prune".`);
    }
  },
});
