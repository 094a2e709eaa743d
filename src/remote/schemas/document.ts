import type { EngineName } from "../../addresses/host.js";
import { withGoEscapes } from "../../hcl/values/go-json.js";
import { sortedBy } from "../../util/order.js";
import type { ParameterSchema, ProviderSchema, ProviderSchemas } from "./schema-types.js";

const NOT_IN_OPENTOFU = [
  "list_resource_schemas",
  "resource_identity_schemas",
  "action_schemas",
  "state_store_schemas",
] as const;

/** OpenTofu prints no deprecation messages, and a variadic parameter's description even if it is empty. */
function asOpenTofuPrints(this: object, key: string, value: unknown): unknown {
  if (key === "deprecation_message" && typeof value === "string") return undefined;
  const parameter = key === "variadic_parameter" && "return_type" in this && (value as ParameterSchema | undefined);
  return parameter ? { ...parameter, description: parameter.description ?? "" } : value;
}

/** What `providers schema -json` prints. `providerMeta` adds the schemas of `provider_meta` blocks, which it omits. */
export function formatSchemas(
  schemas: ProviderSchemas,
  { engine = "terraform", providerMeta = false }: { engine?: EngineName; providerMeta?: boolean } = {},
): string {
  const omitted = [...(providerMeta ? [] : ["provider_meta"]), ...(engine === "opentofu" ? NOT_IN_OPENTOFU : [])];
  const entries = sortedBy(schemas, ([fqn]) => fqn).map(([fqn, schema]): [string, ProviderSchema] => [
    fqn,
    Object.fromEntries(Object.entries(schema).filter(([section]) => !omitted.includes(section))),
  ]);
  const document = {
    format_version: "1.0",
    provider_schemas: entries.length > 0 ? Object.fromEntries(entries) : undefined,
  };
  return withGoEscapes(JSON.stringify(document, engine === "opentofu" ? asOpenTofuPrints : undefined));
}
