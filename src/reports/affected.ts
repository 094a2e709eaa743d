import { displayPath } from "../util/paths.js";
import type { AffectedRoot } from "../workspace/index.js";
import { diagnosticToJson, rangeToJson } from "./diagnostics-json.js";
import { FORMAT_VERSION } from "./root-json.js";

/** One root's line of `affected --json`. */
export function affectedToJson({ directory, changes, diagnostics }: AffectedRoot): object {
  return {
    format_version: FORMAT_VERSION,
    root: displayPath(directory),
    reason: changes.length > 0 ? "changed" : diagnostics[0]?.code,
    changes: changes.map(({ file, chain }) => ({
      file: displayPath(file),
      chain: chain.map(({ path, relation, range }) => ({
        path: displayPath(path),
        relation,
        range: range && rangeToJson(range),
      })),
    })),
    diagnostics: diagnostics.map(diagnosticToJson),
  };
}
