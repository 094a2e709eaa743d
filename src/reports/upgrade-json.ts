import { rangeToJson } from "../diagnostics/source.js";
import type { RootUpgrade, UpgradePlan } from "../remote/upgrades/types.js";
import { displayPath } from "../util/paths.js";
import { formatFix } from "../workspace/edits/diff.js";
import { diagnosticToJson } from "./diagnostics-json.js";
import { FORMAT_VERSION } from "./root-json.js";
import { editToJson, moduleToJson } from "./suggestions.js";

function rootUpgradeToJson(root: RootUpgrade): object {
  return {
    root: displayPath(root.directory),
    provider: root.provider ?? null,
    status: root.status,
    complete: root.complete,
    locked_before: root.lockedBefore ?? null,
    locked_after: root.lockedAfter ?? null,
    edits: root.edits.map(editToJson),
    modules: root.modules.map(moduleToJson),
    obstacles: root.obstacles.map(({ reason, message, range, path }) => ({
      reason,
      message,
      range: range ? rangeToJson(range) : null,
      file: path ? displayPath(path) : null,
    })),
  };
}

/** One object for all roots. */
export function upgradeToJson(
  { provider, version, roots, changes, diagnostics, complete }: UpgradePlan,
  written: boolean,
): object {
  return {
    format_version: FORMAT_VERSION,
    provider,
    version,
    written,
    complete,
    roots: roots.map(rootUpgradeToJson),
    changes: changes.map((change) => ({ file: displayPath(change.path), diff: formatFix(change) })),
    diagnostics: diagnostics.map(diagnosticToJson),
  };
}
