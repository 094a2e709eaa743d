import { lockedVersions } from "../../load/lock/root-versions.js";
import { loadState, type State } from "../../load/state/state.js";
import { withFindings } from "../../reports/json/common.js";
import { providersToJson, providersToText, type RootWithState } from "../../reports/requirements/trees.js";
import { providerUses, usesSummary } from "../../reports/requirements/versions.js";
import { type Command, UsageError } from "../run.js";
import { givenState, ROOT_OPTIONS, SINCE_OPTIONS, STATE_OPTIONS, sinceOf, TREE_OPTIONS } from "../steps/options.js";
import { printRoots } from "../steps/print.js";
import { openRoots, type Roots } from "../steps/roots.js";

/** Each root comes with its state and lock file, whose problems count as the root's own. */
function* withStates(roots: Roots, given: State | undefined): Generator<RootWithState> {
  for (const root of roots) {
    const state = given ?? loadState(root);
    const { versions, diagnostics } = lockedVersions(root);
    yield { ...withFindings(root, [...(state?.diagnostics ?? []), ...diagnostics]), state, locked: versions };
  }
}

export const command: Command = {
  usage: "[DIR...]",
  description: "Draws the providers that each module and the state need, then the versions that the whole tree allows.",
  options: {
    ...SINCE_OPTIONS,
    ...TREE_OPTIONS,
    ...STATE_OPTIONS,
    ...ROOT_OPTIONS,
  },
  examples: [
    "tftree providers infra/prod",
    "tftree providers --json 'infra/*'",
    "tftree providers -r --since origin/main --format markdown",
    "terraform state pull | tftree providers --state -",
  ],
  async execute(run) {
    const ref = sinceOf(run);
    if (ref !== undefined && run.has("state")) throw new UsageError("--since compares no states: drop --state.");
    if (ref !== undefined) return (await import("./since.js")).printRequirementChanges(run, ref);
    const roots = await openRoots(run, "every-module");
    const results = withStates(roots, await givenState(run, roots.loader, roots.directories));
    const overview = { keep: providerUses, summary: usesSummary.bind(null, "provider") };
    printRoots(roots, results, { json: providersToJson, text: providersToText }, overview);
  },
};
