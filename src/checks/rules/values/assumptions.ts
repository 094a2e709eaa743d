import { isAbsolute } from "node:path";
import type { FileAccess } from "../../../hcl/functions/files.js";
import type { Assumptions } from "../../../instances/errors/errors.js";
import { withLateFiles } from "../../../instances/errors/late-files.js";
import type { LoadedRoot } from "../../../load/root.js";
import { automaticVariableFiles } from "../../../load/variable-inputs.js";
import { childPath } from "../../../util/paths.js";
import { isIgnoredByGit } from "../../../workspace/git-ignore.js";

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

/** A relative path starts at the root that calls the module, which may be anywhere. */
function withAbsolutePathsOnly(files: FileAccess): FileAccess {
  const unknown = { refused: "the path starts at a root that is not known" };
  return {
    read: (path) => (isAbsolute(path) ? files.read(path) : unknown),
    kind: (path) => (isAbsolute(path) ? files.kind(path) : unknown),
    list: (path, depth) => (isAbsolute(path) ? files.list(path, depth) : unknown),
    absolute: (path) => (isAbsolute(path) ? files.absolute(path) : unknown),
  };
}

/** What a check may take for granted about a root. */
export function assumptionsFor(root: LoadedRoot): Assumptions {
  const { inputs } = root.config;
  // What Git ignores is built or fetched by the pipeline.
  const files =
    inputs.files && withLateFiles(inputs.files, (path) => isIgnoredByGit(root.files, root.files.physicalPath(path)));
  const isLibrary = root.role.kind === "library";
  return {
    inputs: {
      ...inputs,
      files: files && isLibrary ? withAbsolutePathsOnly(files) : files,
      unknownInputs: inputs.unknownInputs || !usesDefaults(root),
    },
    options: {
      unknownWorkspace: root.workspaces.length !== 1 && (inputs.workspace?.() ?? "default") === "default",
      maxWork: MAX_WORK_OF_CHECK,
      unknownRootFolder: isLibrary,
    },
  };
}
