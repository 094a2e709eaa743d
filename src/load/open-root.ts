import { diagnostic } from "../diagnostics/diagnostic.js";
import { rangeOfFile } from "../diagnostics/source.js";
import { childPath } from "../util/paths.js";
import { findDeployments } from "./deployments/index.js";
import { chooseEngine, chooseRelease } from "./engine-choice.js";
import { isComponentFile, isStack, LOCK_FILE_NAME } from "./folder-kinds.js";
import type { Loader } from "./loader.js";
import { dataDirectory } from "./manifest.js";
import { projectOf } from "./project/find.js";
import { rootSettings } from "./project/root-settings.js";
import { repositoryOf } from "./repository/repository.js";
import type { Root } from "./root.js";
import { unitRoot } from "./terragrunt/index.js";
import { mayBeUnit } from "./terragrunt/unit-folder.js";
import { versionFileWarnings } from "./version-files.js";
import type { WorkingFolder } from "./working-folder.js";
import { wrappedRoot } from "./wrappers.js";

/** Gathers the facts about a folder, given by its real path, that need none of its module's files. */
export function openRoot(loader: Loader, directory: string): Root {
  const { files, options, env } = loader;
  files.hasRootInGit ||= repositoryOf(files, directory).isGit;
  const project = projectOf(files, directory);
  const diagnostics = [...project.diagnostics];
  if (!options.engine && !project.engine) diagnostics.push(...versionFileWarnings(files, directory));
  const names = files.namesIn(directory);
  const stackFile = names.find(isComponentFile);
  const { engine, engineEvidence } = chooseEngine(files, directory, project, options);
  const folder: Root = {
    directory,
    kind: isStack(names) ? "stack" : "folder",
    engine,
    engineEvidence,
    ...chooseRelease(files, directory, project, options, engine),
    lockFilePath: childPath(directory, LOCK_FILE_NAME),
    dataDirectory: dataDirectory(directory, env),
    ...rootSettings(project, directory, diagnostics),
    deployments: () => {
      const key = `deployments:${loader.searched.size}:${directory}`;
      return files.remember(key, () => findDeployments(loader.root(directory)));
    },
    project,
    diagnostics,
    complete: !diagnostics.some(({ code }) => code === "withheld-file"),
    loader,
    files,
    assemble: () => (stackFile ? withUnreadStack(directory, stackFile) : { directory }),
  };
  return wrappedRoot(mayBeUnit(files, directory) ? unitRoot(folder) : folder);
}

function withUnreadStack(directory: string, name: string): WorkingFolder {
  const range = rangeOfFile(childPath(directory, name));
  const detail =
    "Of a Terraform Stack, tftree reads only the sources of its components and its required_providers, and only in a folder with no .tf files. Its inputs, provider blocks and deployments are missing from this answer.";
  return { directory, diagnostics: [diagnostic("stack-partly-read", range, detail)], complete: false };
}
