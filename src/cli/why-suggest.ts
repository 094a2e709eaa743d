import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { suggestUpgrades } from "../remote/upgrades/suggest.js";
import { suggestionsToText, suggestionToJson } from "../reports/suggestions.js";
import { stdout } from "./output.js";
import { withModuleProgress } from "./progress.js";
import type { Roots } from "./roots.js";

/** What `--suggest` adds to the answer of `why`. */
export interface Suggested {
  /** For the key `suggestions`. */
  readonly json: readonly object[];
  /** To follow the text of the answer. */
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
}

/** For `--suggest`. It prints nothing, and notes its problems in the verdict. */
export async function suggestForRoots(roots: Roots, provider: string, version: string): Promise<Suggested> {
  const suggestions = await withModuleProgress((onProgress) =>
    suggestUpgrades(roots.unloaded, provider, version, { onProgress }),
  );
  for (const suggestion of suggestions) roots.verdict.note(suggestion);
  return {
    json: suggestions.map(suggestionToJson),
    text: suggestionsToText(suggestions, stdout.style),
    diagnostics: suggestions.flatMap(({ diagnostics }) => diagnostics),
  };
}
