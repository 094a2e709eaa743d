import { basename, isAbsolute, join, resolve, sep } from "node:path";
import { type ModuleSource, maskSource, parseModuleSource } from "../../addresses/module-source.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { EngineName } from "../../engines/engines.js";
import { withGoEscapes } from "../../hcl/values/plain.js";
import { sortedBy } from "../../util/collections.js";
import type { Environment } from "../../util/program.js";
import { Problem, quote } from "../../util/wording.js";
import type { Constraints } from "../../versions/constraints.js";
import { parseVersion } from "../../versions/version.js";
import { FileProblem, Files } from "../files/files.js";
import type { Root } from "../root.js";

/** One installed call in `modules.json`. `Dir` is relative to the root module. */
export interface ManifestRecord {
  readonly Key: string;
  readonly Source: string;
  readonly Version?: string | undefined;
  readonly Dir: string;
}

/** The records of `modules.json`, by key. */
export type Manifest = ReadonlyMap<string, ManifestRecord>;

/** Where the engine keeps what it installs for a root. */
export function dataDirectory(root: string, env: Environment): string {
  return resolve(root, env.TF_DATA_DIR || ".terraform");
}

/** Whether a path lies among the modules in `TF_DATA_DIR`. A relative one starts at each root, so its end must do. */
export function isInDataDirectory(path: string, { TF_DATA_DIR }: Environment): boolean {
  const modules = TF_DATA_DIR && join(isAbsolute(TF_DATA_DIR) ? "" : sep, TF_DATA_DIR, "modules", sep);
  return Boolean(modules && path.includes(modules)) && basename(path) !== "modules.json";
}

/** `data` is a root's `dataDirectory`. */
export function manifestPath(data: string): string {
  return join(data, "modules", "modules.json");
}

/** The absolute path of a record's module. */
export function installedFolder(root: string, record: ManifestRecord): string {
  return resolve(root, record.Dir);
}

function parseRecords(text: string): Manifest | Problem {
  let records: unknown;
  try {
    records = JSON.parse(text)?.Modules ?? [];
  } catch {
    return new Problem("It is not valid JSON.");
  }
  if (!Array.isArray(records)) return new Problem("Its modules are not a list.");
  const manifest = new Map<string, ManifestRecord>();
  for (const record of records) {
    const { Key = "", Source = "", Version = "", Dir = "" } = record ?? {};
    if ([Key, Source, Version, Dir].some((field) => typeof field !== "string"))
      return new Problem("A record has a field that is not a string.");
    if (manifest.has(Key)) return new Problem("It lists a key twice.");
    if (Version && parseVersion(Version, "module") instanceof Problem)
      return new Problem("A record has a malformed version.");
    manifest.set(Key, { Key, Source, Version: Version || undefined, Dir });
  }
  return manifest;
}

/** A missing or empty file lists nothing. */
export function readManifest(files: Files, path: string): { manifest: Manifest; diagnostics: Diagnostic[] } {
  const source = files.source(path, true);
  if (source instanceof FileProblem)
    return { manifest: new Map(), diagnostics: source.isMissing ? [] : [source.toDiagnostic()] };
  const manifest = parseRecords(source.text || "{}");
  if (!(manifest instanceof Problem)) return { manifest, diagnostics: [] };
  const detail = `${manifest.message} The command tftree get writes it anew.`;
  return { manifest: new Map(), diagnostics: [diagnostic("invalid-manifest", { source, start: 0, end: 0 }, detail)] };
}

/** A root's manifest as it is now, whatever its loader remembers. A damaged one lists nothing. */
export function currentManifest(root: Root): Manifest {
  return readManifest(new Files(root.files.fileSystem), manifestPath(root.dataDirectory)).manifest;
}

/** The text of `modules.json`, byte for byte as the engines write it. */
export function formatManifest(manifest: Manifest): string {
  const records = sortedBy(manifest.values(), ({ Key }) => Key);
  return withGoEscapes(JSON.stringify({ Modules: records }, ["Modules", "Key", "Source", "Version", "Dir"]));
}

/** Why a record no longer fits its call, if it does not. */
export function staleness(
  record: ManifestRecord,
  source: ModuleSource,
  constraints: Constraints | undefined,
  engine: EngineName,
): string | undefined {
  const installed = parseModuleSource(record.Source, engine);
  if (installed instanceof Problem || installed.normalized !== source.normalized) {
    return `It was installed from ${quote(maskSource(record.Source))}, which is no longer its source.`;
  }
  if (!constraints || (record.Version && constraints.keeps(record.Version))) return undefined;
  return `The installed version is ${record.Version ?? "not recorded"}, and the call asks for ${quote(constraints.text)}.`;
}
