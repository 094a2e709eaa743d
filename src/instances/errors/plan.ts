import type { Resource } from "../../config/blocks/resource.js";
import type { Config } from "../../config/config.js";
import type { RootInputs } from "../../config/scope/variables.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import type { FileAccess, Refusal } from "../../hcl/functions/files.js";
import { checkModule, checkRootOutputs } from "./blocks.js";
import { checkImports } from "./imports.js";
import { marksIn } from "./marks.js";
import { checkMoves } from "./moves.js";
import { CheckScope, CheckTree, type ErrorSearchOptions } from "./scope.js";
import { checkPassedKeys } from "./targets.js";
import { EVERYTHING } from "./variation.js";

const LATE: Refusal = { refused: "the file may be there by the time of the plan" };

/** Inputs with which a missing file is unknown, and so no error, if `mayAppear` says so of its absolute path. */
export function withLateFiles(inputs: RootInputs, mayAppear = inputs.files?.isIgnored): RootInputs {
  const { files } = inputs;
  if (!files || !mayAppear) return inputs;
  const missing = (path: string): Refusal | undefined => {
    const absolute = files.absolute(path);
    return typeof absolute === "string" && mayAppear(absolute) ? LATE : undefined;
  };
  const read: FileAccess["read"] = (path) => files.read(path) ?? missing(path);
  return { ...inputs, files: { ...files, read, kind: (path) => files.kind(path) ?? missing(path) } };
}

/** A data source such as `archive_file` makes a file during the plan, which a function may then read. */
function writesFiles(config: Config): boolean {
  const isWriter = ({ mode, type }: Resource): boolean =>
    mode === "data" && (type === "archive_file" || type === "external");
  return [...config].some(({ module }) => [...module.resources.values()].some(isWriter));
}

function walkPlan(config: Config, tree: CheckTree): void {
  // With no inputs, a library module's own blocks show little that validation has not.
  const skipsRoot = tree.options.unknownRootFolder && !tree.inputs.variables?.size;
  const root = new CheckScope(tree, config.module, "root", config);
  if (!tree.options.selection?.isShared) {
    checkMoves(config, root);
    checkImports(config, root);
  }
  const { selection: top = EVERYTHING } = tree.options;
  const waiting = [{ scope: root, selection: top }];
  for (let next = waiting.pop(); next && !tree.isFull; next = waiting.pop()) {
    const { scope, selection } = next;
    if (scope !== root || !skipsRoot) checkModule(scope, selection);
    for (const call of scope.module.calls.values()) {
      const below = selection.below(call.name);
      if (!below) continue;
      for (const turn of scope.turnsToCheck(call)) checkPassedKeys(call, turn, scope);
      for (const child of scope.childrenOf(call) ?? []) waiting.push({ scope: child as CheckScope, selection: below });
    }
  }
  if (tree.options.isDeployed && tree.mark === "sensitive") checkRootOutputs(root, top);
}

/** The errors that a plan meets in the instances that are known to exist. */
export function planErrors(config: Config, inputs: RootInputs, options: ErrorSearchOptions, report: Report): void {
  const late = withLateFiles(inputs, () => writesFiles(config));
  const modules = Array.from(config, ({ module }) => module);
  for (const mark of marksIn(modules)) walkPlan(config, new CheckTree(config.module, late, report, options, mark));
}
