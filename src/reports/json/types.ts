// What each command prints with `--json`. The manual's page for a command says what its keys mean.

import type { ModuleSource } from "../../addresses/module-source.js";
import type { ModuleStatus } from "../../config/config.js";
import type { Severity } from "../../diagnostics/codes.js";
import type { RangeJson } from "../../diagnostics/source.js";
import type { EngineName } from "../../engines/engines.js";
import type { ResourceChange } from "../../instances/changes/index.js";
import type { ResourceInstance } from "../../instances/resource-instance.js";
import type { Evidence } from "../../load/root.js";
import type { ConstraintLine } from "../../requirements/explain.js";
import type { RootChanges } from "../../workspace/requirement-changes.js";
import type { WorkspaceRoot } from "../../workspace/search/survey.js";
import type { Graph } from "../graph/types.js";

export type { RangeJson };

/** The shape of `terraform validate -json`, with a stable `code` and `related` places. */
export interface DiagnosticJson {
  severity: Severity;
  code: string;
  summary: string;
  detail: string;
  range?: RangeJson;
  related: { message: string; range: RangeJson }[];
  deployments?: { root: string; deployment: string | null }[];
}

/** The keys of every line or document. */
export interface ReportJson {
  format_version: string;
  diagnostics: DiagnosticJson[];
}

/** What decided a choice. */
export type EvidenceJson = { kind: Evidence["kind"]; file: string | null } | null;

/** A root's engine and release. */
export interface EngineJson {
  engine: EngineName;
  engine_evidence: EvidenceJson;
  engine_version: string | null;
  engine_version_evidence: EvidenceJson;
}

/** The keys of a line about one loaded root. */
export interface RootJson extends ReportJson, EngineJson {
  root: string;
  valid: boolean;
  complete: boolean;
}

/** The names of some deployments of a root, and what a pipeline needs to make each plan. */
export interface DeploymentsJson {
  deployments: string[];
  plans: {
    deployment: string | null;
    workspace: string | null;
    /** From the root's folder, as `-var-file` takes them, in order. */
    var_files: string[];
    /** The same files from the working directory, and why each is thought to belong here. */
    inputs: { file: string; certain: boolean; evidence: EvidenceJson }[];
  }[];
}

/** A line of `roots`. */
export interface RootsJson extends ReportJson, EngineJson, DeploymentsJson {
  root: string;
  reason: WorkspaceRoot["reason"];
  kind: WorkspaceRoot["kind"];
  workspaces: WorkspaceRoot["workspaces"];
  after: string[];
  complete: boolean;
}

/** A line of `affected`. */
export interface AffectedJson extends ReportJson, DeploymentsJson {
  root: string;
  /** `changed`, `dependent`, `deleted`, or the code of the diagnostic that says why it cannot be ruled out. */
  reason?: string;
  library: boolean;
  deleted: boolean;
  deleted_deployments: readonly string[];
  after: string[];
  after_complete: boolean;
  follows: string | null;
  changes: { file: string; chain: { path: string; relation: string; range?: RangeJson }[] }[];
}

/** The document of `check`. */
export interface CheckJson extends ReportJson {
  valid: boolean;
  complete: boolean;
  error_count: number;
  warning_count: number;
  older_count?: number;
  checked_count?: number;
  folder_count?: number;
}

/** The document of `graph`. */
export interface GraphJson extends ReportJson, Graph {
  valid: boolean;
  complete: boolean;
}

/** By the FQN of each provider. */
export type RequirementsJson = Record<string, { constraints: string }>;

/** A line of `providers`. */
export interface ProvidersJson extends RootJson {
  required_version: string;
  providers: RequirementsJson;
  locked: Record<string, string>;
  modules: { address: string; status?: ModuleStatus; providers: RequirementsJson }[];
  state?: { path: string; providers: string[] };
}

/** Null on the side that does not have it. */
export type DifferenceJson<T> = Record<"before" | "after", T | null>;

/** A line of `providers --since`. */
export interface ProvidersSinceJson extends RootJson {
  status: RootChanges["status"];
  required_version: DifferenceJson<string> | null;
  providers: Record<string, DifferenceJson<string>>;
  locked: Record<string, DifferenceJson<string>>;
  modules: ({ address: string } & DifferenceJson<{ source: string; version: string }>)[];
}

/** A line of `modules`. */
export interface ModulesJson extends RootJson {
  modules: {
    address: string;
    key: string;
    status: ModuleStatus;
    directory?: string;
    source?: string;
    source_kind?: ModuleSource["kind"];
    version_constraint?: string;
    version?: string;
    range?: RangeJson;
  }[];
}

/** A line of `resources`. `unknown` and `sensitive` have the shape of the value, with `true` at each such part. */
export interface ResourcesJson extends RootJson {
  deployment: string | null;
  resources: {
    address: string;
    mode: ResourceInstance["mode"];
    type: string;
    name: string;
    provider: string;
    values: Record<string, unknown>;
    unknown: unknown;
    sensitive: unknown;
    range: RangeJson;
  }[];
  outputs: Record<string, { value: unknown; unknown: unknown; sensitive: unknown }>;
  unexpanded: { address: string; range: RangeJson }[];
}

