import { builtInRule } from "../rule.js";

/** A call should say which release of a remote module it wants. */
export const unpinnedModule = builtInRule("unpinned-module", {
  call({ call, source, versionConstraints }, report) {
    if (!call?.source) return;
    if (source?.kind === "registry" && !versionConstraints) {
      report(call.source.expression, 'Each new install takes the newest release. Add a "version".');
    } else if (source?.kind === "remote" && source.getter === "git" && source.ref === undefined) {
      report(
        call.source.expression,
        'Each new install takes the tip of the default branch. Add "?ref=" with a tag or a commit.',
      );
    }
  },
});
