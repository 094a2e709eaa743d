import { type ModuleSource, maskSource } from "../../addresses/module-source.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import { checkCallArguments } from "../../config/rules/tree.js";
import type { Code } from "../../diagnostics/codes.js";
import { ENGINES } from "../../engines/engines.js";
import { quote } from "../../util/wording.js";
import { writtenSource } from "../../workspace/call-graph.js";
import { builtInRule, type Rule } from "../rule.js";

/** One half of what Terraform checks while it loads a call, for the engine that leaves it to `validate`. */
function callArgumentRule(code: Code): Rule {
  return builtInRule(code, {
    call({ call, module, status, parent }, report) {
      if (!call || !parent || status !== "loaded" || ENGINES[module.engine].checksCallArguments) return;
      checkCallArguments(call, module, (found, range, detail, related) => {
        if (found === code && range) report(range, detail, related);
      });
    },
  });
}

/** Each argument of a call must be a variable of its module. */
export const unknownModuleArgument = callArgumentRule("unknown-module-argument");

/** A call must set each variable that has no default. */
export const missingModuleArgument = callArgumentRule("missing-module-argument");

/** A computed source may hold a secret. */
function nameOf(source: ModuleSource, call: ModuleCall): string {
  return writtenSource(call) === undefined ? "this module" : quote(maskSource(source.normalized));
}

/** A call should say which release of a remote module it wants. */
export const unpinnedModule = builtInRule("unpinned-module", {
  call({ call, source, versionConstraints }, report) {
    if (!call?.source) return;
    if (source?.kind === "registry" && !versionConstraints) {
      report(
        call.source.expression,
        `Each new install takes the newest release of ${nameOf(source, call)}. Add a "version".`,
      );
    } else if (source?.kind === "remote" && source.getter === "git" && source.ref === undefined) {
      report(
        call.source.expression,
        `Each new install takes the tip of the default branch of ${nameOf(source, call)}. Add "?ref=" with a tag or a commit.`,
      );
    }
  },
});
