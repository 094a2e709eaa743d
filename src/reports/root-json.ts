import type { Evidence, LoadedRoot, Root } from "../load/root.js";
import { compareText } from "../util/order.js";
import { displayPath } from "../util/paths.js";
import type { RootDependencies } from "../workspace/order/root-order.js";
import type { WorkspaceRoot } from "../workspace/survey.js";
import { diagnosticToJson } from "./diagnostics-json.js";

export const FORMAT_VERSION = "1.0";

/** What every command knows of a root. */
export type RootOutcome = Pick<LoadedRoot, "directory" | "valid" | "complete" | "diagnostics"> & EngineFacts;

type EngineFacts = Pick<Root, "engine"> &
  Partial<Pick<Root, "engineEvidence" | "engineVersion" | "engineVersionEvidence">>;

function evidenceToJson(evidence: Evidence | undefined): object | null {
  return evidence ? { kind: evidence.kind, file: evidence.file ? displayPath(evidence.file) : null } : null;
}

/** A root's engine and release, and what decided each. */
function engineToJson(root: EngineFacts): object {
  return {
    engine: root.engine,
    engine_evidence: evidenceToJson(root.engineEvidence),
    engine_version: root.engineVersion ?? null,
    engine_version_evidence: evidenceToJson(root.engineVersionEvidence),
  };
}

/** One root's line of JSON: the keys that all commands share, around a command's own. */
export function rootToJson(root: RootOutcome, own: object): object {
  const { directory, valid, complete, diagnostics } = root;
  return {
    format_version: FORMAT_VERSION,
    root: displayPath(directory),
    ...engineToJson(root),
    valid,
    complete,
    ...own,
    diagnostics: diagnostics.map(diagnosticToJson),
  };
}

/** A line of `roots --json`. */
export function workspaceRootToJson(root: WorkspaceRoot, { after, complete, diagnostics }: RootDependencies): object {
  return {
    format_version: FORMAT_VERSION,
    root: displayPath(root.directory),
    reason: root.reason,
    kind: root.kind,
    ...engineToJson(root),
    workspaces: root.workspaces,
    after: after.map(({ directory }) => displayPath(directory)).sort(compareText),
    complete,
    diagnostics: diagnostics.map(diagnosticToJson),
  };
}
