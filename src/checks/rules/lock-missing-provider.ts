import type { Range } from "../../diagnostics/source.js";
import { displayPath } from "../../util/paths.js";
import { installedForState } from "../root-context.js";
import { builtInRule } from "../rule.js";

/** A lock file must have an entry for each provider that `init` installs. */
export const lockMissingProvider = builtInRule("lock-missing-provider", {
  root(root, report) {
    const { lockFile, requirements, state } = root;
    if (!lockFile || lockFile.diagnostics.length > 0) return;
    const needed = new Map<string, Range>();
    for (const { provider } of state?.providers ?? []) {
      if (state && !provider.isBuiltIn && !provider.isLegacy)
        needed.set(installedForState(provider, root).toString(), state.range);
    }
    for (const [fqn, { provider, origins }] of requirements) {
      // In a module that was not read in full, an implied provider may really be another.
      const origin = origins.find(({ kind, config }) => kind === "declared" || config.module.complete);
      if (origin && !provider.isBuiltIn) needed.set(fqn, origin.range);
    }
    const { source, entries } = lockFile;
    const start = source.contentStart;
    for (const [fqn, range] of needed) {
      if (entries.has(fqn)) continue;
      report(
        { source, start, end: start },
        `${fqn} is needed by ${displayPath(range.source.filename)} but has no entry. Run "tftree lock".`,
        [{ message: "It is needed here", range }],
      );
    }
  },
});
