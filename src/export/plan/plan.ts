import { formatSteps } from "../../addresses/target.js";
import type { Config } from "../../config/config.js";
import { ENGINES } from "../../engines/engines.js";
import { certain } from "../../hcl/values/loose.js";
import { isSensitive } from "../../hcl/values/measure.js";
import type { Value } from "../../hcl/values/value.js";
import { expandImport } from "../../instances/imports.js";
import { instancesOf } from "../../instances/instances.js";
import { type InstanceListing, type ListingFilter, listInstances } from "../../instances/listing.js";
import type { ModuleInstance } from "../../instances/module-instance.js";
import type { ResourceInstance } from "../../instances/resource-instance.js";
import type { LoadedRoot } from "../../load/root.js";
import { addToGroup } from "../../util/collections.js";
import { dictionary, ifFilled, ifSet, type Members, parsed, record, writeArray, writeObject } from "../json-text.js";
import { type ExportOptions, writeConfiguration } from "./configuration.js";
import { resourceSchema } from "./module-text.js";
import { changeMembers, knownText, outputChangeMembers, plannedOutputMembers, withLeftOut } from "./planned.js";
import type { Plan } from "./types.js";

export const EVERYTHING: ListingFilter = { hasType: () => true, addresses: [] };

/** An instance in both of the places where a plan has it. */
interface InstanceText {
  readonly planned: string;
  readonly change: string;
}

/** What `show -json` gives for a first plan of this root, one with no state. Numbers are JavaScript's. */
export function exportPlan(root: LoadedRoot | Config, options?: ExportOptions): Plan {
  return parsed((write) => writePlan(root, write, options));
}

/** Like `exportPlan`, but as JSON text, piece by piece, and with every digit of each number. */
export function writePlan(root: LoadedRoot | Config, write: (text: string) => void, options: ExportOptions = {}): void {
  writeListing(listInstances(instancesOf(root, options), EVERYTHING), write, options);
}

export function writeListing(listing: InstanceListing, write: (text: string) => void, options: ExportOptions): void {
  const { root } = listing.instances;
  const { module, inputs } = root.config;
  const imports = importsOf(root);
  const texts = new Map(listing.resources.map((instance) => [instance, instanceText(instance, imports, options)]));
  const outputs = [...listing.outputs].filter(([name]) => !module.outputs.get(name)?.ephemeral);
  const variables = [...module.variables.keys()].map((name) => [name, root.variable(name) as Value] as const);
  const deferred = listing.unexpanded.map(({ address }) =>
    record({ reason: '"instance_count_unknown"', resource_change: record({ address: JSON.stringify(address) }) }),
  );
  const writePlanned = (): void =>
    writeObject(write, [
      ["outputs", ifFilled(dictionary(outputs, (value) => record(plannedOutputMembers(value))))],
      ["root_module", () => writeModules(root, texts, write)],
    ]);
  writeObject(write, [
    ["format_version", '"1.2"'],
    ["terraform_version", JSON.stringify(inputs.engineVersion ?? `${ENGINES[module.engine].releases.newest}.0`)],
    ["variables", ifFilled(dictionary(variables, (value) => record({ value: knownText(value) })))],
    ["planned_values", writePlanned],
    ["resource_changes", () => writeArray(write, texts.values(), ({ change }) => write(change))],
    ["deferred_changes", deferred.length > 0 ? () => writeArray(write, deferred, write) : undefined],
    ["output_changes", ifFilled(dictionary(outputs, (value) => record(outputChangeMembers(value))))],
    ["configuration", () => writeConfiguration(root.config, write, options)],
    ["complete", String(root.config.complete && deferred.length === 0)],
  ]);
}

/** By address, the `importing` of each instance that an `import` block names. */
function importsOf({ config, planScope }: ModuleInstance): Map<string, string> {
  const imports = new Map<string, string>();
  for (const block of config.module.imports) {
    for (const { to, turn } of expandImport(block, planScope) ?? []) {
      const id = block.id && certain(planScope.evaluate(block.id.expression, turn));
      const isShown = id?.kind === "string" && !isSensitive(id);
      if (to) imports.set(formatSteps(to), record(isShown ? { id: knownText(id) } : { unknown: "true" }));
    }
  }
  return imports;
}

function instanceText(
  instance: ResourceInstance,
  imports: Map<string, string>,
  { schemas }: ExportOptions,
): InstanceText {
  const { address, mode, type, name, key, resource, module } = instance;
  const schema = resourceSchema(resource, schemas);
  const value = withLeftOut(instance.values(), module.planScope.schemaOf(resource), true);
  const identity: Members = {
    address: ifSet(address),
    mode: ifSet(mode),
    type: ifSet(type),
    name: ifSet(name),
    index: key === undefined ? undefined : JSON.stringify(key),
    provider_name: ifSet(resource.provider.toString()),
  };
  // Only the provider could tell whether what is imported needs a change, or read a data source before the apply.
  const importing = imports.get(address);
  const change = changeMembers(mode === "data" ? "read" : importing ? "update" : "create", value);
  return {
    planned: record({
      ...identity,
      schema_version: String(schema?.version ?? 0),
      values: change.after,
      sensitive_values: change.after_sensitive,
    }),
    change: record({ ...identity, module_address: ifSet(module.address), change: record({ ...change, importing }) }),
  };
}

/** A plan lists a module only if it has instances in it or below it. */
function writeModules(
  root: ModuleInstance,
  texts: Map<ResourceInstance, InstanceText>,
  write: (text: string) => void,
): void {
  const resources = new Map<ModuleInstance, string[]>();
  const children = new Map<ModuleInstance, ModuleInstance[]>();
  const listed = new Set<ModuleInstance>();
  for (const [instance, { planned }] of texts) {
    addToGroup(resources, instance.module, planned);
    for (let module = instance.module; module.parent && !listed.has(module); module = module.parent) {
      listed.add(module);
      addToGroup(children, module.parent, module);
    }
  }
  const writeModule = (module: ModuleInstance): void => {
    const [own, below] = [resources.get(module), children.get(module)];
    writeObject(write, [
      ["address", ifSet(module.address)],
      ["resources", own && (() => writeArray(write, own, write))],
      ["child_modules", below && (() => writeArray(write, below, writeModule))],
    ]);
  };
  writeModule(root);
}
