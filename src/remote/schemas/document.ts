import type { ParameterSchema, ProviderSchema, ProviderSchemas } from "../../config/schemas/schema-types.js";
import type { SchemaDialect } from "../../engines/engine.js";
import type { EngineName } from "../../engines/engines.js";
import { DEFAULT_ENGINE, ENGINES } from "../../engines/engines.js";
import { withGoEscapes } from "../../hcl/values/go-json.js";
import { sortedBy } from "../../util/order.js";

/** A replacer for `JSON.stringify` that prints deprecations and variadic parameters as one engine does. */
function replacerFor({ printsDeprecationMessages, printsEmptyVariadicDescription }: SchemaDialect) {
  if (printsDeprecationMessages && !printsEmptyVariadicDescription) return undefined;
  return function (this: object, key: string, value: unknown): unknown {
    // An attribute may have one of these names too.
    if (key === "deprecation_message" && typeof value === "string")
      return printsDeprecationMessages ? value : undefined;
    const isVariadic = key === "variadic_parameter" && "return_type" in this && value !== undefined;
    if (!isVariadic || !printsEmptyVariadicDescription) return value;
    const parameter = value as ParameterSchema;
    return { ...parameter, description: parameter.description ?? "" };
  };
}

/** How to print schemas. */
export interface SchemaFormat {
  /** Whose output to match. Terraform's by default. */
  readonly engine?: EngineName | undefined;
  /** Add the schemas of `provider_meta` blocks, which the engines leave out. */
  readonly providerMeta?: boolean | undefined;
}

/** What `providers schema -json` prints. */
export function formatSchemas(
  schemas: ProviderSchemas,
  { engine = DEFAULT_ENGINE, providerMeta }: SchemaFormat = {},
): string {
  const dialect = ENGINES[engine].schemas;
  const omitted = [...(providerMeta ? [] : ["provider_meta"]), ...dialect.omittedSections];
  const entries = sortedBy(schemas, ([fqn]) => fqn).map(([fqn, schema]): [string, ProviderSchema] => [
    fqn,
    Object.fromEntries(Object.entries(schema).filter(([section]) => !omitted.includes(section))),
  ]);
  const document = {
    format_version: "1.0",
    provider_schemas: entries.length > 0 ? Object.fromEntries(entries) : undefined,
  };
  return withGoEscapes(JSON.stringify(document, replacerFor(dialect)));
}
