import type { AttributeSchema, Described } from "../../config/schemas/schema-types.js";
import type { Report } from "../../diagnostics/diagnostic.js";
import { type Range, textOf } from "../../diagnostics/source.js";
import type { Attribute, Expression, ObjectExpression } from "../../hcl/syntax.js";
import { didYouMean, quote } from "../../util/wording.js";

export function checkDeprecation(name: string, range: Range, schema: Described, report: Report): void {
  if (!schema.deprecated) return;
  const message = `${schema.deprecation_message ?? ""}`.trim();
  const advice = message
    ? `The provider says: ${quote(message)}`
    : "See the provider's documentation for what replaces it.";
  report("deprecated-by-provider", range, `${quote(name)} is deprecated. ${advice}`);
}

function isReadOnly({ computed, optional, required }: AttributeSchema): boolean {
  return Boolean(computed && !optional && !required);
}

/** Anything else, such as a variable, may turn out null. */
function isSurelySet(value: Expression): boolean {
  if (value.kind === "template") return !value.passthrough;
  if (value.kind === "json-string") return !value.value.startsWith("${");
  return ["string", "number", "literal", "tuple", "object", "for", "unary", "binary"].includes(value.kind);
}

function checkValue(name: string, range: Range, value: Expression, schema: AttributeSchema, report: Report): void {
  if (value.kind === "literal" && value.value === null) {
    if (schema.required) report("missing-provider-argument", range, `${quote(name)} cannot be null.`);
    return;
  }
  if (isReadOnly(schema) && isSurelySet(value))
    report("read-only-argument", range, `The provider works out ${quote(name)} itself. Remove this argument.`);
  checkDeprecation(name, range, schema, report);
  checkNested(value, schema, report);
}

/** An argument that the schema knows. Its value is not evaluated: only what is written out counts. */
export function checkArgument(attribute: Attribute, schema: AttributeSchema, report: Report): void {
  // An expression is parsed on first use, and most need not be.
  if (schema.deprecated || schema.nested_type || isReadOnly(schema) || textOf(attribute).endsWith("null"))
    checkValue(attribute.name, attribute.nameRange, attribute.expression, schema, report);
}

function checkNested(value: Expression, { nested_type: nested }: AttributeSchema, report: Report): void {
  if (!nested) return;
  let objects: readonly Expression[] = [];
  if (nested.nesting_mode === "single") objects = [value];
  else if (value.kind === "tuple" && nested.nesting_mode !== "map") objects = value.items;
  else if (value.kind === "object" && nested.nesting_mode === "map") objects = value.items.map((item) => item.value);
  const attributes = new Map(Object.entries(nested.attributes ?? {}));
  for (const object of objects) if (object.kind === "object") checkObject(object, attributes, report);
}

function writtenKey(key: Expression): string | undefined {
  if (key.kind === "key") return key.name;
  return key.kind === "string" || (key.kind === "json-string" && !/[$%]\{/.test(key.value)) ? key.value : undefined;
}

function checkObject(object: ObjectExpression, attributes: ReadonlyMap<string, AttributeSchema>, report: Report): void {
  const names = object.items.map(({ key, value }) => {
    const name = writtenKey(key);
    if (name === undefined) return name;
    const schema = attributes.get(name);
    if (schema) {
      checkValue(name, key, value, schema, report);
    } else {
      const detail = `This object has no attribute ${quote(name)}, and the engine drops it without a word.`;
      report("ignored-object-key", key, detail + didYouMean(name, attributes.keys()));
    }
    return name;
  });
  if (names.includes(undefined)) return;
  const brace = { source: object.source, start: object.start, end: object.start + 1 };
  for (const [name, { required }] of attributes)
    if (required && !names.includes(name))
      report("missing-provider-argument", brace, `This object needs ${quote(name)}.`);
}
