import type { Range } from "../../diagnostics/source.js";
import { matchPins, pinOf } from "../../load/pins.js";
import { displayPath } from "../../util/paths.js";
import type { RootContext } from "../root-context.js";
import { builtInRule } from "../rule.js";

/** A lock file must have an entry for each provider that `init` installs. */
export const lockMissingProvider = builtInRule("lock-missing-provider", {
  root(root, report) {
    const { lockFile, engine } = root;
    if (!lockFile || lockFile.diagnostics.length > 0) return;
    const { source } = lockFile;
    const start = source.contentStart;
    for (const [fqn, provider] of matchPins(root).needed) {
      const range = pinOf(lockFile, provider, engine) ? undefined : whereNeeded(fqn, root);
      if (!range) continue;
      report(
        { source, start, end: start },
        `${fqn} is needed by ${displayPath(range.source.filename)} but has no entry. Run "tftree lock".`,
        [{ message: "It is needed here", range }],
      );
    }
  },
});

function whereNeeded(fqn: string, { requirements, state }: RootContext): Range | undefined {
  const origins = requirements.get(fqn)?.origins;
  if (!origins) return state?.range;
  // In a module that was not read in full, an implied provider may really be another.
  return origins.find(({ kind, config }) => kind === "declared" || config.module.complete)?.range;
}
