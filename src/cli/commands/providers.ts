import { lockedVersions } from "../../load/root-versions.js";
import { loadState, type State } from "../../load/state.js";
import { providersToJson, providersToText, providerUses, type RootWithState } from "../../reports/providers.js";
import { VersionTally } from "../../reports/version-tally.js";
import { withFindings } from "../../reports/with-findings.js";
import { type Command, UsageError } from "../command.js";
import { printRoots, TREE_OPTIONS } from "../print-roots.js";
import { openRoots, ROOT_OPTIONS, type Roots } from "../roots.js";
import { givenState, STATE_OPTIONS } from "../state-option.js";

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
    since: { value: "REF", description: "Say what changed since the merge base with this Git branch or commit" },
    format: { value: "NAME", choices: ["text", "json", "markdown"], description: "How to print what --since finds" },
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
  async run(invocation) {
    const ref = invocation.value("since");
    if (ref === undefined && invocation.has("format")) throw new UsageError("--format goes with --since. Use --json.");
    if (ref !== undefined && invocation.has("state")) throw new UsageError("--since compares no states: drop --state.");
    if (ref !== undefined) {
      const { printChanges } = await import("../providers-since.js");
      return printChanges(ref, invocation);
    }
    const roots = await openRoots(invocation);
    return printRoots(withStates(roots, await givenState(invocation, roots)), roots, invocation, {
      json: providersToJson,
      text: providersToText,
      summary: () => new VersionTally("provider", providerUses),
    });
  },
};
