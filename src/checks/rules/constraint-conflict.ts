import { reportConflict } from "../conflicts.js";
import { builtInRule } from "../rule.js";

/** Some version of each provider must meet the constraints of all modules. */
export const constraintConflict = builtInRule("constraint-conflict", {
  root({ requirements }, report) {
    for (const [fqn, requirement] of requirements) {
      const { provider } = requirement;
      if (!provider.isBuiltIn) reportConflict(requirement, fqn, provider.type, report);
    }
  },
});
