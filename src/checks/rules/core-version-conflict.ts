import { ENGINES } from "../../engines/engines.js";
import { coreRequirement } from "../../requirements/requirements.js";
import { reportConflict } from "../conflicts.js";
import { builtInRule } from "../rule.js";

/** Some release of the engine must meet the `required_version` of all modules. */
export const coreVersionConflict = builtInRule("core-version-conflict", {
  root({ config, engine }, report) {
    reportConflict(coreRequirement(config), ENGINES[engine].title, "--core", report);
  },
});
