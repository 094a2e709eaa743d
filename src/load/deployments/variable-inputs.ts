import { resolve } from "node:path";
import type { Module } from "../../config/module.js";
import type { VariableInput } from "../../config/scope/variables.js";
import { type Diagnostic, diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import { Source } from "../../diagnostics/source.js";
import { compareText } from "../../util/collections.js";
import { childPath, displayPath } from "../../util/paths.js";
import type { Environment } from "../../util/program.js";
import { FileProblem, type Files } from "../files/files.js";
import { repositoryOf, repositoryOfUnit } from "../repository/repository.js";
import type { Root, VariableFile } from "../root.js";
import type { UnknownVariables, WorkingFolder } from "../working-folder.js";
import type { Deployment } from "./index.js";
import { decodeTfvars, readTfvars } from "./variable-file.js";

/** One `--var NAME=VALUE` or one `--var-file FILE`. A relative file is found from the working directory. */
export type VariableOption = { readonly name: string; readonly value: string } | { readonly file: string };

const ENVIRONMENT_PREFIX = "TF_VAR_";

function environmentVariables(env: Environment): ReadonlyMap<string, VariableInput> {
  const inputs = new Map<string, VariableInput>();
  for (const key of Object.keys(env)) {
    const text = key.startsWith(ENVIRONMENT_PREFIX) ? env[key] : undefined;
    if (text !== undefined) inputs.set(key.slice(ENVIRONMENT_PREFIX.length), { text, origin: "environment" });
  }
  return inputs;
}

/** The tfvars files that the engine reads unasked, in its order. `names` is a folder's sorted listing. */
export function automaticVariableFiles(names: readonly string[]): string[] {
  return [
    ...["terraform.tfvars", "terraform.tfvars.json"].filter((name) => names.includes(name)),
    ...names.filter((name) => name.endsWith(".auto.tfvars") || name.endsWith(".auto.tfvars.json")),
  ];
}

/** The values that variables are given. */
export interface VariableValues {
  readonly values: ReadonlyMap<string, VariableInput>;
  /** True if an input could not be read, so that a variable with no value here may still not have its default. */
  readonly hasUnknownInputs: boolean;
}

/** Applies options and generated tfvars files in order, over `start`. A later value replaces an earlier one. */
export function applyVariables(
  files: Files,
  start: Iterable<readonly [string, VariableInput]>,
  options: readonly (VariableOption | Source | UnknownVariables)[],
  diagnostics: Diagnostic[],
): VariableValues {
  const values = new Map(start);
  let hasUnknownInputs = false;
  for (const option of options) {
    if ("unknown" in option) {
      values.clear();
      hasUnknownInputs = true;
      continue;
    }
    if ("name" in option) {
      values.set(option.name, { text: option.value, origin: "--var" });
      continue;
    }
    const file =
      option instanceof Source ? decodeTfvars(option.filename, option) : readTfvars(files, resolve(option.file));
    for (const problem of file.diagnostics) diagnostics.push(problem);
    // A file that is encrypted or withheld may replace any value that came before it.
    if (!file.names && !hasErrors(file.diagnostics)) values.clear();
    hasUnknownInputs ||= !file.names || hasErrors(file.diagnostics);
    for (const [name, attribute] of file.attributes) values.set(name, attribute);
  }
  return { values, hasUnknownInputs };
}

function automaticFiles(files: Files, { directory, overlay }: WorkingFolder): (VariableOption | Source)[] {
  const laid = overlay?.laidOver(directory);
  // The engines try to read even a folder that is named like a tfvars file.
  const own = files.listOrEmpty(directory).map(({ name }) => name);
  const names = laid ? [...new Set([...own, ...laid.keys()])].sort(compareText) : own;
  return automaticVariableFiles(names).flatMap((name): VariableOption | Source | [] => {
    const file = laid?.has(name) ? laid.get(name) : childPath(directory, name);
    return typeof file === "string" ? { file } : (file ?? []);
  });
}

/** One `roots` block serves many roots, and not each needs a file of its own. */
function projectFiles(
  { files, project }: Root,
  variableFiles: readonly VariableFile[],
  diagnostics: Diagnostic[],
): VariableOption[] {
  return variableFiles.filter(({ file, range }) => {
    // A pull request can change the project file, and must not get at the credentials of the machine that checks it.
    if (!repositoryOf(files, project.directory).contains(files.physicalPath(file))) {
      const detail = "This path leads out of the repository. Pass such a file with --var-file.";
      diagnostics.push(diagnostic("invalid-project-setting", range, detail));
      return false;
    }
    const kind = files.kind(file);
    if (!(kind instanceof FileProblem && kind.isMissing)) return true;
    const detail = `${displayPath(file)} does not exist, so it sets no variables. Add it, or mend this path.`;
    diagnostics.push(diagnostic("missing-variable-file", range, detail));
    return false;
  });
}

/** @internal The variable files that the project file, a unit or the loader's options give a root. */
export function namedVariableFiles(root: Root, { variables = [] }: WorkingFolder): string[] {
  const declared = root.declared.flatMap(({ variableFiles }) => variableFiles);
  const options = [...declared, ...variables, ...(root.loader.options.variables ?? [])];
  return options.flatMap((option) => ("file" in option ? resolve(option.file) : []));
}

function deploymentFiles(
  root: Root,
  deployment: Deployment | undefined,
  diagnostics: Diagnostic[],
): readonly VariableOption[] {
  const declared = deployment && root.declared.find(({ name }) => name === deployment.name)?.variableFiles;
  if (deployment && !declared?.length) return deployment.inputs;
  return projectFiles(root, declared ?? root.variableFiles, diagnostics);
}

/** The values of a root's variables, from all the places that they come from and with the engine's precedence. */
export function rootVariables(
  root: Root,
  folder: WorkingFolder,
  module: Module,
  diagnostics: Diagnostic[],
  deployment?: Deployment,
): VariableValues {
  const { files, loader } = root;
  const { variables = [], sharedVariables } = loader.options;
  const shell = files.remember("environment", () => environmentVariables(loader.env));
  const given = variables.filter((option) => !sharedVariables || "file" in option || module.variables.has(option.name));
  const repository =
    root.kind === "unit" ? repositoryOfUnit(files, root.directory) : repositoryOf(files, root.directory);
  // The user may name any file. The repository may not.
  const guarded = (option: VariableOption | Source | UnknownVariables): VariableOption | Source | UnknownVariables => {
    const withheld = "file" in option && repository.withholds(resolve(option.file), "variables");
    if (!withheld) return option;
    diagnostics.push(withheld.toDiagnostic());
    return { unknown: true };
  };
  const { values, hasUnknownInputs } = applyVariables(
    files,
    [...(folder.defaults ?? []), ...shell, ...(folder.environment ?? [])],
    [
      ...[...automaticFiles(files, folder), ...(folder.variables ?? [])].map(guarded),
      ...deploymentFiles(root, deployment, diagnostics).map(guarded),
      ...given,
    ],
    diagnostics,
  );
  return { values, hasUnknownInputs: hasUnknownInputs || Boolean(folder.hasUnknownInputs) };
}
