import type { Resource } from "../../config/blocks/resource.js";
import type { Module } from "../../config/module.js";
import { peekExpressionsAt } from "../../config/walk/sites.js";
import { walkModule } from "../../config/walk/walk-module.js";
import { type Range, span, textOf } from "../../diagnostics/source.js";
import { stepName, stepOf } from "../../hcl/references.js";
import type { Expression } from "../../hcl/syntax.js";
import { walkExpression } from "../../hcl/walk.js";
import type { Loader } from "../../load/loader.js";
import { repositoryOf } from "../../load/repository/index.js";
import type { LoadedRoot } from "../../load/root.js";
import { memoize } from "../../util/memoize.js";
import { displayPath } from "../../util/paths.js";
import { someOf } from "../../util/some-of.js";
import { didYouMean, quote } from "../../util/wording.js";
import type { RemoteStates } from "../../workspace/order/remote-states.js";
import { readsState } from "../../workspace/order/state-places.js";
import { Workspace } from "../../workspace/workspace.js";
import { builtInRule } from "../rule.js";
import { deploymentOf } from "./values/findings.js";

/** A place that needs one output of another root. */
interface OutputUse {
  readonly resource: Resource;
  /** The key of the data source's instance, if it is written out. */
  readonly key: string | undefined;
  readonly name: string;
  readonly range: Range;
}

/** The names along a reference, with local values that only rename one followed. Undefined stands for a computed key. */
function pathOf(node: Expression, module: Module, depth = 0): (string | undefined)[] {
  if (node.kind === "variable") return [node.name];
  if (node.kind === "parentheses") return pathOf(node.inner, module, depth);
  if (node.kind === "splat")
    return [...pathOf(node.target, module, depth), undefined, ...pathOf(node.each, module, depth)];
  if (node.kind === "splat-item") return [];
  if (node.kind === "template" && node.passthrough && node.parts[0]) return pathOf(node.parts[0], module, depth);
  // With no default, `lookup` fails as an index does.
  const [map, key] =
    node.kind === "call" && node.name === "lookup" && node.arguments.length === 2 ? node.arguments : [];
  if (map && key?.kind === "string") return [...pathOf(map, module, depth), key.value];
  if (node.kind !== "get-attribute" && node.kind !== "index") return [undefined];
  const path = [...pathOf(node.target, module, depth), stepName(stepOf(node))];
  const local = path.length === 2 && path[0] === "local" && depth < 10 && module.locals.get(path[1] ?? "");
  return local ? pathOf(local.attribute.expression, module, depth + 1) : path;
}

function asUse(node: Expression, module: Module): OutputUse | undefined {
  const [mode, type, label, ...steps] = pathOf(node, module);
  const resource = module.resources.get(`${mode}.${type}.${label}`);
  if (!resource || !readsState(resource)) return undefined;
  const [key, member, name, ...rest] = resource.count || resource.forEach ? steps : [undefined, ...steps];
  const isOutput = member === "outputs" || member === "values" || member === "nonsensitive_values";
  return isOutput && name !== undefined && rest.length === 0 ? { resource, key, name, range: span(node) } : undefined;
}

/** What stands in `try` or `can`, or behind a condition that names the output, is ready for it to be missing. */
const outputUses = /* @__PURE__ */ memoize((module: Module): OutputUse[] => {
  const uses: OutputUse[] = [];
  if (![...module.resources.values()].some(readsState)) return uses;
  const conditions: Expression[] = [];
  const enter = (node: Expression): boolean => {
    if (node.kind === "call" && (node.name === "try" || node.name === "can")) return false;
    if (node.kind === "conditional") conditions.push(node.condition);
    // A local value that only renames an output is reported where it is written.
    if (node.kind === "get-attribute" && node.target.kind === "variable") return false;
    const use =
      node.kind === "variable" || node.kind === "parentheses" || node.kind === "template"
        ? undefined
        : asUse(node, module);
    const guards = (condition: Expression): boolean =>
      condition.end <= node.start &&
      /\b(?:can|try|contains|lookup)\(/.test(textOf(condition)) &&
      textOf(condition).includes(use?.name ?? "");
    if (use && !conditions.some(guards)) uses.push(use);
    return !use;
  };
  walkModule(module, {
    mentioning: /terraform_remote_state|tfe_outputs|local\./,
    attribute(_attribute, _blocks, site) {
      conditions.length = 0;
      if (site.role === "value")
        for (const expression of peekExpressionsAt(site)) walkExpression(expression, { enter });
    },
  });
  return uses;
});

/** The root that keeps a state may be anywhere in the repository. */
function statesAround({ loader, files, directory }: LoadedRoot): RemoteStates {
  const { top, isGit } = repositoryOf(files, directory);
  const folders = isGit ? [top] : [...loader.searched];
  return new Workspace(folders, { loader, exclude: loader.options.exclude, isAside: true }).states();
}

/** Undefined if one of the roots may have more outputs than tftree can see. */
function outputsOf(directories: readonly string[], loader: Loader): string[] | undefined {
  const modules = directories.map((directory) => loader.loadModule(directory));
  if (modules.length === 0 || modules.some(({ complete, files }) => !complete || files.length === 0)) return undefined;
  return modules.flatMap(({ outputs }) => [...outputs.keys()]);
}

export const missingRemoteOutput = builtInRule("missing-remote-output", {
  root(root, report) {
    if (root.role.kind === "library") return;
    const modules = new Set([...root.config].map(({ module }) => module));
    const uses = [...modules].flatMap((module) => outputUses(module).map((use) => ({ ...use, module })));
    if (uses.length === 0) return;
    const states = statesAround(root);
    for (const plan of root.plans()) {
      const read = states.readerOf(root, plan.deployment);
      for (const { module, resource, key, name, range } of uses) {
        const { keepers, hasDefault } = read(module, resource, key);
        const outputs = outputsOf(keepers, root.loader);
        if (!outputs || outputs.includes(name) || hasDefault(name)) continue;
        const whose = someOf(keepers, (directory) => displayPath(directory));
        const detail = `This reads the state of ${whose}, which has no output ${quote(name)}.${didYouMean(name, outputs)} The plan stops once that root is applied.`;
        report(range, detail, { deployments: [deploymentOf(plan)] });
      }
    }
  },
});
