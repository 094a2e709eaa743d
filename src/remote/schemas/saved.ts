// Schemas as `providers schema -json` prints them, written and read.

import { BUILT_IN_SCHEMA } from "../../config/schemas/built-in.js";
import type { ParameterSchema, ProviderSchema, ProviderSchemas } from "../../config/schemas/schema-types.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { SchemaDialect } from "../../engines/engine.js";
import { DEFAULT_ENGINE, ENGINES, type EngineName } from "../../engines/engines.js";
import { withGoEscapes } from "../../hcl/values/plain.js";
import type { LoadedRoot } from "../../load/root.js";
import { providerRequirements } from "../../requirements/requirements.js";
import { sortedBy } from "../../util/collections.js";
import { Problem, quote } from "../../util/wording.js";
import type { SchemasResult } from "./reader.js";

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

const MAX_DEPTH = 100;
const TYPE_SECTIONS = ["resource_schemas", "data_source_schemas", "ephemeral_resource_schemas", "action_schemas"];

type Json = Readonly<Record<string, unknown>>;

function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether a value that may be absent is an object of objects that pass. */
function isRecordOf(value: unknown, passes: (member: Json) => boolean): boolean {
  return (
    value === undefined || (isObject(value) && Object.values(value).every((item) => isObject(item) && passes(item)))
  );
}

/** A block, or the nested type of an attribute. */
function isBlock(block: unknown, depth: number): boolean {
  return (
    depth < MAX_DEPTH &&
    isObject(block) &&
    isRecordOf(block.attributes, ({ nested_type }) => nested_type === undefined || isBlock(nested_type, depth + 1)) &&
    isRecordOf(block.block_types, (nested) => isBlock(nested.block, depth + 1))
  );
}

function isProvider(schema: Json): boolean {
  const holdsBlock = ({ block }: Json): boolean => block === undefined || isBlock(block, 0);
  return (
    isRecordOf({ own: schema.provider ?? {}, meta: schema.provider_meta ?? {} }, holdsBlock) &&
    TYPE_SECTIONS.every((section) => isRecordOf(schema[section], holdsBlock))
  );
}

/** Reads what `tftree schemas` or an engine's `providers schema -json` printed. */
export function parseSchemas(text: string): ProviderSchemas | Problem {
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    return new Problem("It is not one JSON document in UTF-8.");
  }
  const { format_version: version, provider_schemas: schemas, ...rest } = isObject(document) ? document : ({} as Json);
  // Plans and states have a format_version too.
  if (typeof version !== "string" || !isRecordOf(schemas, isProvider) || (!schemas && Object.keys(rest).length > 0))
    return new Problem('It is not what "tftree schemas" or "terraform providers schema -json" prints.');
  if (!/^[01]\./.test(version)) return new Problem(`Its format_version is ${quote(version)}, and tftree reads 1.x.`);
  return new Map(Object.entries((schemas ?? {}) as Record<string, ProviderSchema>));
}

/** Those of the saved schemas that a root requires, and a warning for each that is not among them. */
export function savedSchemasFor({ config }: LoadedRoot, saved: ProviderSchemas): SchemasResult {
  const schemas = new Map<string, ProviderSchema>();
  const diagnostics = [...providerRequirements(config)].flatMap(([fqn, { provider, origins }]) => {
    const schema = saved.get(fqn) ?? (provider.isBuiltIn ? BUILT_IN_SCHEMA : undefined);
    if (schema) schemas.set(fqn, schema);
    if (schema) return [];
    const namesake = Object.values(ENGINES)
      .map(({ defaultHost }) => defaultHost)
      .find((host) => saved.has(`${host}/${provider.namespace}/${provider.type}`));
    const advice = namesake ? `They have it from ${namesake}: see --engine.` : "Save them again.";
    const detail = `The saved schemas do not include ${fqn}, so its blocks are not checked. ${advice}`;
    return [diagnostic("schema-missing", origins[0]?.range, detail)];
  });
  return { schemas, diagnostics, complete: diagnostics.length === 0 };
}
