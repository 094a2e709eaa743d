import type { LoadedRoot } from "../load/loader.js";
import type { State } from "../load/state.js";
import {
  coreRequirement,
  providerRequirements,
  type Requirements,
  requirementsByModule,
} from "../requirements/requirements.js";
import { compareText } from "../util/order.js";
import { displayPath } from "../util/paths.js";
import { rootToJson } from "./root-json.js";
import { printable, type Style, table } from "./terminal.js";
import { drawTree } from "./tree-text.js";

export type RootWithState = LoadedRoot & { readonly state?: State | undefined };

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

export function providersToText({ config, complete, state }: RootWithState, style: Style): string {
  const byModule = requirementsByModule(config);
  const leaves = (address: string): string[] =>
    Array.from(byModule.get(address) ?? [], ([fqn, { constraints }]) =>
      `provider[${style.cyan(printable(fqn))}] ${constraints}`.trimEnd(),
    );
  const merged = table(
    Array.from(providerRequirements(config), ([fqn, { constraints }]) => [
      printable(fqn),
      constraints.toString() || "any version",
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
