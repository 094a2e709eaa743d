// The parts that the JSON of all commands shares.

import { type Diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import { rangeToJson } from "../../diagnostics/source.js";
import type { Evidence, LoadedRoot, Root } from "../../load/root.js";
import { displayPath } from "../../util/paths.js";
import type { DiagnosticJson, EngineJson, EvidenceJson, ReportJson, RootJson } from "./types.js";

const FORMAT_VERSION = "1.0";

/** What every command knows of a root. */
export type RootOutcome = Pick<LoadedRoot, "directory" | "valid" | "complete" | "diagnostics"> & EngineFacts;

type EngineFacts = Pick<Root, "engine"> &
  Partial<Pick<Root, "engineEvidence" | "engineVersion" | "engineVersionEvidence">>;

/** A root with more to say about it. */
export function withFindings(root: LoadedRoot, diagnostics: readonly Diagnostic[], complete = true): LoadedRoot {
  return {
    ...root,
    diagnostics: [...root.diagnostics, ...diagnostics],
    valid: root.valid && !hasErrors(diagnostics),
    complete: root.complete && complete,
  };
}

export function diagnosticToJson({
  severity,
  code,
  summary,
  detail,
  range,
  related,
  deployments,
}: Diagnostic): DiagnosticJson {
  return {
    severity,
    code,
    summary,
    detail,
    range: range && rangeToJson(range),
    related: related.map((other) => ({ message: other.message, range: rangeToJson(other.range) })),
    deployments: deployments?.map(({ root, deployment }) => ({
      root: displayPath(root),
      deployment: deployment ?? null,
    })),
  };
}

/** A line or a document: the keys that all have, around its own. */
export function reportToJson<Own>(own: Own, diagnostics: readonly Diagnostic[]): ReportJson & Own {
  return { format_version: FORMAT_VERSION, ...own, diagnostics: diagnostics.map(diagnosticToJson) };
}

export function evidenceToJson(evidence: Evidence | undefined): EvidenceJson {
  return evidence ? { kind: evidence.kind, file: evidence.file ? displayPath(evidence.file) : null } : null;
}

/** A root's engine and release, and what decided each. */
export function engineToJson(root: EngineFacts): EngineJson {
  return {
    engine: root.engine,
    engine_evidence: evidenceToJson(root.engineEvidence),
    engine_version: root.engineVersion ?? null,
    engine_version_evidence: evidenceToJson(root.engineVersionEvidence),
  };
}

/** One root's line: the keys that all commands share, around a command's own. */
export function rootToJson<Own>(root: RootOutcome, own: Own): RootJson & Own {
  const { directory, valid, complete, diagnostics } = root;
  return reportToJson({ root: displayPath(directory), ...engineToJson(root), valid, complete, ...own }, diagnostics);
}
