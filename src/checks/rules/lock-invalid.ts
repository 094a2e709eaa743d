import { builtInRule } from "../rule.js";

/** A lock file must be one that the engine can read. */
export const lockInvalid = builtInRule("lock-invalid", {
  root({ lockFile }, report) {
    for (const { severity, range, detail, related } of lockFile?.diagnostics ?? [])
      if (range && severity === "error") report(range, detail, related);
  },
});
