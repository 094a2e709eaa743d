import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { suggestUpgrades } from "../remote/upgrades/suggest.js";
import { suggestionToJson, suggestionToText } from "../reports/suggestions.js";
import { withModuleProgress } from "./module-progress.js";
import { stdout } from "./output.js";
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
export async function suggestForRoots(
  { loader, directories, verdict }: Roots,
  provider: string,
  version: string,
): Promise<Suggested> {
  const suggestions = await withModuleProgress((onProgress) =>
    suggestUpgrades(directories, provider, version, { loader, onProgress }),
  );
  for (const suggestion of suggestions) verdict.note(suggestion);
  return {
    json: suggestions.map(suggestionToJson),
    text: suggestions.map((suggestion) => `\n${suggestionToText(suggestion, stdout.style)}`).join(""),
    diagnostics: suggestions.flatMap(({ diagnostics }) => diagnostics),
  };
}
