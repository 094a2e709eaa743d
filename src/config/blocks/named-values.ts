import type { Range } from "../../diagnostics/source.js";
import { readTypeConstraint } from "../../hcl/evaluation/type-constraint.js";
import type { Reference } from "../../hcl/references.js";
import { readAttributes } from "../../hcl/schema.js";
import type { Attribute, Block } from "../../hcl/syntax.js";
import type { Type } from "../../hcl/values/type.js";
import type { Declaration, Decoder, DecoderSchema } from "../decoder.js";
import { type Condition, decodeConditions } from "./condition.js";
import { decodeDependsOn } from "./meta-arguments.js";
import { decodeDeprecation } from "./variable.js";

/** One value of a `locals` block. */
export interface Local {
  readonly name: string;
  readonly attribute: Attribute;
  /** The name in the block. */
  readonly range: Range;
}

export function decodeLocals(block: Block, decoder: Decoder): Local[] {
  return readAttributes(block.body, decoder.report).map((attribute) => {
    const { name, nameRange: range } = attribute;
    decoder.checkName(name, range);
    return { name, attribute, range };
  });
}

/** An `output` block. */
export interface Output extends Declaration {
  readonly name: string;
  readonly description: string | undefined;
  readonly value: Attribute | undefined;
  /** Terraform's `type`. */
  readonly type: Type | undefined;
  readonly sensitive: boolean;
  readonly ephemeral: boolean;
  readonly deprecated: string | undefined;
  readonly dependsOn: readonly Reference[];
  readonly preconditions: readonly Condition[];
}

const OVERRIDE_SCHEMA: DecoderSchema = {
  place: "output",
  attributes: ["value", "description", "type", "sensitive", "ephemeral", "deprecated", "depends_on"],
  blocks: { precondition: [] },
  explain: (name) => (name === "postcondition" ? "An output can have only preconditions." : undefined),
};
const SCHEMA: DecoderSchema = { ...OVERRIDE_SCHEMA, required: ["value"] };

export function decodeOutput(block: Block, decoder: Decoder): Output {
  const content = decoder.read(block.body, decoder.inOverrideFile ? OVERRIDE_SCHEMA : SCHEMA);
  const type = content.get("type");
  const deprecated = content.get("deprecated");
  return {
    name: decoder.name(block),
    description: decoder.string(content.get("description")),
    value: content.get("value"),
    type: type && readTypeConstraint(type.expression, decoder.report),
    sensitive: decoder.bool(content.get("sensitive")) ?? false,
    ephemeral: decoder.bool(content.get("ephemeral")) ?? false,
    deprecated: deprecated && decodeDeprecation(deprecated, deprecated.expression, decoder),
    dependsOn: decodeDependsOn(content, decoder),
    preconditions: decodeConditions(content, "precondition", decoder),
    block,
    range: block.header,
  };
}
