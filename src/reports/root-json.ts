import { type Deployment, namesOf, selectedDeployments } from "../load/deployments/index.js";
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

/** What a pipeline needs to make one plan. */
export interface PlanJson {
  readonly deployment: string | null;
  readonly workspace: string | null;
  /** From the root's folder, as `-var-file` takes them, in order. */
  readonly var_files: readonly string[];
  /** The same files from the working directory, and why each is thought to belong here. */
  readonly inputs: readonly { readonly file: string; readonly certain: boolean; readonly evidence: object | null }[];
}

/** The names of some deployments of a root, and how each is planned. */
export function deploymentsToJson(
  directory: string,
  deployments: readonly Deployment[],
): { deployments: string[]; plans: PlanJson[] } {
  const plans = deployments.map(({ name, workspace, inputs }) => ({
    deployment: name ?? null,
    workspace: workspace ?? null,
    var_files: inputs.map(({ file }) => displayPath(file, directory)),
    inputs: inputs.map(({ file, isCertain, evidence }) => ({
      file: displayPath(file),
      certain: isCertain,
      evidence: evidenceToJson(evidence),
    })),
  }));
  return { deployments: namesOf(deployments), plans };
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
    ...deploymentsToJson(root.directory, selectedDeployments(root)),
    after: after.map(({ directory }) => displayPath(directory)).sort(compareText),
    complete,
    diagnostics: diagnostics.map(diagnosticToJson),
  };
}
