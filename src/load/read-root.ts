import { buildConfig } from "../config/build-config.js";
import { Config } from "../config/config.js";
import { configurationFiles } from "../config/file-names.js";
import type { Module } from "../config/module.js";
import type { RootInputs } from "../config/scope/variables.js";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { ENGINES, type EngineName, otherEngine } from "../engines/engines.js";
import { hasFeature } from "../engines/releases.js";
import { displayPath } from "../util/paths.js";
import { ONE_WAY } from "./deployments/guess.js";
import {
  type Deployment,
  namesItsFiles,
  possibleWorkspaces,
  selectedDeployments,
  workspaceOf,
} from "./deployments/index.js";
import { rootVariables } from "./deployments/variable-inputs.js";
import { withReleaseOrigin } from "./engine/engine-choice.js";
import { FileProblem } from "./files/files.js";
import { checkMockData, readModule, readTests } from "./modules/folder-reader.js";
import { type RemoteModules, remoteFinder } from "./modules/remote-modules.js";
import { defaultWalker } from "./modules/walker.js";
import { fileAccessOf } from "./repository/file-access.js";
import { roleOf } from "./role.js";
import type { LoadedRoot, Root } from "./root.js";
import type { WorkingFolder } from "./working-folder.js";

/** Builds the tree of a root, and does not keep it. `remoteModules` stands in for the loader's option. */
export function loadRoot(given: Root, remoteModules?: RemoteModules): LoadedRoot {
  return load(given, undefined, remoteModules);
}

/** A root's tree with the variable files and the workspace of one of its deployments. */
export function loadDeployment(root: Root, deployment: Deployment): LoadedRoot {
  return load(root, deployment);
}

/** A root as each of its selected deployments plans it. One that adds nothing to a loaded root shares its tree. */
export function* plansOf(root: Root | LoadedRoot): Generator<LoadedRoot & { readonly deployment: Deployment }> {
  if ("deployment" in root && root.deployment) {
    yield { ...root, deployment: root.deployment };
    return;
  }
  // `--var-file` stands in for the files that would be guessed, unless deployments are asked for.
  const isGuessed = root.declared.every(({ name, variableFiles }) => name === undefined && variableFiles.length === 0);
  const isReplaced = isGuessed && namesItsFiles(root) && !root.loader.options.deployments?.length;
  for (const deployment of isReplaced ? ONE_WAY : selectedDeployments(root)) {
    const addsNothing = deployment.name === undefined && deployment.inputs.length === root.variableFiles.length;
    if (!("config" in root)) yield { ...load(root, deployment), deployment };
    else if (addsNothing) yield { ...root, deployment };
    else yield { ...(root.config.needsInputs ? load(root, deployment) : withDeployment(root, deployment)), deployment };
  }
}

/** What the inputs of one deployment, or else the given ones, mean for a tree. */
function inputsOf(
  root: Root,
  folder: WorkingFolder,
  module: Module,
  diagnostics: Diagnostic[],
  deployment?: Deployment,
): RootInputs {
  const variables = rootVariables(root, folder, module, diagnostics, deployment);
  return {
    engineVersion: root.engineVersion,
    variables: variables.values,
    unknownInputs: variables.hasUnknownInputs,
    files: fileAccessOf(root, folder),
    workspace: () => workspaceOf(root, deployment) ?? "default",
    lacksDefaultWorkspace:
      possibleWorkspaces(root, deployment)?.every((name) => name !== "default") ?? Boolean(module.cloud),
  };
}

/** Most trees are the same for all deployments, and need not be built and checked again. */
function withDeployment(root: LoadedRoot, deployment: Deployment): LoadedRoot {
  const { config, workingFolder } = root;
  const diagnostics = [...root.diagnostics];
  const inputs = inputsOf(root, workingFolder, config.module, diagnostics, deployment);
  const loaded = buildConfig(config.module, () => ({ status: "unresolved" }), {
    ...inputs,
    diagnostics,
    sameTree: config,
  });
  return { ...root, ...loaded, complete: root.complete && loaded.complete };
}

function load(given: Root, deployment: Deployment | undefined, remoteModules?: RemoteModules): LoadedRoot {
  // The root may be an earlier result, with the diagnostics of its old tree.
  const root = given.loader.root(given.directory);
  const { files, engine, loader } = root;
  const find = remoteFinder(root.loader, remoteModules);
  const workingFolder = root.assemble(find);
  const { directory, overlay } = workingFolder;
  const diagnostics = [...root.diagnostics, ...(workingFolder.diagnostics ?? [])];
  const module = readModule(files, directory, engine, overlay);
  if (module instanceof FileProblem) {
    diagnostics.push(notAFolder(module));
    const config = Config.empty(engine);
    return {
      ...root,
      role: { kind: "undecided" },
      workingFolder,
      deployment,
      config,
      diagnostics,
      valid: false,
      complete: false,
    };
  }

  const unreadableTests: Diagnostic[] = [];
  const wantsTests = loader.options.tests !== false && hasFeature(ENGINES[engine], "test-files", root.engineVersion);
  const tests = wantsTests ? readTests(root, workingFolder, unreadableTests) : [];
  diagnostics.push(...unreadableTests);
  for (const test of tests) checkMockData(files, directory, test, engine, diagnostics, root.engineVersion);
  const isAssembled = workingFolder.complete ?? true;
  const hasOnlyTests = tests.length > 0 && ENGINES[engine].testsAloneAreConfiguration;
  if (module.files.length === 0 && module.complete && isAssembled && !hasOnlyTests) {
    diagnostics.push(noConfiguration(directory, files.namesIn(directory), engine));
  }

  const loaded = buildConfig(module, defaultWalker(root, workingFolder, find), {
    ...inputsOf(root, workingFolder, module, diagnostics, deployment),
    externalEncryption: Boolean(loader.env.TF_ENCRYPTION),
    tests,
    diagnostics,
  });
  const complete = loaded.complete && root.complete && isAssembled && unreadableTests.length === 0;
  return {
    ...root,
    role: roleOf(root, module),
    workingFolder,
    deployment,
    ...loaded,
    diagnostics: withReleaseOrigin(loaded.diagnostics, root),
    complete,
  };
}

export function notAFolder(problem: FileProblem): Diagnostic {
  return diagnostic("not-a-folder", undefined, `${problem.message} Name the folder that holds the configuration.`);
}

function noConfiguration(directory: string, names: readonly string[], engine: EngineName): Diagnostic {
  const other = otherEngine(ENGINES[engine]);
  const advice =
    configurationFiles(names, other).length > 0
      ? `Only ${other.title} reads its files: pass --engine ${other.name}.`
      : "Name a folder that has some, or pass -r to find the roots below it.";
  return diagnostic("no-configuration", undefined, `${displayPath(directory)} has no .tf files. ${advice}`);
}
