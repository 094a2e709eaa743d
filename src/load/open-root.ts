import { childPath } from "../util/paths.js";
import { chooseEngine, chooseRelease } from "./engine-choice.js";
import type { Loader } from "./loader.js";
import { dataDirectory } from "./manifest.js";
import { projectOf } from "./project/find.js";
import { rootSettings } from "./project/root-settings.js";
import type { Root } from "./root.js";
import { LOCK_FILE_NAME } from "./root-folder.js";
import { unitRoot } from "./terragrunt/root.js";
import { mayBeUnit } from "./terragrunt/unit-folder.js";

/** Gathers the facts about a folder, given by its real path, that need none of its module's files. */
export function openRoot(loader: Loader, directory: string): Root {
  const { files, options, env } = loader;
  const project = projectOf(files, directory);
  const diagnostics = [...project.diagnostics];
  const { engine, engineEvidence } = chooseEngine(files, directory, project, options);
  const folder: Root = {
    directory,
    kind: "folder",
    engine,
    engineEvidence,
    ...chooseRelease(files, directory, project, options, engine),
    lockFilePath: childPath(directory, LOCK_FILE_NAME),
    dataDirectory: dataDirectory(directory, env),
    ...rootSettings(project, directory, diagnostics),
    project,
    diagnostics,
    complete: true,
    loader,
    files,
    assemble: () => ({ directory }),
  };
  return mayBeUnit(files, directory) ? unitRoot(folder) : folder;
}
