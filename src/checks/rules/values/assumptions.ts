import { dirname, isAbsolute } from "node:path";
import type { FileAccess } from "../../../hcl/functions/files.js";
import type { Assumptions } from "../../../instances/errors/errors.js";
import { withLateFiles } from "../../../instances/errors/late-files.js";
import { repositoryOf } from "../../../load/repository/index.js";
import type { LoadedRoot } from "../../../load/root.js";
import { isSetByLooseFile, showsFurtherValues } from "./further-values.js";

/** A check must stay quick, and it only warns of what it leaves out. */
const MAX_WORK_OF_CHECK = 30_000_000;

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
    isDeployed && variables.every((variable) => variable.default || isGiven(variable)) && !showsFurtherValues(root)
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
  const likely = likelyAssumptionsFor(root);
  const isTooBold = !likely.inputs.unknownInputs && isSetByLooseFile(root);
  return isTooBold ? { ...likely, inputs: { ...likely.inputs, unknownInputs: true } } : likely;
}

/** The same without a look at the rest of the repository. It may take more for granted, and never less. */
export function likelyAssumptionsFor(root: LoadedRoot): Assumptions {
  const { inputs } = root.config;
  const isIgnored = (path: string): boolean => repositoryOf(root.files, dirname(path)).ignores(path);
  // What Git ignores is built or fetched by the pipeline.
  const files = inputs.files && withLateFiles(inputs.files, (path) => isIgnored(root.files.physicalPath(path)));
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
