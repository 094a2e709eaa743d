import { configurationFiles, withoutExtension } from "../config/file-names.js";
import { DEFAULT_ENGINE, ENGINE_NAMES, ENGINES, type EngineName } from "../engines/engines.js";
import { childPath } from "../util/paths.js";
import { FileProblem, type Files } from "./files.js";
import type { LoadOptions } from "./loader.js";
import type { Project } from "./project/project.js";
import type { Evidence, Root } from "./root.js";
import { LOCK_FILE_NAME } from "./root-folder.js";
import { nearestPins } from "./version-files.js";

type Engine = Pick<Root, "engine" | "engineEvidence">;
type Release = Pick<Root, "engineVersion" | "engineVersionEvidence">;

function because(engine: EngineName, kind: Evidence["kind"], file?: string): Engine {
  return { engine, engineEvidence: { kind, file } };
}

/** Files that name both engines say that both are installed, not which one is used. */
function byVersionFile(files: Files, folder: string): Engine | undefined {
  const [first, ...others] = nearestPins(files, folder);
  if (!first || others.some(({ engine }) => engine !== first.engine)) return undefined;
  return because(first.engine, "version-file", first.file);
}

function byLockFile(files: Files, folder: string, names: readonly string[]): Engine | undefined {
  if (!names.includes(LOCK_FILE_NAME)) return undefined;
  const file = childPath(folder, LOCK_FILE_NAME);
  const source = files.source(file);
  if (source instanceof FileProblem) return undefined;
  // OpenTofu's users may spell out Terraform's registry for one provider. The reverse is not done.
  const engine = ENGINE_NAMES.findLast((name) => source.text.includes(`provider "${ENGINES[name].defaultHost}/`));
  return engine && because(engine, "lock-file", file);
}

/** A file that only one engine reads. One with a twin for the other engine shows only that both are supported. */
function byExtension(folder: string, names: readonly string[]): Engine | undefined {
  const common = new Set(configurationFiles(names, ENGINES[DEFAULT_ENGINE]).map(withoutExtension));
  for (const engine of ENGINE_NAMES) {
    const name = configurationFiles(names, ENGINES[engine]).find((file) => !common.has(withoutExtension(file)));
    if (name) return because(engine, "tofu-file", childPath(folder, name));
  }
  return undefined;
}

/** The engine of a folder, given by its real path, from the first evidence that there is. */
export function chooseEngine(files: Files, folder: string, project: Project, options: LoadOptions): Engine {
  if (options.engine) return because(options.engine, "option");
  if (project.engine) return because(project.engine, "project-file", project.file);
  const names = files.namesIn(folder);
  return (
    byVersionFile(files, folder) ??
    byLockFile(files, folder, names) ??
    byExtension(folder, names) ??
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
): Release {
  if (options.engineVersion) return { engineVersion: options.engineVersion, engineVersionEvidence: { kind: "option" } };
  if (project.engineVersion && (project.engine ?? engine) === engine) {
    const engineVersionEvidence: Evidence = { kind: "project-file", file: project.file };
    return { engineVersion: project.engineVersion, engineVersionEvidence };
  }
  const [pin] = nearestPins(files, folder, engine);
  if (!pin?.release) return { engineVersion: undefined, engineVersionEvidence: undefined };
  return { engineVersion: pin.release, engineVersionEvidence: { kind: "version-file", file: pin.file } };
}
