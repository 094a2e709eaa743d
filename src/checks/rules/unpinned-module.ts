import { type ModuleSource, maskSource } from "../../addresses/module-source.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import { quote } from "../../util/wording.js";
import { writtenSource } from "../../workspace/call-graph.js";
import { builtInRule } from "../rule.js";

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
