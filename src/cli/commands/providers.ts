import { loadState, type State } from "../../load/state.js";
import { providersToJson, providersToText, type RootWithState } from "../../reports/providers.js";
import { withFindings } from "../../reports/with-findings.js";
import type { Command } from "../command.js";
import { printRoots } from "../print-roots.js";
import { openRoots, ROOT_OPTIONS, type Roots } from "../roots.js";
import { givenState, STATE_OPTIONS } from "../state-option.js";

/** Each root comes with its state, whose problems count as the root's own. */
function* withStates(roots: Roots, given: State | undefined): Generator<RootWithState> {
  for (const root of roots) {
    const state = given ?? loadState(root, roots.loader);
    yield { ...withFindings(root, state?.diagnostics ?? []), state };
  }
}

export const command: Command = {
  usage: "[DIR...]",
  description: "Draws the providers that each module and the state need, then the versions that the whole tree allows.",
  options: { ...STATE_OPTIONS, ...ROOT_OPTIONS },
  examples: [
    "tftree providers infra/prod",
    "tftree providers --json 'infra/*'",
    "terraform state pull | tftree providers --state -",
  ],
  async run(invocation) {
    const roots = await openRoots(invocation);
    const results = withStates(roots, await givenState(invocation, roots));
    return printRoots(results, roots, invocation, { json: providersToJson, text: providersToText });
  },
};
