import { hasErrors } from "../../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../../load/loader.js";
import { loadState, type State } from "../../load/state.js";
import { providersToJson, providersToText } from "../../reports/providers.js";
import type { Command } from "../command.js";
import { openRoots, printRoots, ROOT_OPTIONS, Roots } from "../roots.js";
import { givenState, STATE_OPTIONS } from "../state-option.js";

/** Each root comes with its state, whose problems count as the root's own. */
class RootsWithState extends Roots {
  constructor(
    { loader, directories, verdict }: Roots,
    private readonly given: State | undefined,
  ) {
    super(loader, directories, verdict);
  }

  override *[Symbol.iterator](): Generator<LoadedRoot & { state: State | undefined }> {
    for (const root of super[Symbol.iterator]()) {
      const state = this.given ?? loadState(root, this.loader);
      const diagnostics = [...root.diagnostics, ...(state?.diagnostics ?? [])];
      this.verdict.note({ diagnostics });
      yield { ...root, state, diagnostics, valid: !hasErrors(diagnostics) };
    }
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
    const withState = new RootsWithState(roots, await givenState(invocation, roots));
    return printRoots(withState, invocation, { json: providersToJson, text: providersToText });
  },
};
