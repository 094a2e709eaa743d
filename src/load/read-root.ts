import type { EngineName } from "../addresses/host.js";
import { buildConfig, type ModuleWalker } from "../config/build-config.js";
import { Config } from "../config/config.js";
import { configurationFiles } from "../config/file-names.js";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { ENGINES, otherEngine } from "../engines/engines.js";
import { childPath, displayPath } from "../util/paths.js";
import { confinedFiles } from "./confined-files.js";
import { FileProblem } from "./files.js";
import type { LoadedRoot, Loader } from "./loader.js";
import { checkMockData } from "./mock-data.js";
import { selectedWorkspace } from "./root-folder.js";
import { automaticVariableFiles, environmentVariables, gatherVariables } from "./variable-inputs.js";

/** Gathers all that a root folder has besides its module (tests, variable values, files), and builds its tree. */
export function readRoot(loader: Loader, path: string, walkerFor: (root: string) => ModuleWalker): LoadedRoot {
  const { files, env, options } = loader;
  const engine = loader.engineOf(path);
  const module = loader.readModule(path, engine);
  if (module instanceof FileProblem) {
    const diagnostics = [notAFolder(module)];
    return { directory: path, engine, config: Config.empty(engine), diagnostics, valid: false, complete: false };
  }
  const { directory } = module;
  const diagnostics: Diagnostic[] = [];
  const tests = options.tests === false ? [] : loader.readTests(directory, engine, diagnostics);
  const testsComplete = diagnostics.length === 0;
  for (const test of tests) checkMockData(files, directory, test, engine, diagnostics);
  const hasOnlyTests = tests.length > 0 && ENGINES[engine].testsAloneAreConfiguration;
  if (module.files.length === 0 && module.complete && !hasOnlyTests)
    diagnostics.push(noConfiguration(directory, loader.folders.namesIn(directory), engine));

  const environment = loader.memo.get("environment", () => environmentVariables(env));
  const given = (options.variables ?? []).filter(
    (option) => !options.sharedVariables || "file" in option || module.variables.has(option.name),
  );
  // The engines try to read even a folder that is named like a tfvars file.
  const entryNames = files.listOrEmpty(directory).map(({ name }) => name);
  const automatic = automaticVariableFiles(entryNames).map((name) => ({ file: childPath(directory, name) }));
  const loaded = buildConfig(module, walkerFor(directory), {
    engineVersion: options.engineVersion,
    externalEncryption: Boolean(env.TF_ENCRYPTION),
    tests,
    variables: gatherVariables(files, environment, [...automatic, ...given], diagnostics),
    files: confinedFiles(files, directory),
    workspace: () => selectedWorkspace(files, directory, env),
    diagnostics,
  });
  return { directory, engine, ...loaded, complete: loaded.complete && testsComplete };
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
