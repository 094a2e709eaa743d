import { matchPins } from "../../load/pins.js";
import { builtInRule } from "../rule.js";

/** A lock file should hold only providers that the configuration or the state needs. */
export const lockUnusedProvider = builtInRule("lock-unused-provider", {
  root(root, report) {
    const { lockFile, state } = root;
    if (!lockFile || !root.complete || root.skippedTests || state?.diagnostics.length) return;
    for (const { provider, range } of matchPins(root).unused) {
      report(
        range,
        `No module needs ${provider}. Unless the state still holds resources of it, run "tftree lock --prune".`,
      );
    }
  },
});
