import { foreignPinsWarning, matchPins } from "../../load/pins.js";
import { builtInRule } from "../rule.js";

const ADVICE = 'Run "tftree lock", which moves the entries and keeps their versions.';

/** A lock file from before a change of engine should be moved to the new engine's registry. */
export const lockOtherRegistry = builtInRule("lock-other-registry", {
  root(root, report) {
    const warning = root.lockFile && foreignPinsWarning(matchPins(root), root.engine, ADVICE);
    if (warning?.range) report(warning.range, warning.detail);
  },
});
