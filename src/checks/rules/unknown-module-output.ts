import { didYouMean, quote } from "../../util/wording.js";
import { outputUses } from "../output-uses.js";
import { builtInRule, MOST_SUGGESTIONS } from "../rule.js";

/** `module.NAME.OUTPUT` must name an output of the called module. */
export const unknownModuleOutput = builtInRule("unknown-module-output", {
  call({ call, module, status, parent }, report) {
    if (!call || !parent || status !== "loaded" || !module.complete) return;
    const unknown =
      outputUses(parent.module)
        .get(call.name)
        ?.filter(({ output }) => !module.outputs.has(output)) ?? [];
    for (const [index, { output, range }] of unknown.entries()) {
      const advice =
        (index < MOST_SUGGESTIONS && didYouMean(output, module.outputs.keys())) ||
        " Declare it there, or remove the reference.";
      report(range, `The module that module.${call.name} calls has no output ${quote(output)}.${advice}`);
    }
  },
});
