import { formatLocalProvider } from "../../addresses/provider.js";
import type { ResourceMode } from "../../addresses/target.js";
import type { Action } from "../../config/blocks/action.js";
import type { Repetition } from "../../config/blocks/meta-arguments.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Output } from "../../config/blocks/named-values.js";
import type { Resource } from "../../config/blocks/resource.js";
import type { Variable } from "../../config/blocks/variable.js";
import type { Module } from "../../config/module.js";
import type { ProviderSchemas, VersionedSchema } from "../../config/schemas/schema-types.js";
import { schemaOfType } from "../../config/schemas/shape.js";
import { ENGINES, type Engine } from "../../engines/engines.js";
import type { Reference } from "../../hcl/references.js";
import type { Attribute } from "../../hcl/syntax.js";
import { typeToJson } from "../../hcl/values/type.js";
import { sortedBy } from "../../util/collections.js";
import { array, dictionary, ifFilled, ifSet, type Members, record } from "../json-text.js";
import { isSecret, masked } from "../secrets.js";
import { bodyText, constantText, expressionText } from "./expressions.js";
import { planDependencies } from "./references.js";

/** A resource or an action, all but its `provider_config_key`. */
export interface ProviderUser {
  readonly members: Members;
  /** `aws` or `aws.west` */
  readonly localProvider: string;
}

/** The JSON of a module, as far as it is the same wherever the module is called. */
export interface ModuleText {
  readonly outputs: string | undefined;
  readonly variables: string | undefined;
  readonly resources: readonly ProviderUser[];
  readonly actions: readonly ProviderUser[];
}

export function moduleText(module: Module, schemas: ProviderSchemas): ModuleText {
  const engine = ENGINES[module.engine];
  const modes: ResourceMode[] = ["managed", "data"];
  if (engine.plan.listsEphemeralResources) modes.push("ephemeral");
  const resources = sortedBy(module.resources.values(), ({ address }) => address);
  return {
    outputs: ifFilled(dictionary(module.outputs, (output) => outputText(output, engine))),
    variables: ifFilled(dictionary(module.variables, (variable) => variableText(variable, engine))),
    resources: modes
      .flatMap((mode) => resources.filter((resource) => resource.mode === mode))
      .map((resource) => providerUser(resource, resourceMembers(resource, schemas, engine))),
    actions: sortedBy(module.actions.values(), ({ address }) => address).map((action) =>
      providerUser(action, repetition(action, engine)),
    ),
  };
}

function providerUser({ address, type, name, providerName, providerReference }: Resource | Action, own: Members) {
  return {
    members: { address: ifSet(address), type: ifSet(type), name: ifSet(name), ...own },
    localProvider: formatLocalProvider({ name: providerName, alias: providerReference?.alias }),
  };
}

export function resourceSchema(
  { provider, mode, type }: Resource,
  schemas: ProviderSchemas | undefined,
): VersionedSchema | undefined {
  return schemaOfType(schemas?.get(provider.toString()), mode, type);
}

function resourceMembers(resource: Resource, schemas: ProviderSchemas, engine: Engine): Members {
  const schema = resourceSchema(resource, schemas);
  const provisioners = resource.provisioners.map(({ type, body }) =>
    record({ type: ifSet(type), expressions: ifFilled(bodyText(body, undefined, engine, true)) }),
  );
  return {
    mode: ifSet(resource.mode),
    provisioners: ifFilled(array(provisioners)),
    expressions: ifFilled(bodyText(resource.body, schema?.block, engine)),
    schema_version: JSON.stringify(schema?.version ?? 0),
    ...repetition(resource, engine),
    depends_on: dependsOn(resource.dependsOn, engine),
  };
}

export function callMembers(call: ModuleCall, called: Module): Members {
  const engine = ENGINES[called.engine];
  const inputs = new Map(call.body.attributes.map((attribute) => [attribute.name, attribute]));
  return {
    expressions: ifFilled(
      dictionary(inputs, (attribute) =>
        expressionText(attribute, engine, isSecret(called.variables.get(attribute.name)) && masked),
      ),
    ),
    ...repetition(call, engine),
    depends_on: dependsOn(call.dependsOn, engine),
  };
}

function repetition({ count, forEach }: Repetition, engine: Engine): Members {
  const text = (attribute: Attribute | undefined) => attribute && ifFilled(expressionText(attribute, engine));
  return { count_expression: text(count), for_each_expression: text(forEach) };
}

function dependsOn(references: readonly Reference[], engine: Engine): string | undefined {
  return ifFilled(JSON.stringify(planDependencies(references, engine)));
}

function described({ description, sensitive, ephemeral, deprecated }: Output | Variable, engine: Engine): Members {
  const shared = { description: ifSet(description), sensitive: ifSet(sensitive) };
  if (!engine.plan.describesInterface) return shared;
  return { ...shared, ephemeral: ifSet(ephemeral), deprecated: ifSet(deprecated) };
}

function outputText(output: Output, engine: Engine): string {
  return record({
    expression: output.value && expressionText(output.value, engine, isSecret(output) && masked),
    depends_on: dependsOn(output.dependsOn, engine),
    ...described(output, engine),
  });
}

function variableText(variable: Variable, engine: Engine): string {
  const { type, default: value } = variable;
  const inFull = engine.plan.describesInterface;
  return record({
    type: inFull && type && type.kind !== "any" ? JSON.stringify(typeToJson(type)) : undefined,
    default: value && constantText(value, isSecret(variable) && masked),
    required: ifSet(inFull && !value),
    ...described(variable, engine),
  });
}
