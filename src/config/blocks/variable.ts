import type { Range } from "../../diagnostics/source.js";
import { keyName } from "../../hcl/edits/container.js";
import { readTypeConstraint } from "../../hcl/evaluation/type-constraint.js";
import { peekExpression } from "../../hcl/native/nodes.js";
import { asKeyword, type Reference, referencesIn } from "../../hcl/references.js";
import type { Attribute, Block, Expression } from "../../hcl/syntax.js";
import { convert } from "../../hcl/values/convert.js";
import type { Type } from "../../hcl/values/type.js";
import { UNKNOWN, type Value } from "../../hcl/values/value.js";
import { didYouMean, quote } from "../../util/wording.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { schemaFor } from "../decoder.js";
import { type Condition, decodeConditions } from "./condition.js";
import { MODULE_CALL_SCHEMA } from "./module-call.js";

/** A `variable` block. */
export interface Variable extends Declaration {
  readonly name: string;
  readonly description: string | undefined;
  /** Undefined where the block has no `type`. */
  readonly type: Type | undefined;
  /** Converted to `type`. A variable with no default is required. */
  readonly default: Value | undefined;
  readonly sensitive: boolean;
  readonly ephemeral: boolean;
  readonly nullable: boolean;
  /** `const = true`: it must have a value while the tree loads. */
  readonly constant: boolean;
  /** `const = false` is written out, which forbids its use while the tree loads. */
  readonly refusesEarlyUse: boolean;
  readonly deprecated: string | undefined;
  readonly validations: readonly Condition[];
}

const SCHEMA: DecoderSchema = {
  place: "variable",
  attributes: ["description", "type", "default", "sensitive", "ephemeral", "nullable", "const", "deprecated"],
  blocks: { validation: [] },
};

export function decodeVariable(block: Block, decoder: Decoder): Variable {
  const name = decoder.name(block);
  const callSchema = schemaFor(decoder.engine, MODULE_CALL_SCHEMA);
  if (callSchema.attributes?.includes(name) || Object.hasOwn(callSchema.blocks ?? {}, name)) {
    const detail = `${quote(name)} has a meaning of its own in a module block, so no caller could set it. Choose another name.`;
    decoder.report("reserved-name", block.labelRanges[0], detail);
  }
  const content = decoder.read(block.body, SCHEMA);
  const typeAttribute = content.get("type");
  const defaultAttribute = content.get("default");
  const type = typeAttribute && decodeType(peekExpression(typeAttribute), decoder);
  const nullable = decoder.bool(content.get("nullable")) ?? true;
  const constant = decoder.bool(content.get("const"));
  const variable: Variable = {
    name,
    description: decoder.string(content.get("description")),
    type,
    default: defaultAttribute && decodeDefault(peekExpression(defaultAttribute), type, nullable, decoder),
    sensitive: decoder.bool(content.get("sensitive")) ?? false,
    ephemeral: decoder.bool(content.get("ephemeral")) ?? false,
    nullable,
    constant: constant === true,
    refusesEarlyUse: constant === false,
    deprecated: decodeDeprecation(content.get("deprecated"), block.header, decoder),
    validations: decodeConditions(content, "validation", decoder, (validation, references) =>
      checkValidation(name, validation, references, decoder),
    ),
    block,
    range: block.header,
  };
  if (
    decoder.engine.earlyValues === "const-variables" &&
    variable.constant &&
    (variable.sensitive || variable.ephemeral)
  ) {
    decoder.report(
      "invalid-const-variable",
      variable.range,
      "A const variable can be neither sensitive nor ephemeral.",
    );
  }
  return variable;
}

function checkValidation(
  name: string,
  { condition, errorMessage }: Condition,
  references: readonly Reference[],
  decoder: Decoder,
): void {
  const isOwn = ({ root, steps: [step] }: Reference): boolean =>
    root === "var" && step?.kind === "attribute" && step.name === name;
  if (!references.some(isOwn)) {
    decoder.report(
      "invalid-validation",
      condition.expression,
      `The condition must refer to var.${name}, which it validates.`,
    );
  }
  for (const inOneArgument of [references, referencesIn(peekExpression(errorMessage))]) {
    const other = inOneArgument.find((reference) => !isOwn(reference));
    if (other) decoder.note("wide-validation", other);
  }
}

export function decodeDeprecation(
  attribute: Attribute | undefined,
  blamed: Range,
  decoder: Decoder,
): string | undefined {
  const message = decoder.string(attribute);
  if (message?.trim() === "" && decoder.engine.refusesBlankDeprecation) {
    decoder.report("blank-deprecation", blamed, 'Say in "deprecated" what to use in its place.');
  }
  return message;
}

function decodeType(expression: Expression, decoder: Decoder): Type | undefined {
  if (expression.kind === "string") {
    const example =
      expression.value === "list" || expression.value === "map" ? `${expression.value}(string)` : "string";
    decoder.report("quoted-type", expression, `Write the type without quotes, as in type = ${example}.`);
    return undefined;
  }
  const keyword = expression.kind === "call" ? undefined : asKeyword(expression);
  if (keyword === "list" || keyword === "map") return { kind: keyword, element: { kind: "any" } };
  return readTypeConstraint(expression, decoder.report);
}

function decodeDefault(expression: Expression, type: Type | undefined, nullable: boolean, decoder: Decoder): Value {
  if (type && decoder.engine.warnsOfIgnoredSettings && !expression.source.isJson)
    warnOfIgnoredAttributes(expression, type, decoder);
  return fitDefault(decoder.constant(expression), type, nullable, expression, decoder);
}

export function fitDefault(
  value: Value,
  type: Type | undefined,
  nullable: boolean,
  range: Range,
  decoder: Decoder,
): Value {
  if (value.kind === "null" && !nullable) {
    decoder.report("invalid-default", range, "The default cannot be null where nullable = false.");
  }
  const converted = type ? convert(value, type) : { value };
  if ("value" in converted) return converted.value;
  decoder.report("invalid-default", range, `The default does not fit the variable's type: ${converted.problem}.`);
  return UNKNOWN;
}

function warnOfIgnoredAttributes(expression: Expression, type: Type, decoder: Decoder): void {
  if (expression.kind === "tuple") {
    expression.items.forEach((item, index) => {
      const itemType = type.kind === "tuple" ? type.elements[index] : "element" in type ? type.element : undefined;
      if (itemType) warnOfIgnoredAttributes(item, itemType, decoder);
    });
  } else if (expression.kind === "object") {
    for (const { key, value } of expression.items) {
      const name = keyName(key);
      if (type.kind === "map") warnOfIgnoredAttributes(value, type.element, decoder);
      if (type.kind !== "object" || name === undefined) continue;
      const attributeType = type.attributes.get(name);
      if (attributeType) warnOfIgnoredAttributes(value, attributeType, decoder);
      else
        decoder.report(
          "ignored-attribute",
          key,
          `The type has no attribute ${quote(name)}, so it is dropped.${didYouMean(name, type.attributes.keys())}`,
        );
    }
  }
}
