import { checkCallArguments } from "../config/call-arguments.js";
import type { Code } from "../diagnostics/codes/index.js";
import { ENGINES } from "../engines/engines.js";
import { builtInRule, type Rule } from "./rule.js";

/** One half of what Terraform checks while it loads a call, for the engine that leaves it to `validate`. */
export function callArgumentRule(code: Code): Rule {
  return builtInRule(code, {
    call({ call, module, status, parent }, report) {
      if (!call || !parent || status !== "loaded" || ENGINES[module.engine].checksCallArguments) return;
      checkCallArguments(call, module, (found, range, detail, related) => {
        if (found === code && range) report(range, detail, related);
      });
    },
  });
}
