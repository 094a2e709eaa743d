import type { LoadedRoot } from "../load/loader.js";
import { displayPath } from "../util/paths.js";
import { diagnosticToJson } from "./diagnostics-json.js";

export const FORMAT_VERSION = "1.0";

/** What every command knows of a root. */
export type RootOutcome = Omit<LoadedRoot, "config">;

/** One root's line of JSON: the keys that all commands share, around a command's own. */
export function rootToJson({ directory, engine, valid, complete, diagnostics }: RootOutcome, own: object): object {
  return {
    format_version: FORMAT_VERSION,
    root: displayPath(directory),
    engine,
    valid,
    complete,
    ...own,
    diagnostics: diagnostics.map(diagnosticToJson),
  };
}
