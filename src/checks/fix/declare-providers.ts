import { basename, dirname, join } from "node:path";
import type { Module } from "../../config/module.js";
import { Source } from "../../diagnostics/source.js";
import { FileProblem, type Files } from "../../load/files.js";
import { addEntries, addSettings, addSource, addToSettings, type Edit, lineEnd } from "./edits.js";

/** A change to one file. */
export interface Fix {
  readonly path: string;
  /** Undefined for a new file. */
  readonly before: string | undefined;
  readonly after: string;
}

const VERSIONS_FILES = /^versions\.(tf|tofu)$/i;

/** The changes that give each local name its source. A file that cannot be changed safely is left alone. */
export function declareProviders(module: Module, sources: ReadonlyMap<string, string>, files: Files): Fix[] {
  const edits: Edit[] = [];
  const missing = new Map<string, string>();
  for (const [name, source] of sources) {
    const entry = module.requiredProviders.get(name);
    if (!entry) missing.set(name, source);
    else if (entry.source === undefined) edits.push(...addSource(entry.attribute, source));
  }
  const existing = new Set(module.files.map(({ source }) => source));
  // A linked file may serve other modules too, and one that is not UTF-8 would not be written back as it was.
  const isEditable = (source: Source): boolean =>
    existing.has(source)
      ? source.wellEncoded && files.realPath(source.filename) === source.filename
      : isFree(source.filename, files);
  if (missing.size > 0) edits.push(...placeEntries(module, missing, isEditable));

  return [...new Set(edits.map(({ source }) => source))].filter(isEditable).map((source) => {
    let after = "";
    let from = 0;
    for (const { start, end, text } of edits
      .filter((edit) => edit.source === source)
      .sort((a, b) => a.start - b.start)) {
      after +=
        source.text.slice(from, start) + text.replaceAll("\n", lineEnd(source.text || module.files[0]?.source.text));
      from = end;
    }
    const before = existing.has(source) ? source.text : undefined;
    return { path: source.filename, before, after: after + source.text.slice(from) };
  });
}

/** Whether a new file would neither replace nor be hidden by one that is there, such as versions.tofu. */
function isFree(path: string, files: Files): boolean {
  const entries = files.list(dirname(path));
  return !(entries instanceof FileProblem) && !entries.some(({ name }) => VERSIONS_FILES.test(name));
}

/** In the module's `required_providers`; else in a `terraform` block; else in versions.tf, which may be new. */
function placeEntries(
  module: Module,
  entries: ReadonlyMap<string, string>,
  isEditable: (source: Source) => boolean,
): Edit[] {
  const primaries = module.files.filter(({ isOverride }) => !isOverride);
  const required = primaries.flatMap(({ settings }) => settings).flatMap((block) => block.requiredProviders)[0];
  if (required) return addEntries(required.block, entries);

  const candidates = primaries.filter(({ source, body }) => body.syntax === "native" && isEditable(source));
  const blocks = candidates.flatMap(({ settings }) => settings);
  for (const { block } of [...blocks.filter(({ requiredVersion }) => requiredVersion), ...blocks]) {
    const edits = addToSettings(block, entries);
    if (edits) return edits;
  }
  const versions = candidates.find(({ source }) => VERSIONS_FILES.test(basename(source.filename)))?.source;
  const target = [versions ?? new Source(join(module.directory, "versions.tf"), ""), candidates[0]?.source].find(
    (source) => source && isEditable(source),
  );
  return target ? [addSettings(target, entries)] : [];
}
