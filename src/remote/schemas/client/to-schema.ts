// From the protocol's messages to the engines' JSON, with its keys in their order and its empty values left out.

import type {
  AttributeSchema,
  BlockSchema,
  Described,
  FunctionSchema,
  IdentitySchema,
  NestedBlockSchema,
  ParameterSchema,
  ProviderSchema,
  VersionedSchema,
} from "../../../config/schemas/schema-types.js";
import { sortedBy } from "../../../util/collections.js";
import type {
  AttributeMessage,
  BlockMessage,
  DescribedMessage,
  Entries,
  FunctionMessage,
  IdentityMessage,
  NamedMessage,
  ParameterMessage,
  ProtocolAnswers,
  SchemaMessage,
} from "./messages.js";

const NESTING_MODES = [undefined, "single", "list", "set", "map", "group"] as const;

function byName<T extends NamedMessage, U>(
  items: readonly T[],
  convert: (item: T) => U,
): Record<string, U> | undefined {
  if (items.length === 0) return undefined;
  return Object.fromEntries(sortedBy(items, ({ name }) => name).map((item) => [item.name, convert(item)]));
}

function byEntryName<T, U>(entries: Entries<T>, convert: (value: T) => U): Record<string, U> | undefined {
  return byName(entries, ({ name, value }) => convert(present(value, `a schema for ${name}`)));
}

function present<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Error(`it lacks ${what}`);
  return value;
}

function described({ description, markdown, deprecated, deprecation }: DescribedMessage): Described {
  return {
    description: description || undefined,
    description_kind: markdown ? "markdown" : "plain",
    deprecated: deprecated || undefined,
    deprecation_message: deprecation || undefined,
  };
}

function attribute(message: AttributeMessage): AttributeSchema {
  const { type, nested } = message;
  return {
    type: type ? JSON.parse(type) : undefined,
    nested_type: nested
      ? { attributes: byName(nested.attributes, attribute), nesting_mode: nestingMode(nested.nesting) }
      : undefined,
    ...described(message),
    required: message.isRequired || undefined,
    optional: message.isOptional || undefined,
    computed: message.computed || undefined,
    sensitive: message.sensitive || undefined,
    write_only: message.writeOnly || undefined,
  };
}

function nestingMode(number: number): NestedBlockSchema["nesting_mode"] {
  return present(NESTING_MODES[number], "a known nesting mode");
}

function block(message: BlockMessage | null): BlockSchema {
  if (!message) return { description_kind: "plain" };
  return {
    attributes: byName(message.attributes, attribute),
    block_types: byName(message.blocks, (nested) => ({
      nesting_mode: nestingMode(nested.nesting),
      block: block(nested.block),
      min_items: Number(nested.min) || undefined,
      max_items: Number(nested.max) || undefined,
    })),
    ...described(message),
  };
}

function versioned(message: SchemaMessage): VersionedSchema {
  return { version: Number(message.version), block: block(message.block) };
}

function parameter({ name, description, nullable, type }: ParameterMessage): ParameterSchema {
  return {
    name: name || undefined,
    description: description || undefined,
    is_nullable: nullable || undefined,
    type: JSON.parse(type),
  };
}

function signature(message: FunctionMessage): FunctionSchema {
  return {
    description: message.description || undefined,
    summary: message.summary || undefined,
    deprecation_message: message.deprecation || undefined,
    return_type: JSON.parse(present(message.result, "a function's result").type),
    parameters: message.parameters.length > 0 ? message.parameters.map(parameter) : undefined,
    variadic_parameter: message.variadic ? parameter(message.variadic) : undefined,
  };
}

function identity(message: IdentityMessage): IdentitySchema {
  return {
    version: Number(message.version),
    attributes: byName(message.attributes, ({ type, description, isRequired, isOptional }) => ({
      type: JSON.parse(type),
      description: description || undefined,
      required_for_import: isRequired || undefined,
      optional_for_import: isOptional || undefined,
    })),
  };
}

export function toProviderSchema(
  answer: ProtocolAnswers["Schemas"],
  identities: Entries<IdentityMessage>,
): ProviderSchema {
  return {
    provider: versioned(present(answer.provider, "the provider's own schema")),
    provider_meta: answer.providerMeta?.block ? versioned(answer.providerMeta) : null,
    resource_schemas: byEntryName(answer.resources, versioned),
    data_source_schemas: byEntryName(answer.dataSources, versioned),
    ephemeral_resource_schemas: byEntryName(answer.ephemerals, versioned),
    list_resource_schemas: byEntryName(answer.lists, versioned),
    functions: byEntryName(answer.functions, signature),
    resource_identity_schemas: byEntryName(identities, identity),
    action_schemas: byEntryName(answer.actions, ({ schema }) => ({ block: block(schema?.block ?? null) })),
    state_store_schemas: byEntryName(answer.stateStores, versioned),
  };
}
