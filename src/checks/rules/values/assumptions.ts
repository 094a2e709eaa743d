import type { PlanOptions } from "../../../config/scope/plan/plan-tree.js";
import type { RootInputs } from "../../../config/scope/variables.js";
import { withLateFiles } from "../../../instances/late-files.js";
import type { LoadedRoot } from "../../../load/root.js";
import { automaticVariableFiles } from "../../../load/variable-inputs.js";
import { childPath } from "../../../util/paths.js";
import { isIgnoredByGit } from "../../../workspace/git-ignore.js";

/** What a check may take for granted about the plans that will be made of a root. */
export interface Assumptions {
  readonly inputs: RootInputs;
  readonly options: PlanOptions;
}

/** A check must stay quick, and it only warns of what it leaves out. */
const MAX_WORK_OF_CHECK = 30_000_000;

const IS_TFVARS = /\.tfvars(?:\.json)?$/;

/** A tfvars file in the root or in a folder just below it, which some plan must be given by hand. */
function hasOtherVariableFiles({ files, directory, variableFiles, loader }: LoadedRoot): boolean {
  if (variableFiles.length > 0 || loader.options.variables?.some((option) => "file" in option)) return false;
  const entries = files.listOrEmpty(directory);
  const own = entries.map(({ name }) => name).filter((name) => IS_TFVARS.test(name));
  if (own.length > automaticVariableFiles(own).length) return true;
  return entries.some(({ name, kind }) => {
    const inner = kind === "directory" && !name.startsWith(".") ? files.listOrEmpty(childPath(directory, name)) : [];
    return inner.some((entry) => IS_TFVARS.test(entry.name)) && !inner.some((entry) => entry.name.endsWith(".tf"));
  });
}

/** Defaults hold only in a folder that is deployed, and only if no sign shows that its plans get further values. */
function usesDefaults(root: LoadedRoot): boolean {
  const { module, inputs } = root.config;
  const variables = [...module.variables.values()];
  const isGiven = ({ name }: { name: string }): boolean => inputs.variables?.has(name) === true;
  const hasOwnValues = variables.some((variable) => {
    const input = inputs.variables?.get(variable.name);
    return input !== undefined && !("origin" in input && input.origin === "environment");
  });
  const isDeployed = root.role.kind === "root" || (root.role.kind === "undecided" && hasOwnValues);
  return (
    isDeployed && variables.every((variable) => variable.default || isGiven(variable)) && !hasOtherVariableFiles(root)
  );
}

export function assumptionsFor(root: LoadedRoot): Assumptions {
  const { inputs } = root.config;
  // What Git ignores is built or fetched by the pipeline.
  const files =
    inputs.files && withLateFiles(inputs.files, (path) => isIgnoredByGit(root.files, root.files.physicalPath(path)));
  return {
    inputs: { ...inputs, files, unknownInputs: inputs.unknownInputs || !usesDefaults(root) },
    options: {
      unknownWorkspace: root.workspaces.length !== 1 && (inputs.workspace?.() ?? "default") === "default",
      maxWork: MAX_WORK_OF_CHECK,
      unknownRootFolder: root.role.kind === "library",
    },
  };
}