/** A line of `resources --since`. */
export interface ResourcesSinceJson extends RootJson {
  deployment: string | null;
  changes: {
    address: string;
    action: ResourceChange["action"];
    previous_address?: string;
    arguments: readonly string[];
    prevent_destroy?: true;
    range: RangeJson;
  }[];
  suggested_moves: readonly { from: string; to: string }[];
  unexpanded: { address: string; status: string; reason: string; range: RangeJson }[];
}

/** A line of `export` for one of several plans, or with `--json`. `Document` is `{ plan }` or `{ configuration }`. */
export type ExportJson<Document> = RootJson & Document & { deployment: string | null };

/** The document of `why`. */
export interface WhyJson extends ReportJson {
  provider?: string;
  version?: string;
  allowed: boolean;
  held_back: boolean;
  valid: boolean;
  complete: boolean;
  roots: {
    root: string;
    allowed: boolean;
    held_back: boolean;
    newer_pin: string | null;
    complete: boolean;
    requirements: ExplanationJson[];
    floor?: FloorJson;
  }[];
  blockers: { constraints: string; range: RangeJson; call: RangeJson | null; roots: string[] }[];
  suggestions?: SuggestionJson[];
}

/** One requirement of a root, and the lines that make it. */
export interface ExplanationJson {
  provider?: string;
  allowed: boolean;
  already_newer: boolean;
  constraints: string;
  satisfiable: boolean;
  remaining: string;
  floor: { version: string; inclusive: boolean } | null;
  ceiling: { version: string; inclusive: boolean } | null;
  lines: {
    constraints: string;
    kind: ConstraintLine["kind"];
    range: RangeJson;
    modules: readonly string[];
    chain: RangeJson[];
    editable_calls: RangeJson[];
    sets_floor: boolean;
    sets_ceiling: boolean;
    clashes: boolean;
    blocks: boolean;
  }[];
}

/** The oldest release of one engine that has all that the code uses. */
export interface EngineFloorJson {
  engine: EngineName;
  release: string;
  needs: { feature: string; title: string; since: string; module: string; range: RangeJson }[];
}

/** What `why --core` adds for a root. */
export interface FloorJson extends EngineFloorJson {
  complete: boolean;
  other_engine: EngineFloorJson & { loads: boolean | null; obstacles: DiagnosticJson[] };
}

/** What a root needs to move to a version. */
export interface RootEditsJson {
  root: string;
  complete: boolean;
  edits: { range: RangeJson; old: string | null; new: string }[];
  /** The remote modules that are in the way. */
  modules: {
    address: string;
    source: string;
    range: RangeJson;
    current?: string;
    outcome: "edit" | "upgrade" | "no-release" | "not-registry";
    version?: string;
    rejected: readonly { version: string; reason: string }[];
    needed: {
      version: string;
      changes: { kind: string; name: string; likely_name: string | null; range: RangeJson }[];
    } | null;
    note?: string;
  }[];
}

/** What `why --suggest` adds for a root. */
export interface SuggestionJson extends RootEditsJson {
  provider: string;
  version: string;
  already_newer: boolean;
  unblocks: boolean;
  selects: string | null;
}

/** The document of `upgrade`. */
export interface UpgradeJson extends ReportJson {
  provider: string;
  version: string;
  written: boolean;
  complete: boolean;
  roots: (RootEditsJson & {
    provider: string | null;
    status: "upgraded" | "unchanged" | "already-newer" | "not-needed" | "blocked";
    locked_before: string | null;
    locked_after: string | null;
    obstacles: { reason: string; message: string; range: RangeJson | null; file: string | null }[];
  })[];
  changes: { file: string; diff: string }[];
}

/** How far a provider or a module could move. */
export interface VersionsJson {
  allowed: string | null;
  latest: string | null;
  held_by: { module: string; constraints: string; range: RangeJson; remote: boolean }[];
}

/** A line of `outdated`. */
export interface OutdatedJson extends RootJson {
  providers: (VersionsJson & { provider: string; locked: string | null })[];
  modules: (VersionsJson & { address: string; source: string; installed: string | null; not_judged: string | null })[];
}

/** A line of `get`. */
export interface GetJson extends RootJson {
  modules: { address: string; source: string; host?: string; version?: string; status: string; directory: string }[];
  providers?: { provider: string; version: string; path: string; status: "present" | "linked" | "unpacked" }[];
}

/** A line of `lock`. */
export interface LockJson extends RootJson {
  status: "written" | "unchanged" | "failed";
  providers: Record<
    string,
    { version: string; previous_version?: string; constraints?: string; hashes: readonly string[]; signed_by?: string }
  >;
  removed: string[];
}

/** A provider package on this machine. */
export interface PackageJson {
  provider: string;
  version?: string;
  platform: string;
  origin: "dev-override" | "installed" | "plugin-cache" | "mirror";
  layout: string;
  protocol?: number;
  path: string;
  ignored?: string;
}

/** A line of `plugins`. */
export interface PluginsJson extends RootJson {
  packages: PackageJson[];
  providers: Record<
    string,
    { constraints: string; locked_version?: string; status: string; reason: string; package?: PackageJson }
  >;
}
