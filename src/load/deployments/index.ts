// A deployment is one plan of a root: the root with a workspace and variable files. The project file may declare them.
// Otherwise they are guessed: `catalog` finds the repository's tfvars files, `guess` pairs them with a root, and
// `grouping` tells alternatives from layers by their paths. `loadDeployment` gives the tree that one of them plans.
import { join } from "node:path";
import picomatch from "picomatch";
import { FileProblem } from "../files/files.js";
import type { Loader } from "../loader.js";
import type { Evidence, Root } from "../root.js";
import { guessDeployments } from "./guess.js";

/** A variable file that a plan is given with `-var-file`. */
export interface DeploymentInput {
  readonly file: string;
  /** False if tftree has only assumed that the file is meant for this plan. */
  readonly isCertain: boolean;
  readonly evidence: Evidence;
}

/** One plan of a root. */
export interface Deployment {
  /** Undefined for the one deployment of a root that is planned in only one way. */
  readonly name: string | undefined;
  /** The workspace that it selects. Undefined if nothing says which. */
  readonly workspace: string | undefined;
  /** In order: a later file wins. The engine reads its automatic tfvars files before these. */
  readonly inputs: readonly DeploymentInput[];
  /** Further tfvars files that the plan may be given. Their values are not used, but no default that they set is certain. */
  readonly strayFiles: readonly string[];
}

/** What the project file declares replaces what would be guessed: the names, the variable files, or both. */
export function findDeployments(root: Root): readonly Deployment[] {
  const { declared, project } = root;
  const evidence: Evidence = { kind: "project-file", file: project.file };
  const namesFiles = declaresFiles(root);
  const guessed = namesFiles ? [] : guessDeployments(root);
  if (!namesFiles && declared[0]?.name === undefined) return guessed;

  const byName = new Map(guessed.map((deployment) => [deployment.name, deployment]));
  const names = new Set(declared.map(({ name }) => name));
  // With `workspaces = ["live"]` and envs/prod.tfvars, nothing says which plan gets that file.
  const unmatched = guessed.filter(({ name }) => name !== undefined && !names.has(name));
  const allFiles = (some: readonly Deployment[]): string[] => [
    ...new Set(some.flatMap(({ inputs, strayFiles }) => [...inputs.map(({ file }) => file), ...strayFiles])),
  ];
  return declared.map(({ name, workspace, variableFiles }) => {
    if (namesFiles) {
      const inputs = variableFiles.map(({ file }) => ({ file, isCertain: true, evidence }));
      return { name, workspace, inputs, strayFiles: [] };
    }
    const match = byName.get(name) ?? byName.get(undefined);
    if (match) return { ...match, name, workspace };
    const layers = guessed.length > 1 ? (guessed[0]?.inputs ?? []).filter((input) => isInAll(input, guessed)) : [];
    const strayFiles = allFiles(unmatched).filter((file) => !layers.some((layer) => layer.file === file));
    return { name, workspace, inputs: layers, strayFiles };
  });
}

function isInAll({ file }: DeploymentInput, deployments: readonly Deployment[]): boolean {
  return deployments.every(({ inputs }) => inputs.some((input) => input.file === file));
}

/** Whether the option `deployments` takes in a name. No glob fits a deployment that has none. */
export function isSelected(name: string | undefined, { options: { deployments: globs = [] } }: Loader): boolean {
  if (globs.length === 0 || name === undefined) return globs.length === 0;
  return globs.some(
    (glob) => glob === name || (glob !== "" && picomatch.isMatch(name, glob, { dot: true, bash: true })),
  );
}

export function selectedDeployments(root: Root): readonly Deployment[] {
  const { reached } = root;
  const all = reached ? root.deployments().filter(({ name = "" }) => reached.has(name)) : root.deployments();
  return root.loader.options.deployments?.length ? all.filter(({ name }) => isSelected(name, root.loader)) : all;
}

/** The names of some deployments, which are sorted. */
export function namesOf(deployments: readonly Deployment[]): string[] {
  return deployments.map(({ name }) => name).filter((name) => name !== undefined);
}

/**
 * The workspace that a plan is made in: the deployment's, else the one that the engine would use, else the only one that
 * is declared. Undefined if nothing says, which for the engine means "default".
 */
export function workspaceOf(root: Root, deployment?: Deployment): string | undefined {
  const { files, directory, dataDirectory, loader, workspaces } = root;
  const { TF_WORKSPACE, TF_DATA_DIR } = loader.env;
  // What a shell has selected belongs to one deployment at most, so it counts only for those that are asked for.
  const isOneOfMany = deployment?.name !== undefined && !loader.options.deployments?.length;
  if (deployment?.workspace || isOneOfMany) return deployment?.workspace;
  if (TF_WORKSPACE || deployment?.name !== undefined) return TF_WORKSPACE || undefined;
  // Most roots have no data folder, which their listing shows sooner than a failed look-up.
  const mayHaveData = TF_DATA_DIR || files.listOrEmpty(directory).some(({ name }) => name === ".terraform");
  const file = mayHaveData ? files.source(join(dataDirectory, "environment")) : undefined;
  const selected = file instanceof FileProblem ? undefined : file?.text.trim();
  if (selected && selected !== "default") return selected;
  return !deployment && workspaces.length === 1 ? workspaces[0] : undefined;
}

/** @internal All the workspaces that a root, or one of its deployments, may be planned in. Undefined if that may be any. */
export function possibleWorkspaces({ declared, loader }: Root, deployment?: Deployment): readonly string[] | undefined {
  const workspaces = (deployment ? [deployment] : declared).map(
    ({ workspace }) => workspace || loader.env.TF_WORKSPACE || "",
  );
  return workspaces.includes("") ? undefined : workspaces;
}

/** @internal Whether the project file names the variable files of a root. None are guessed then. */
export function declaresFiles(root: Root): boolean {
  return root.declared.some(({ variableFiles }) => variableFiles.length > 0);
}

/** @internal Whoever names variable files, in the project file or with `--var-file`, has said which values the plan gets. */
export function namesItsFiles(root: Root): boolean {
  return declaresFiles(root) || Boolean(root.loader.options.variables?.some((option) => "file" in option));
}
