import type { AttributeSchema, FunctionSchema, ProviderSchema, VersionedSchema } from "./schema-types.js";

function schemaOf(
  attributes: Record<string, readonly [string, "required" | "optional" | "computed"]>,
): VersionedSchema {
  const entries = Object.entries(attributes).map(([name, [type, use]]): [string, AttributeSchema] => [
    name,
    { type, description_kind: "plain", [use]: true },
  ]);
  return { version: 0, block: { attributes: Object.fromEntries(entries), description_kind: "plain" } };
}

function converter(type: string, result: string): FunctionSchema {
  return { return_type: result, parameters: [{ name: "value", type }] };
}

/** `terraform.io/builtin/terraform` is inside the engine, so there is no program to ask. It has no descriptions here. */
export const BUILT_IN_SCHEMA: ProviderSchema = {
  provider: { version: 0, block: { description_kind: "plain" } },
  resource_schemas: {
    terraform_data: schemaOf({
      id: ["string", "computed"],
      input: ["dynamic", "optional"],
      output: ["dynamic", "computed"],
      triggers_replace: ["dynamic", "optional"],
    }),
  },
  data_source_schemas: {
    terraform_remote_state: schemaOf({
      backend: ["string", "required"],
      config: ["dynamic", "optional"],
      defaults: ["dynamic", "optional"],
      outputs: ["dynamic", "computed"],
      workspace: ["string", "optional"],
    }),
  },
  functions: {
    decode_tfvars: converter("string", "dynamic"),
    encode_expr: converter("dynamic", "string"),
    encode_tfvars: converter("dynamic", "string"),
  },
  resource_identity_schemas: {
    terraform_data: { version: 0, attributes: { id: { type: "string", required_for_import: true } } },
  },
};
