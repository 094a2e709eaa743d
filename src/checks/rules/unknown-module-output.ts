import { didYouMean, quote } from "../../diagnostics/wording.js";
import { outputUses } from "../output-uses.js";
import { builtInRule } from "../rule.js";

/** `module.NAME.OUTPUT` must name an output of the called module. */
export const unknownModuleOutput = builtInRule("unknown-module-output", {
  call({ call, module, status, parent }, report) {
    if (!call || !parent || status !== "loaded" || !module.complete) return;
    for (const { output, range } of outputUses(parent.module).get(call.name) ?? []) {
      if (module.outputs.has(output)) continue;
      const advice = didYouMean(output, module.outputs.keys()) || " Declare it there, or remove the reference.";
      report(range, `The module that module.${call.name} calls has no output ${quote(output)}.${advice}`);
    }
  },
});
