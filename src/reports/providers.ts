import type { LoadedRoot } from "../load/loader.js";
import {
  coreRequirement,
  providerRequirements,
  type Requirements,
  requirementsByModule,
} from "../requirements/requirements.js";
import { rootToJson } from "./root-json.js";
import { printable, type Style, table } from "./terminal.js";
import { drawTree } from "./tree-text.js";

function requirementsToJson(requirements: Requirements): object {
  const json: Record<string, object> = {};
  for (const [fqn, { constraints }] of requirements) json[fqn] = { constraints: constraints.toString() };
  return json;
}

export function providersToJson(root: LoadedRoot): object {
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
  });
}

export function providersToText({ config, complete }: LoadedRoot, style: Style): string {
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
  return [
    style.bold("Providers required by configuration:"),
    drawTree(config, { leaves, note: () => "" }, style),
    style.bold(`Merged constraints${complete ? "" : " (incomplete)"}:`),
    ...(merged.length > 0 ? merged : ["No provider is needed."]).map((line) => `  ${line}`),
    "",
  ].join("\n");
}
