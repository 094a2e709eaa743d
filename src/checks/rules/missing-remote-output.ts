import type { Resource } from "../../config/blocks/resource.js";
import type { Config } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import { argumentOf } from "../../config/scope/scope.js";
import { peekExpressionsAt } from "../../config/walk/sites.js";
import { walkModule } from "../../config/walk/walk-module.js";
import { type Range, span, textOf } from "../../diagnostics/source.js";
import { peekExpression } from "../../hcl/native/nodes.js";
import { stepName, stepOf } from "../../hcl/references.js";
import type { Attribute, Expression } from "../../hcl/syntax.js";
import { walkExpression } from "../../hcl/walk.js";
import type { Loader } from "../../load/loader.js";
import { repositoryOf } from "../../load/repository/index.js";
import type { LoadedRoot } from "../../load/root.js";
import { displayPath } from "../../util/paths.js";
import { didYouMean, quote, someOf } from "../../util/wording.js";
import type { RemoteStates } from "../../workspace/order/remote-states.js";
import { readsState } from "../../workspace/order/state-places.js";
import { Workspace } from "../../workspace/workspace.js";
import { builtInRule } from "../rule.js";
import { deploymentOf } from "./values/findings.js";

const MAX_RENAMINGS = 10;

/** The names along a reference, in the module where it starts. Undefined stands for a computed key. */
interface ReferencePath {
  readonly config: Config;
  readonly names: readonly (string | undefined)[];
}

/** A place that needs one output of another root. */
interface RemoteOutputUse {
  /** The data source, and the module that has it. */
  readonly resource: Resource;
  readonly module: Module;
  /** The key of the data source's instance, if it is written out. */
  readonly key: string | undefined;
  readonly name: string;
  readonly range: Range;
}

/** Where a local value, a variable with no type or a module's output is written. */
function definitionOf({
  config,
  names: [root, name = "", output, ...rest],
}: ReferencePath): [Attribute | undefined, Config | undefined] {
  const { module, call, parent, children } = config;
  if (root === "module" && rest.length === 0)
    return [children.get(name)?.module.outputs.get(output ?? "")?.value, children.get(name)];
  if (output !== undefined || rest.length > 0) return [undefined, undefined];
  const isUntyped = (module.variables.get(name)?.type?.kind ?? "any") === "any";
  if (root === "var") return [call && isUntyped ? argumentOf(call, name) : undefined, parent];
  return [root === "local" ? module.locals.get(name)?.attribute : undefined, config];
}

/** It follows the names that only rename a reference, as in `local.net.vpc_id`. */
function pathOf(node: Expression, config: Config, depth = 0): ReferencePath {
  const further = (target: Expression, ...steps: ReferencePath["names"]): ReferencePath => {
    const path = resolvedPathOf(target, config, depth);
    return { config: path.config, names: [...path.names, ...steps] };
  };
  if (node.kind === "get-attribute" || node.kind === "index") return further(node.target, stepName(stepOf(node)));
  if (node.kind === "splat") return further(node.target, undefined, ...pathOf(node.each, config, depth).names);
  if (node.kind === "template" && node.passthrough && node.parts[0]) return further(node.parts[0]);
  // With no default, `lookup` fails as an index does.
  const [map, key] =
    node.kind === "call" && node.name === "lookup" && node.arguments.length === 2 ? node.arguments : [];
  if (map && key?.kind === "string") return further(map, key.value);
  return { config, names: node.kind === "splat-item" ? [] : [node.kind === "variable" ? node.name : undefined] };
}

/** The same, also if the whole reference is such a name. */
function resolvedPathOf(node: Expression, config: Config, depth = 0): ReferencePath {
  const path = pathOf(node, config, depth);
  const [attribute, home] = depth < MAX_RENAMINGS ? definitionOf(path) : [];
  return attribute && home ? resolvedPathOf(peekExpression(attribute), home, depth + 1) : path;
}

function asUse(node: Expression, start: Config): RemoteOutputUse | undefined {
  const {
    config: { module },
    names: [mode, type, label, ...steps],
  } = pathOf(node, start);
  const resource = module.resources.get(`${mode}.${type}.${label}`);
  if (!resource || !readsState(resource)) return undefined;
  const [key, member, name, ...rest] = resource.count || resource.forEach ? steps : [undefined, ...steps];
  const isOutput = member === "outputs" || member === "values" || member === "nonsensitive_values";
  return isOutput && name !== undefined && rest.length === 0
    ? { resource, module, key, name, range: span(node) }
    : undefined;
}

/** What stands in `try` or `can`, or behind a condition that tests for the output, is ready for it to be missing. */
function outputUses(config: Config, mentioning: RegExp): RemoteOutputUse[] {
  const uses: RemoteOutputUse[] = [];
  const tests: Expression[] = [];
  const enter = (node: Expression): boolean => {
    if (node.kind === "call" && (node.name === "try" || node.name === "can")) return false;
    if (node.kind === "conditional" && /\b(?:can|try|contains|lookup)\(/.test(textOf(node.condition)))
      tests.push(node.condition);
    const use = node.kind === "template" ? undefined : asUse(node, config);
    if (use && !tests.some((test) => textOf(test).includes(use.name))) uses.push(use);
    return !use;
  };
  walkModule(config.module, {
    mentioning,
    attribute(_attribute, _blocks, site) {
      tests.length = 0;
      if (site.role === "value")
        for (const expression of peekExpressionsAt(site)) walkExpression(expression, { enter });
    },
  });
  return uses;
}

/** The uses in the modules that read a state, and in those that these hand all its outputs to. */
function usesIn(root: Config): RemoteOutputUse[] {
  const readers = [...root].filter(({ module }) => [...module.resources.values()].some(readsState));
  return readers.flatMap((reader) => {
    const handsOn = (attribute: Attribute | undefined): boolean =>
      attribute !== undefined &&
      /remote_state|tfe_outputs|local\./.test(textOf(attribute)) &&
      resolvedPathOf(peekExpression(attribute), reader).names[0] === "data";
    const children = [...reader.children.values()].filter(({ call }) => call?.body.attributes.some(handsOn));
    const isRenamed = [...reader.module.locals.values()].some(({ attribute }) => handsOn(attribute));
    const isReturned = [...reader.module.outputs.values()].some(({ value }) => handsOn(value));
    return [
      ...outputUses(reader, isRenamed ? /remote_state|tfe_outputs|local\./ : /remote_state|tfe_outputs/),
      ...children.flatMap((child) => outputUses(child, /var\.|local\./)),
      ...(reader.parent && isReturned ? outputUses(reader.parent, /module\.|local\./) : []),
    ];
  });
}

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
    const uses = usesIn(root.config);
    if (uses.length === 0) return;
    const states = statesAround(root);
    for (const plan of root.plans()) {
      const read = states.readerOf(root, plan.deployment);
      for (const { module, resource, key, name, range } of uses) {
        const { owners, hasDefault } = read(module, resource, key);
        const outputs = outputsOf(owners, root.loader);
        if (!outputs || outputs.includes(name) || hasDefault(name)) continue;
        const whose = someOf(owners, (directory) => displayPath(directory));
        const detail = `This reads the state of ${whose}, which has no output ${quote(name)}.${didYouMean(name, outputs)} The plan stops once that root is applied.`;
        report(range, detail, { deployments: [deploymentOf(plan)] });
      }
    }
  },
});
