// The reports of `providers` and `modules`, which draw the same tree with different labels.

import { type ModuleSource, maskSource } from "../../addresses/module-source.js";
import { joinSubdirectory } from "../../addresses/source-text.js";
import type { Config, ModuleStatus, TestConfig } from "../../config/config.js";
import { rangeToJson } from "../../diagnostics/source.js";
import type { LoadedRoot } from "../../load/root.js";
import type { State } from "../../load/state/state.js";
import {
  coreRequirement,
  providerRequirements,
  type Requirements,
  requirementsByModule,
} from "../../requirements/requirements.js";
import { compareText } from "../../util/collections.js";
import { displayPath } from "../../util/paths.js";
import { rootToJson } from "../json/common.js";
import type { ModulesJson, ProvidersJson, RequirementsJson } from "../json/types.js";
import { paragraphs, section, table } from "../text/layout.js";
import { printable, type Style } from "../text/terminal.js";

/** What a drawing of the tree says about each of its parts. Its texts must be printable. */
interface TreeLabels {
  /** Lines to hang under the module or test file with this address. */
  leaves(address: string): readonly string[];
  /** Text to put after a module's name. */
  note(config: Config): string;
}

interface TreeBranch {
  readonly label: string;
  readonly below?: () => readonly TreeBranch[];
}

/** Draws a tree as the engine's `providers` does, in name order. A module that is not loaded is marked. */
function drawTree(root: Config, labels: TreeLabels, style: Style): string {
  const leaves = (address: string): TreeBranch[] => labels.leaves(address).map((label) => ({ label }));
  const moduleBranch = (prefix: string, [name, config]: [string, Config]): TreeBranch => {
    const mark = config.status === "loaded" ? "" : style.yellow(` (${config.status.replace("-", " ")})`);
    return { label: `${prefix}.${printable(name)}${labels.note(config)}${mark}`, below: () => inside(config) };
  };
  const testBranch = ({ address, runs }: TestConfig): TreeBranch => ({
    label: printable(address),
    below: () => [...leaves(address), ...Array.from(runs, (run) => moduleBranch("run", run))],
  });
  const inside = ({ address, tests, children }: Config): TreeBranch[] => [
    ...leaves(address),
    ...tests.map(testBranch),
    ...Array.from(children, (child) => moduleBranch("module", child)),
  ];

  let drawing = `.${labels.note(root)}\n`;
  const draw = (branches: readonly TreeBranch[], indent: string): void => {
    for (const [index, { label, below }] of branches.entries()) {
      const last = index === branches.length - 1;
      drawing += `${indent}${last ? "└── " : "├── "}${label}\n`;
      if (below) draw(below(), indent + (last ? "    " : "│   "));
    }
  };
  draw(inside(root), "");
  return drawing;
}

/** A root, and what its state and lock file say. */
export interface RootWithState extends LoadedRoot {
  readonly state: State | undefined;
  /** By FQN. */
  readonly locked: ReadonlyMap<string, string>;
}

function requirementsToJson(requirements: Requirements): RequirementsJson {
  return Object.fromEntries(
    Array.from(requirements, ([fqn, { constraints }]) => [fqn, { constraints: `${constraints}` }]),
  );
}

function providersInState({ providers }: State): string[] {
  return [...new Set(providers.map(({ provider }) => provider.toString()))].sort(compareText);
}

export function providersToJson(root: RootWithState): ProvidersJson {
  const { config } = root;
  const unloaded = config.withTests().filter(({ status }) => status !== "loaded");
  const statuses = new Map(unloaded.map(({ address, status }) => [address, status]));
  return rootToJson(root, {
    required_version: coreRequirement(config).constraints.toString(),
    providers: requirementsToJson(providerRequirements(config)),
    locked: Object.fromEntries(root.locked),
    modules: Array.from(requirementsByModule(config), ([address, own]) => ({
      address,
      status: statuses.get(address),
      providers: requirementsToJson(own),
    })),
    state: root.state && {
      path: displayPath(root.state.range.source.filename),
      providers: providersInState(root.state),
    },
  });
}

export function providersToText({ config, complete, state, locked }: RootWithState, style: Style): string {
  const byModule = requirementsByModule(config);
  const label = (fqn: string): string => `provider[${style.cyan(printable(fqn))}]`;
  const leaves = (address: string): string[] =>
    Array.from(byModule.get(address) ?? [], ([fqn, { constraints }]) => `${label(fqn)} ${constraints}`.trimEnd());
  const merged = Array.from(providerRequirements(config), ([fqn, { constraints }]) => [
    printable(fqn),
    constraints.toString() || "any version",
    locked.has(fqn) ? `(locked at ${locked.get(fqn)})` : "",
  ]);
  const none = complete ? "No provider is needed." : "None in what could be read.";
  return paragraphs(
    [style.bold("Providers required by configuration:"), drawTree(config, { leaves, note: () => "" }, style).trimEnd()],
    section(style.bold("Providers required by state:"), state && providersInState(state).map(label)),
    section(
      style.bold(`Merged constraints${complete ? "" : " (incomplete)"}:`),
      merged.length > 0 ? table(merged) : none,
    ),
  );
}

type CallFacts = Pick<Config, "version" | "versionConstraints" | "callRange"> & {
  readonly source: Pick<ModuleSource, "kind" | "normalized"> | undefined;
};

/** Where a node comes from. The root module has a source only in a Terragrunt unit. */
function calledAs(node: Config, { config, workingFolder: { source } }: LoadedRoot): CallFacts {
  if (node !== config || !source) return node;
  const { request, subdirectory, version } = source;
  const normalized = joinSubdirectory(request.source.normalized, subdirectory);
  return {
    source: { kind: request.source.kind, normalized },
    version,
    versionConstraints: request.versionConstraints,
    callRange: request.range,
  };
}

function statusOf(node: Config, { config, workingFolder }: LoadedRoot): ModuleStatus {
  const lacksSource = node === config && workingFolder.source && workingFolder.top === undefined;
  return lacksSource ? "not-installed" : node.status;
}

export function modulesToJson(root: LoadedRoot): ModulesJson {
  const modules = root.config.withTests().map((node) => {
    const { address, key, module } = node;
    const { source, versionConstraints, version, callRange } = calledAs(node, root);
    const status = statusOf(node, root);
    return {
      address,
      key,
      status,
      directory: status === "loaded" ? displayPath(module.directory || root.directory) : undefined,
      source: source && maskSource(source.normalized),
      source_kind: source?.kind,
      version_constraint: versionConstraints?.text,
      version,
      range: callRange && rangeToJson(callRange),
    };
  });
  return rootToJson(root, { modules });
}

export function modulesToText(root: LoadedRoot, style: Style): string {
  const { config, directory, workingFolder } = root;
  const note = (node: Config): string => {
    const { source, version, versionConstraints } = calledAs(node, root);
    const isElsewhere = node === config && workingFolder.directory !== directory;
    const place = source ? maskSource(source.normalized) : isElsewhere && displayPath(workingFolder.directory);
    const parts = [place, version, versionConstraints && `(${versionConstraints.text})`];
    return place ? `  ${style.dim(printable(parts.filter(Boolean).join(" ")))}` : "";
  };
  return drawTree(config, { leaves: () => [], note }, style);
}
