import { isAbsolute } from "node:path";
import type { Config } from "../../../config/config.js";
import type { PlanScope } from "../../../config/scope/plan/plan-scope.js";
import { ignoreProblems } from "../../../diagnostics/diagnostic.js";
import type { FileAccess } from "../../../hcl/functions/files.js";
import type { Expression } from "../../../hcl/syntax.js";
import type { Value } from "../../../hcl/values/value.js";
import type { PlanAssumptions } from "../../../instances/errors/index.js";
import { withLateFiles } from "../../../instances/errors/plan.js";
import { CheckScope, CheckTree } from "../../../instances/errors/scope.js";
import { namesItsFiles, workspaceOf } from "../../../load/deployments/index.js";
import { readTfvars } from "../../../load/deployments/variable-file.js";
import type { Files } from "../../../load/files/files.js";
import type { LoadedRoot } from "../../../load/root.js";
import { memoize } from "../../../util/memoize.js";
import { isWithin } from "../../../util/paths.js";

/** A check must stay quick, and it only warns of what it leaves out. */
const MAX_WORK_OF_CHECK = 30_000_000;

/** The variables that some files may set. Undefined if that may be any. */
const namesSetBy = memoize((paths: readonly string[], files: Files): ReadonlySet<string> | undefined => {
  const lists = paths.map((path) => readTfvars(files, path).names);
  return lists.includes(undefined) ? undefined : new Set(lists.flatMap((names) => names ?? []));
});

/** Whether a plan may get values besides those that tftree has given it, so that a default may not be used. */
function mayGetFurtherValues(root: LoadedRoot, unset: readonly string[]): boolean {
  const { deployment, config, directory, files } = root;
  if (!deployment && root.deployments().some(({ inputs }) => inputs.length > root.variableFiles.length)) return true;
  if (namesItsFiles(root)) return false;
  // HCP Terraform keeps variables with the workspace.
  if (config.module.cloud || config.module.backend?.type === "remote") return true;
  const { inputs = [], strayFiles = [] } = deployment ?? root.deployments()[0] ?? {};
  // An example with no real file beside it is the model of one that is not committed.
  if (inputs.length === 0 && strayFiles.some((file) => isWithin(file, directory))) return true;
  const names = namesSetBy(strayFiles, files);
  return unset.some((name) => names?.has(name) ?? true);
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
  const unset = variables.filter((variable) => !isGiven(variable));
  if (!isDeployed || !unset.every((variable) => variable.default)) return false;
  return (
    unset.length === 0 ||
    !mayGetFurtherValues(
      root,
      unset.map(({ name }) => name),
    )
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

/** What is certain of a root's plan. What a file sets that is only assumed to be passed is unknown. */
export function assumptionsFor(root: LoadedRoot): PlanAssumptions {
  const likely = likelyAssumptionsFor(root);
  const assumed = root.deployment?.inputs.filter(({ isCertain }) => !isCertain) ?? [];
  if (assumed.length === 0) return likely;
  const doubtful = new Set<unknown>(
    assumed.flatMap(({ file }) => [...readTfvars(root.files, file).attributes.values()]),
  );
  const variables = new Map([...(likely.inputs.variables ?? [])].filter(([, input]) => !doubtful.has(input)));
  return { ...likely, inputs: { ...likely.inputs, variables, unknownInputs: true } };
}

/** The same with the values of the assumed files too. */
export function likelyAssumptionsFor(root: LoadedRoot): PlanAssumptions {
  const inputs = withLateFiles(root.config.inputs);
  const { files } = inputs;
  const isLibrary = root.role.kind === "library";
  return {
    inputs: {
      ...inputs,
      files: files && isLibrary ? withAbsolutePathsOnly(files) : files,
      unknownInputs: inputs.unknownInputs || !usesDefaults(root),
    },
    options: {
      unknownWorkspace: workspaceOf(root, root.deployment) === undefined,
      maxWork: MAX_WORK_OF_CHECK,
      unknownRootFolder: isLibrary,
      isDeployed: root.role.kind === "root" && root.kind !== "stack",
    },
  };
}

const scopeOf = /* @__PURE__ */ memoize((node: Config, root: LoadedRoot): PlanScope => {
  const { parent, call, module } = node;
  if (parent && call) return scopeOf(parent, root).childrenOf(call)?.[0] ?? scopeOf(parent, root).anyChild(node, call);
  const { inputs, options } = assumptionsFor(root);
  return new CheckScope(new CheckTree(module, inputs, ignoreProblems, options, "sensitive"), module, "root", node);
});

/** A value that an expression is sure to have in some plan: in the node's first instance, or else in any. */
export function certainValue(expression: Expression, node: Config, root: LoadedRoot): Value {
  return scopeOf(node, root).evaluate(expression);
}
