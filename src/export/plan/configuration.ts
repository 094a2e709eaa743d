import { maskSource } from "../../addresses/module-source.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import { type Config, configOf } from "../../config/config.js";
import type { Module } from "../../config/module.js";
import type { ProviderSchemas } from "../../config/schemas/schema-types.js";
import { ENGINES } from "../../engines/engines.js";
import type { LoadedRoot } from "../../load/root.js";
import { memoize } from "../../util/memoize.js";
import { array, dictionary, ifFilled, ifSet, parsed, record, type StreamedMember, writeObject } from "../json-text.js";
import { bodyText } from "./expressions.js";
import { callMembers, moduleText, type ProviderUser } from "./module-text.js";
import { type ProviderEntry, ProviderKeys, providerKey } from "./provider-keys.js";
import type { PlanConfiguration } from "./types.js";

/** What the export of a plan or a configuration can be told besides the tree. */
export interface ExportOptions {
  /** By FQN. They make types, nested blocks and `schema_version` exact. */
  readonly schemas?: ProviderSchemas | undefined;
}

/** Without schemas, all roots that share a module share its text. */
const schemalessText = /* @__PURE__ */ memoize(moduleText);
/** What is masked in a call depends on the module that it leads to. */
const callsOf = /* @__PURE__ */ memoize((called: Module) => memoize((call: ModuleCall) => callMembers(call, called)));

/** The `configuration` object that `show -json` gives for a plan of this root. Numbers are JavaScript's. */
export function exportConfiguration(root: LoadedRoot | Config, options?: ExportOptions): PlanConfiguration {
  return parsed((write) => writeConfiguration(root, write, options));
}

/** Like `exportConfiguration`, but as JSON text, piece by piece, and with every digit of each number. */
export function writeConfiguration(
  root: LoadedRoot | Config,
  write: (text: string) => void,
  options: ExportOptions = {},
): void {
  const { schemas = new Map() } = options;
  const textOf = schemas.size === 0 ? schemalessText : memoize(moduleText);
  const top = configOf(root);
  const keys = new ProviderKeys(top);

  const writeModule = (config: Config): void => {
    const text = textOf(config.module, schemas);
    const calls = Array.from(config.children, ([name, child]): StreamedMember => {
      return [name, () => writeCall(child)];
    });
    writeObject(write, [
      ["outputs", text.outputs],
      ["resources", usersText(text.resources, (local) => keys.resolve(config, local))],
      ["variables", text.variables],
      // Terraform does not follow an action's key up to the module that holds the configuration.
      ["actions", usersText(text.actions, (local) => providerKey(config, local))],
      ["module_calls", calls.length > 0 ? () => writeObject(write, calls) : undefined],
    ]);
  };
  const writeCall = (child: Config): void =>
    writeObject(write, [
      ["source", ifSet(child.sourceText && maskSource(child.sourceText))],
      ["version_constraint", ifSet(child.versionConstraints?.text)],
      ...Object.entries(child.call ? callsOf(child.module)(child.call) : {}),
      ["module", child.status === "loaded" ? () => writeModule(child) : undefined],
    ]);

  writeObject(write, [
    ["provider_config", ifFilled(dictionary(keys.entries, (entry) => providerText(entry, schemas)))],
    ["root_module", () => writeModule(top)],
  ]);
}

function usersText(users: readonly ProviderUser[], keyOf: (local: string) => string): string | undefined {
  const items = users.map(({ members, localProvider }) =>
    record({ ...members, provider_config_key: JSON.stringify(keyOf(localProvider)) }),
  );
  return ifFilled(array(items));
}

function providerText(entry: ProviderEntry, schemas: ProviderSchemas): string {
  const { name, provider, alias, constraints, config, body } = entry;
  const schema = schemas.get(provider.toString())?.provider?.block;
  return record({
    name: ifSet(name),
    full_name: ifSet(provider.toString()),
    alias: ifSet(alias),
    version_constraint: ifSet(constraints),
    module_address: ifSet(config.address),
    expressions: body && ifFilled(bodyText(body, schema, ENGINES[config.module.engine], true)),
  });
}
