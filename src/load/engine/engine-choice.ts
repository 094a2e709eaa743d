import { resolve } from "node:path";
import { configurationFiles, isConfigurationFile, isEngineOwnFile, withoutExtension } from "../../config/file-names.js";
import type { Module } from "../../config/module.js";
import type { FeatureUse } from "../../config/releases/feature-use.js";
import { lackingInModule } from "../../config/releases/lacking-features.js";
import { type Diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import { type Range, textOf } from "../../diagnostics/source.js";
import { DEFAULT_ENGINE, ENGINE_NAMES, ENGINES, type EngineName } from "../../engines/engines.js";
import { ALWAYS, FEATURES, type FeatureName, functionsLackedBy } from "../../engines/features.js";
import type { Attribute } from "../../hcl/syntax.js";
import { childPath, displayPath, isWithin, upwards } from "../../util/paths.js";
import { FileProblem, type Files } from "../files/files.js";
import { LOCK_FILE_NAME, UNIT_FILES } from "../files/folder-kinds.js";
import type { LoadOptions } from "../loader.js";
import { moduleSource, readModule } from "../modules/folder-reader.js";
import type { Project } from "../project/project.js";
import { repositoryOf } from "../repository/repository.js";
import type { Evidence, LoadedRoot, Root } from "../root.js";
import { nearestEngine, nearestRelease } from "./version-files.js";

type EngineChoice = Pick<Root, "engine" | "engineEvidence">;
type ReleaseChoice = Pick<Root, "engineVersion" | "engineVersionEvidence">;

function because(engine: EngineName, kind: Evidence["kind"], file?: string): EngineChoice {
  return { engine, engineEvidence: { kind, file } };
}

function byVersionFile(files: Files, folder: string): EngineChoice | undefined {
  const named = nearestEngine(files, folder);
  return named && because(named.engine, "version-file", named.file);
}

function byLockFile(files: Files, folder: string, names: readonly string[]): EngineChoice | undefined {
  if (!names.includes(LOCK_FILE_NAME)) return undefined;
  const file = childPath(folder, LOCK_FILE_NAME);
  const source = files.source(file);
  if (source instanceof FileProblem) return undefined;
  // OpenTofu's users may spell out Terraform's registry for one provider. The reverse is not done.
  const engine = ENGINE_NAMES.findLast((name) => source.text.includes(`provider "${ENGINES[name].defaultHost}/`));
  return engine && because(engine, "lock-file", file);
}

/** A file that only one engine reads. One with a twin for the other engine shows only that both are supported. */
function byExtension(folder: string, names: readonly string[]): EngineChoice | undefined {
  const common = new Set(configurationFiles(names, ENGINES[DEFAULT_ENGINE]).map(withoutExtension));
  for (const engine of ENGINE_NAMES) {
    const name = configurationFiles(names, ENGINES[engine]).find((file) => !common.has(withoutExtension(file)));
    if (name) return because(engine, "tofu-file", childPath(folder, name));
  }
  return undefined;
}

/** The prefilter for what `openTofuUse` looks for. */
const MAY_NEED_OPENTOFU = new RegExp(
  String.raw`registry\.opentofu\.org|source"?\s*[=:]\s*"oci:|\btofu\.|(?:${functionsLackedBy("terraform").join("|")})\s*\(|\b(?:encryption|language)"?\s*:?\s*\{|(?:lifecycle|provider\s*"[^"\n]*")\s*\{[^{}]*\b(?:enabled|for_each)\b`,
);
const LOCAL_SOURCE = /source"?\s*[=:]\s*"(\.\.?\/[^"$\n]*)"/g;
/** OpenTofu allows these, but they are also among the most common mistakes in code for Terraform. */
const LIKELY_MISTAKES: readonly FeatureName[] = ["computed-backend", "computed-prevent-destroy", "foreign-settings"];

/** A place in a module that only OpenTofu takes, or that names its registry. */
function openTofuUse(module: Module): Range | undefined {
  const isOnRegistry = ({ expression }: Attribute): boolean => /"registry\.opentofu\.org\//.test(textOf(expression));
  const sources = [...module.requiredProviders.values()].map(({ attribute }) => attribute);
  for (const { source } of module.calls.values()) if (source) sources.push(source);
  // `for_each` in a provider with no alias is a mistake for both engines. A module with a file for each supports both.
  const isMistake = (feature: FeatureName): boolean =>
    LIKELY_MISTAKES.includes(feature) || (feature === "provider-instances" && hasErrors(module.diagnostics));
  const isOwn = ({ feature, range }: FeatureUse): boolean =>
    !FEATURES[feature].since.terraform &&
    !isMistake(feature) &&
    !isEngineOwnFile(range.source.filename, ENGINES.opentofu);
  const fromOci = sources.find(({ expression }) => textOf(expression).startsWith('"oci://'));
  const use = lackingInModule(module, ALWAYS).find((one) => !one.mistake && isOwn(one));
  return (sources.find(isOnRegistry) ?? fromOci)?.expression ?? use?.range;
}

/** What a folder's code shows, and the folders that it may call. It is parsed only if its text passes the prefilter. */
function signsIn(files: Files, folder: string): { use: Range | undefined; called: string[] } {
  const texts = files.listOrEmpty(folder).flatMap(({ name, kind }) => {
    if (kind === "directory" || !isConfigurationFile(name)) return [];
    const path = childPath(folder, name);
    const real = kind === "link" ? files.realPath(path) : path;
    const source = real instanceof FileProblem ? real : moduleSource(files, path, real);
    return source instanceof FileProblem || isEngineOwnFile(name, ENGINES.opentofu) ? [] : source.text;
  });
  const module = texts.some((text) => MAY_NEED_OPENTOFU.test(text)) ? readModule(files, folder, "opentofu") : undefined;
  const paths = new Set(texts.flatMap((text) => Array.from(text.matchAll(LOCAL_SOURCE), ([, path = ""]) => path)));
  return {
    use: module && !(module instanceof FileProblem) ? openTofuUse(module) : undefined,
    called: Array.from(paths, (path) => files.realPath(resolve(folder, path))).filter(
      (real) => typeof real === "string",
    ),
  };
}

/** The folder's own code, or that of the local modules that it calls. */
function byCode(files: Files, start: string): EngineChoice | undefined {
  const folders = new Set([start]);
  for (const folder of folders) {
    const { use, called } = files.remember(`engine-signs:${folder}`, () => signsIn(files, folder));
    if (use) return because("opentofu", "code", use.source.filename);
    for (const path of called) folders.add(path);
  }
  return undefined;
}

/** Where version files name both engines, a `required_version` may admit only OpenTofu's release. */
function byRequiredVersion(files: Files, folder: string): EngineChoice | undefined {
  const [terraform, opentofu] = ENGINE_NAMES.map((engine) => nearestRelease(files, folder, engine));
  if (!terraform?.release || !opentofu?.release) return undefined;
  const module = readModule(files, folder, DEFAULT_ENGINE);
  const admits = (release: string): boolean =>
    module instanceof FileProblem || module.requiredVersions.every(({ constraints }) => constraints.allows(release));
  return !admits(terraform.release) && admits(opentofu.release)
    ? because("opentofu", "version-file", opentofu.file)
    : undefined;
}

function isUnit(names: readonly string[]): boolean {
  return names.some((name) => UNIT_FILES.includes(name));
}

/** A lock file for each engine that the units at some depth below a folder use. */
function unitLocksBelow(files: Files, folder: string, depth: number): EngineChoice[] {
  return files.remember(`unit-locks:${depth}:${folder}`, () => {
    const names = files.namesIn(folder);
    if (depth === 0) return isUnit(names) ? [byLockFile(files, folder, names) ?? []].flat() : [];
    const inner = files.listOrEmpty(folder).filter(({ name, kind }) => kind === "directory" && !name.startsWith("."));
    const found = inner.flatMap(({ name }) => unitLocksBelow(files, childPath(folder, name), depth - 1));
    return ENGINE_NAMES.flatMap((name) => found.find(({ engine }) => engine === name) ?? []);
  });
}

/** For a unit with no lock file, those of the nearest units that have one, if they agree: `../b`, or else `../../prod/b`. */
function bySiblings(files: Files, unit: string): EngineChoice | undefined {
  const { isGit, top } = repositoryOf(files, unit);
  const above = [...upwards(unit)].slice(1, isGit ? 4 : 2).filter((folder) => !isGit || isWithin(folder, top));
  for (const [index, folder] of above.entries()) {
    const [first, other] = unitLocksBelow(files, folder, index + 1);
    // What only confirms the default must not hide a sign in the unit's source.
    if (first) return other || first.engine === DEFAULT_ENGINE ? undefined : first;
  }
  return undefined;
}

/** The engine of a folder, given by its real path, from the first evidence that there is. */
export function chooseEngine(files: Files, folder: string, project: Project, options: LoadOptions): EngineChoice {
  if (options.engine) return because(options.engine, "option");
  if (project.engine) return because(project.engine, "project-file", project.file);
  const names = files.namesIn(folder);
  return (
    byVersionFile(files, folder) ??
    byLockFile(files, folder, names) ??
    byExtension(folder, names) ??
    byCode(files, folder) ??
    byRequiredVersion(files, folder) ??
    (isUnit(names) ? bySiblings(files, folder) : undefined) ??
    because(DEFAULT_ENGINE, "default")
  );
}

/** The release of that engine. One that is written for the other engine says nothing. */
export function chooseRelease(
  files: Files,
  folder: string,
  project: Project,
  options: LoadOptions,
  engine: EngineName,
): ReleaseChoice {
  if (options.engineVersion) return { engineVersion: options.engineVersion, engineVersionEvidence: { kind: "option" } };
  if (project.engineVersion && (project.engine ?? engine) === engine) {
    const engineVersionEvidence: Evidence = { kind: "project-file", file: project.file };
    return { engineVersion: project.engineVersion, engineVersionEvidence };
  }
  const pin = nearestRelease(files, folder, engine);
  if (!pin?.release) return { engineVersion: undefined, engineVersionEvidence: undefined };
  return { engineVersion: pin.release, engineVersionEvidence: { kind: "version-file", file: pin.file } };
}

const CODES_THAT_NAME_THE_RELEASE = ["unsupported-engine-version", "unsupported-feature"];

/** A sentence to append to a detail, with a leading space, or nothing if no file names the root's release. */
export function releaseOrigin({ engineVersionEvidence }: Root): string {
  const file = engineVersionEvidence?.file;
  return file ? ` The release is named in ${displayPath(file)}.` : "";
}

/** Says where a root's release comes from, in the errors that it causes. A tree does not know that. */
export function withReleaseOrigin(diagnostics: readonly Diagnostic[], root: Root): readonly Diagnostic[] {
  const origin = releaseOrigin(root);
  if (origin === "") return diagnostics;
  return diagnostics.map((item) =>
    CODES_THAT_NAME_THE_RELEASE.includes(item.code) ? { ...item, detail: item.detail + origin } : item,
  );
}

/** A version file that names too old a release takes nothing from an answer about the code. Only `check` fails for it. */
export function forgivingVersionFile(root: LoadedRoot): LoadedRoot {
  if (root.engineVersionEvidence?.kind !== "version-file") return root;
  const diagnostics = root.diagnostics.map(
    (item): Diagnostic => (CODES_THAT_NAME_THE_RELEASE.includes(item.code) ? { ...item, severity: "warning" } : item),
  );
  return { ...root, diagnostics, valid: !hasErrors(diagnostics) };
}
