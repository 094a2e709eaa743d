import { diagnostic } from "../diagnostics/diagnostic.js";
import { rangeOfFile } from "../diagnostics/source.js";
import { childPath } from "../util/paths.js";
import { findDeployments } from "./deployments/index.js";
import { chooseEngine, chooseRelease } from "./engine/engine-choice.js";
import { versionFileWarnings } from "./engine/version-files.js";
import type { Files } from "./files/files.js";
import { isComponentFile, isStack, isTerragruntFile, LOCK_FILE_NAME, STACK_FILE } from "./files/folder-kinds.js";
import type { Loader } from "./loader.js";
import { dataDirectory } from "./modules/manifest.js";
import { projectOf } from "./project/read.js";
import { rootSettings } from "./project/root-settings.js";
import { lookUpwards, repositoryOf } from "./repository/repository.js";
import type { Root } from "./root.js";
import { unitRoot } from "./terragrunt/index.js";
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

/** Whether a folder has one of Terragrunt's files, or lies where a stack may generate one. Only then is terragrunt/ loaded. */
function mayBeUnit(files: Files, directory: string): boolean {
  const stackFileIn = (folder: string, names: readonly string[]): string | undefined =>
    names.includes(STACK_FILE) ? childPath(folder, STACK_FILE) : undefined;
  return (
    files.namesIn(directory).some(isTerragruntFile) ||
    lookUpwards(files, "terragrunt-stack", directory, stackFileIn) !== undefined
  );
}
