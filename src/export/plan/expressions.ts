import type { BlockSchema, NestedBlockSchema, TypeJson } from "../../config/schemas/schema-types.js";
import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import type { Engine } from "../../engines/engines.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { jsonBlocks } from "../../hcl/json/body.js";
import { peekExpression } from "../../hcl/native/nodes.js";
import type { Attribute, Block, Body, Expression } from "../../hcl/syntax.js";
import { convert } from "../../hcl/values/convert.js";
import { isInfinite } from "../../hcl/values/number.js";
import { ANY, mapValues, type Type } from "../../hcl/values/type.js";
import { innerValues, objectValue, tupleValue, UNKNOWN, type Value } from "../../hcl/values/value.js";
import { addToGroup, groupBy, ownEntry } from "../../util/collections.js";
import { array, dictionary, ifFilled, record } from "../json-text.js";
import { type Masking, masked, maskedText, withoutCredentials } from "../secrets.js";
import { planReferences } from "./references.js";

/** Most expressions are plain references and calls, which are never constant. */
function constantOf(expression: Expression): Value {
  let start = expression;
  while (start.kind === "get-attribute" || start.kind === "index") start = start.target;
  return start.kind === "variable" || start.kind === "call" ? UNKNOWN : evaluate(expression);
}

function fitsJson(value: Value): boolean {
  return value.kind === "number" ? !isInfinite(value) : value.kind !== "unknown" && innerValues(value).every(fitsJson);
}

/** Nothing for a value with a part that is unknown or infinite. */
export function constantText(value: Value, mask?: Masking | false): string | undefined {
  return fitsJson(value) ? maskedText(value, mask) : undefined;
}

/** An expression can be both constant and refer to something: `true ? 1 : var.a`, or any template in JSON. */
export function expressionText(attribute: Attribute, engine: Engine, mask?: Masking | false): string {
  const expression = peekExpression(attribute);
  return record({
    constant_value: constantText(constantOf(expression), mask),
    references: ifFilled(JSON.stringify(planReferences(expression, engine))),
  });
}

/** A body's nested blocks by type. The engines leave out `dynamic` blocks, and all that these refer to. */
function groupBlocks(body: Body): Map<string, Block[]> {
  const written = body.blocks.filter(({ type }) => type !== "dynamic");
  return groupBy(written, ({ type }) => type);
}

/** The arguments and nested blocks of a body that goes to a provider or a provisioner. Only `isSettings` are searched for credentials. */
export function bodyText(body: Body, schema: BlockSchema | undefined, engine: Engine, isSettings = false): string {
  const texts = new Map<string, string>();
  const groups = groupBlocks(body);
  for (const attribute of body.attributes) {
    const { name, syntax } = attribute;
    const nested = syntax === "json" && ownEntry(schema?.block_types, name);
    if (nested) {
      const labels = nested.nesting_mode === "map" ? ["key"] : [];
      for (const block of jsonBlocks(attribute, labels, ignoreProblems)) addToGroup(groups, block.type, block);
    } else if (syntax !== "json" || name !== "dynamic" || ownEntry(schema?.attributes, name)) {
      const { sensitive, write_only } = ownEntry(schema?.attributes, name) ?? {};
      const mask = sensitive || write_only ? masked : isSettings && ((data: unknown) => withoutCredentials(data, name));
      texts.set(name, expressionText(attribute, engine, mask));
    }
  }
  for (const [name, blocks] of groups) {
    const type = ownEntry(schema?.attributes, name)?.type;
    const nested = ownEntry(schema?.block_types, name);
    const text = (block: Block): string => bodyText(block.body, nested?.block, engine, isSettings);
    texts.set(name, type ? blocksAsArgumentText(blocks, type, engine) : blocksText(blocks, nested, text));
  }
  return dictionary(texts, String);
}

/** Only a schema says how blocks nest. Nearly all are lists or sets, which look alike here. */
function likelyNesting({ type, labels }: Block): NestedBlockSchema["nesting_mode"] {
  if (labels.length > 0) return "map";
  return type === "timeouts" ? "single" : "list";
}

function blocksText(
  blocks: readonly Block[],
  schema: NestedBlockSchema | undefined,
  text: (block: Block) => string,
): string {
  const last = blocks.at(-1) as Block;
  const nesting = schema?.nesting_mode ?? likelyNesting(last);
  if (nesting === "map") return dictionary(new Map(blocks.map((block) => [block.labels[0] ?? "", block])), text);
  return nesting === "list" || nesting === "set" ? array(blocks.map(text)) : text(last);
}

/** An argument that is a list or set of objects may be written as blocks, as `ingress` is in `aws_security_group`. */
function blocksAsArgumentText(blocks: readonly Block[], type: TypeJson, engine: Engine): string {
  const converted = convert(blocksAsValue(blocks), allOptional(type));
  return record({
    constant_value: "value" in converted ? constantText(converted.value) : undefined,
    references: ifFilled(JSON.stringify(blocks.flatMap(({ body }) => referencesOfBlock(body, engine)))),
  });
}

function blocksAsValue(blocks: readonly Block[]): Value {
  const objects = blocks.map(({ body }): Value => {
    const entries = mapValues(groupBlocks(body), blocksAsValue);
    for (const { name, expression } of body.attributes) entries.set(name, constantOf(expression));
    return objectValue(entries);
  });
  return tupleValue(objects);
}

function referencesOfBlock(body: Body, engine: Engine): string[] {
  return [
    ...body.attributes.flatMap(({ expression }) => planReferences(expression, engine)),
    ...[...groupBlocks(body).values()].flat().flatMap((block) => referencesOfBlock(block.body, engine)),
  ];
}

/** A schema's type, in which a block may leave out any attribute. */
function allOptional(json: TypeJson): Type {
  if (json === "string" || json === "number" || json === "bool") return { kind: json };
  const [kind, inner] = json;
  if (kind === "list" || kind === "set" || kind === "map") return { kind, element: allOptional(inner as TypeJson) };
  if (kind !== "object") return ANY;
  const attributes = mapValues(new Map(Object.entries(inner as Record<string, TypeJson>)), allOptional);
  return { kind, attributes, optional: mapValues(attributes, () => undefined) };
}
