import { builtInRule } from "../rule.js";

/** Some module of a tree should say which versions of each provider will do. */
export const unconstrainedProvider = builtInRule("unconstrained-provider", {
  root(root, report) {
    // A constraint that is written but malformed has its own error.
    if (!root.complete || root.diagnostics.some(({ code }) => code === "invalid-version-constraint")) return;
    for (const { provider, origins } of root.requirements.values()) {
      if (provider.isBuiltIn || origins.some(({ constraints }) => !constraints.isEmpty)) continue;
      // With no entry at all, the finding is undeclared-provider.
      const entry = origins.find(({ kind, config }) => kind === "declared" && !root.isDownloaded(config));
      if (!entry) continue;
      report(
        entry.range,
        `No module constrains ${provider.display(root.engine)}, so any release may be chosen. Add a "version".`,
      );
    }
  },
});
