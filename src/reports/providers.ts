import type { LoadedRoot } from "../load/root.js";
import type { State } from "../load/state.js";
import {
  coreRequirement,
  providerRequirements,
  type Requirements,
  requirementsByModule,
} from "../requirements/requirements.js";
import { compareText } from "../util/order.js";
import { displayPath } from "../util/paths.js";
import type { Constraints } from "../versions/constraints.js";
import { VersionSet } from "../versions/version-set.js";
import { rootToJson } from "./root-json.js";
import { printable, type Style, table } from "./terminal.js";
import { drawTree } from "./tree-text.js";
import type { Use } from "./version-tally.js";

/** A root, and what its state and lock file say. */
export interface RootWithState extends LoadedRoot {
  readonly state: State | undefined;
  /** By FQN. */
  readonly locked: ReadonlyMap<string, string>;
}

function requirementsToJson(requirements: Requirements): object {
  const json: Record<string, object> = {};
  for (const [fqn, { constraints }] of requirements) json[fqn] = { constraints: constraints.toString() };
  return json;
}

function providersInState({ providers }: State): string[] {
  return [...new Set(providers.map(({ provider }) => provider.toString()))].sort(compareText);
}

export function providersToJson(root: RootWithState): object {
  const { config } = root;
  const unloaded = new Map(
    config
      .withTests()
      .filter(({ status }) => status !== "loaded")
      .map(({ address, status }) => [address, status]),
  );
  return rootToJson(root, {
    required_version: coreRequirement(config).constraints.toString(),
    providers: requirementsToJson(providerRequirements(config)),
    locked: Object.fromEntries(root.locked),
    modules: Array.from(requirementsByModule(config), ([address, own]) => ({
      address,
      status: unloaded.get(address),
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
  const leaves = (address: string): string[] =>
    Array.from(byModule.get(address) ?? [], ([fqn, { constraints }]) =>
      `provider[${style.cyan(printable(fqn))}] ${constraints}`.trimEnd(),
    );
  const merged = table(
    Array.from(providerRequirements(config), ([fqn, { constraints }]) => [
      printable(fqn),
      constraints.toString() || "any version",
      locked.has(fqn) ? `(locked at ${locked.get(fqn)})` : "",
    ]),
  );
  const inState = (state ? providersInState(state) : []).map((fqn) => `  provider[${style.cyan(printable(fqn))}]`);
  return [
    style.bold("Providers required by configuration:"),
    drawTree(config, { leaves, note: () => "" }, style),
    ...(inState.length > 0 ? [style.bold("Providers required by state:"), ...inState, ""] : []),
    style.bold(`Merged constraints${complete ? "" : " (incomplete)"}:`),
    ...(merged.length > 0 ? merged : [complete ? "No provider is needed." : "None in what could be read."]).map(
      (line) => `  ${line}`,
    ),
    "",
  ].join("\n");
}

/** What constraints allow together, written with `~>` where that says the same. */
function allowedText(constraints: Constraints): string {
  const text = new VersionSet(constraints).toString();
  return text.replace(/^>= (\d+)\.(\d+)\.(\d+), < ([\d.]+)(?=,|$)/, (bounds, major, minor, patch, ceiling) => {
    if (ceiling === `${major}.${Number(minor) + 1}.0`) return `~> ${major}.${minor}.${patch}`;
    return patch === "0" && ceiling === `${Number(major) + 1}.0.0` ? `~> ${major}.${minor}` : bounds;
  });
}

/** Each provider that is installed, with the version that is locked or else the versions that the root allows. */
export function providerUses({ config, engine, locked }: RootWithState): Use[] {
  return [...providerRequirements(config)]
    .filter(([, { provider }]) => !provider.isBuiltIn)
    .map(([fqn, { provider, constraints }]) => [
      provider.display(engine),
      locked.has(fqn) ? `locked ${locked.get(fqn)}` : allowedText(constraints),
    ]);
}
