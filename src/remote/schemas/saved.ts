import { BUILT_IN_SCHEMA } from "../../config/schemas/built-in.js";
import type { ProviderSchema, ProviderSchemas } from "../../config/schemas/schema-types.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { ENGINES } from "../../engines/engines.js";
import type { LoadedRoot } from "../../load/root.js";
import { providerRequirements } from "../../requirements/requirements.js";
import { Problem } from "../../util/problem.js";
import { quote } from "../../util/wording.js";
import type { SchemasResult } from "./reader.js";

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
