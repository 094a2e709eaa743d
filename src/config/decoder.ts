import { ignoreProblems, type Report } from "../diagnostics/diagnostic.js";
import { type Range, span } from "../diagnostics/source.js";
import { type Engine, otherEngineAdvice } from "../engines/engines.js";
import { FEATURE_NAMES, FEATURES, type FeatureName } from "../engines/features.js";
import { hasFeature } from "../engines/releases.js";
import { evaluate } from "../hcl/evaluation/evaluate.js";
import { quotedExpression } from "../hcl/json/string.js";
import { isIdentifier } from "../hcl/native/characters.js";
import { peekExpression } from "../hcl/native/nodes.js";
import { asKeyword, callsIn, referencesIn } from "../hcl/references.js";
import { type Content, readBody, type Schema } from "../hcl/schema.js";
import type { Attribute, Block, Body, Expression, ObjectItem } from "../hcl/syntax.js";
import { convert } from "../hcl/values/convert.js";
import type { Value } from "../hcl/values/value.js";
import { memoize } from "../util/memoize.js";
import { listOf, quote } from "../util/wording.js";
import type { FeatureUse } from "./releases/feature-use.js";

/** What every model of a block has. */
export interface Declaration {
  /** The block as written, with any overrides applied. Any argument can be read from its body. */
  readonly block: Block;
  /** The type and labels of the block. */
  readonly range: Range;
}

/** What the decoders of one file share: its engine, where problems go, and ways to read constant arguments. */
export class Decoder {
  constructor(
    readonly engine: Engine,
    readonly report: Report,
    readonly inOverrideFile = false,
    /** Decoders follow the newest release, and note here what an older one may lack. */
    readonly features: FeatureUse[] = [],
  ) {}

  /** A decoder of the same file whose problems go elsewhere. */
  reportingTo(report: Report): Decoder {
    return new Decoder(this.engine, report, this.inOverrideFile, this.features);
  }

  read(body: Body, shared: DecoderSchema): Content {
    const schema = schemaFor(this.engine, shared);
    const content = readBody(body, schema, this.report);
    if (schema.features?.size) {
      for (const { name, nameRange } of content.attributes) this.note(schema.features.get(name), nameRange);
      for (const { type, typeRange } of content.blocks) this.note(schema.features.get(type), typeRange);
    }
    return content;
  }

  /** Whether any release of the engine has a feature. */
  has(feature: FeatureName): boolean {
    return hasFeature(this.engine, feature);
  }

  note(feature: FeatureName | undefined, range: Range): void {
    if (feature) this.features.push({ feature, range: span(range) });
  }

  /** Notes the use of a feature, or refuses it if only the other engine has it. */
  require(feature: FeatureName, range: Range): void {
    if (this.has(feature)) {
      this.note(feature, range);
    } else {
      const detail = `${this.engine.title} does not have ${FEATURES[feature].title}. ${otherEngineAdvice(this.engine)}`;
      this.report("unsupported-feature", range, detail);
    }
  }

  /** A decoder whose problems count only in the releases that lack a feature. */
  unless(feature: FeatureName): Decoder {
    if (!this.has(feature)) return this;
    return this.reportingTo((code, range, detail) => {
      if (range) this.features.push({ feature, range: span(range), mistake: { code, detail } });
    });
  }

  /** A label that must be a valid name. */
  name(block: Block, index = 0): string {
    const name = block.labels[index] ?? "";
    if (!isIdentifier(name)) this.checkName(name, block.labelRanges[index] ?? block.header);
    return name;
  }

  checkName(name: string, range: Range): void {
    if (isIdentifier(name)) return;
    const rule =
      "A name starts with a letter or an underscore, and holds only letters, digits, underscores and dashes.";
    this.report("invalid-name", range, `${quote(name)} is not a valid name. ${rule}`);
  }

  /** The first block of a type that may appear only once. */
  single(content: Content, type: string): Block | undefined {
    let first: Block | undefined;
    for (const block of content.blocks) {
      if (block.type !== type) continue;
      if (first) {
        const related = [{ message: "The first one is here", range: first.header }];
        this.report(
          "duplicate-block",
          block.header,
          `Only one ${quote(type)} block is allowed here. Merge them.`,
          related,
        );
      }
      first ??= block;
    }
    return first;
  }

  /** Refuses the named arguments and blocks, which the engine keeps for itself. */
  reserved(content: Content, ...names: string[]): void {
    const refuse = (name: string, range: Range): void => {
      const advice = 'To pass it on under that name, put it in a block named "_".';
      this.report("reserved-name", range, `${this.engine.title} reserves the name ${quote(name)} here. ${advice}`);
    };
    for (const attribute of content.attributes)
      if (names.includes(attribute.name)) refuse(attribute.name, attribute.nameRange);
    for (const block of content.blocks) if (names.includes(block.type)) refuse(block.type, block.typeRange);
  }

  /** The value of an expression in which no variable or function is allowed. */
  constant(expression: Expression): Value {
    return evaluate(expression, undefined, this.report);
  }

  string(attribute: Attribute | undefined): string | undefined {
    if (!attribute) return undefined;
    const expression = peekExpression(attribute);
    const value = this.primitive(attribute.name, expression, this.constant(expression), "string");
    return value?.kind === "string" ? value.value : undefined;
  }

  bool(attribute: Attribute | undefined): boolean | undefined {
    if (!attribute) return undefined;
    const expression = peekExpression(attribute);
    const value = this.primitive(attribute.name, expression, this.constant(expression), "bool");
    return value?.kind === "bool" ? value.value : undefined;
  }

  /** Converts a value to a string or a bool. An unknown value has been reported already. */
  primitive(name: string, range: Range, value: Value, kind: "string" | "bool"): Value | undefined {
    if (value.kind === kind || value.kind === "unknown") return value;
    const converted = convert(value, { kind });
    if ("value" in converted && converted.value.kind === kind) return converted.value;
    this.report("wrong-type", range, `Set ${quote(name)} to ${kind === "bool" ? "true or false" : "a string"}.`);
    return undefined;
  }

  /** One of a few keywords. The first is the default. */
  choice<const T extends string>(
    attribute: Attribute | undefined,
    choices: readonly [T, ...T[]],
    mayBeQuoted = false,
  ): T {
    if (!attribute) return choices[0];
    const { name, expression } = attribute;
    const keyword = asKeyword(mayBeQuoted ? this.unquoted(expression, "quoted-keyword") : expression);
    const choice = choices.find((known) => known === keyword);
    if (!choice)
      this.report("invalid-keyword", expression, `Set ${quote(name)} to ${listOf(choices)}, without quotes.`);
    return choice ?? choices[0];
  }

  /** The items of a list that must be written out. */
  list(attribute: Pick<Attribute, "name" | "expression"> | undefined): readonly Expression[] {
    if (!attribute) return [];
    const { expression } = attribute;
    if (expression.kind === "tuple") return expression.items;
    this.report(
      "static-list-required",
      expression,
      `Write ${quote(attribute.name)} as a list in square brackets. It cannot be computed.`,
    );
    return [];
  }

  /** The items of an object that must be written out. */
  map(attribute: Attribute | undefined): readonly ObjectItem[] {
    if (!attribute) return [];
    const { expression } = attribute;
    if (expression.kind === "object") return expression.items;
    this.report(
      "static-map-required",
      expression,
      `Write ${quote(attribute.name)} as an object in braces. It cannot be computed.`,
    );
    return [];
  }

  /** Accepts the quotes that Terraform 0.11 wanted around references and keywords, and gives what is inside them. */
  unquoted(expression: Expression, code: "quoted-reference" | "quoted-keyword" = "quoted-reference"): Expression {
    if (expression.kind !== "string") return expression;
    this.report(code, expression, "Remove the quotes.");
    return quotedExpression(expression, ignoreProblems) ?? expression;
  }
}

/** What a block may hold in any release of either engine. Features name its arguments and blocks by its `place`. */
export interface DecoderSchema extends Schema {
  readonly place?: string;
}

/** What a block may hold in the newest release of one engine. */
export interface EngineSchema extends Schema {
  /** By argument or block type, the feature that brought it. */
  readonly features?: ReadonlyMap<string, FeatureName>;
}

const FEATURES_BY_SYNTAX = new Map(
  FEATURE_NAMES.flatMap((feature) => (FEATURES[feature].syntax ?? []).map((written) => [written, feature] as const)),
);

const narrowed = /* @__PURE__ */ memoize((shared: DecoderSchema) =>
  memoize((engine: Engine) => narrow(shared, engine)),
);

export function schemaFor(engine: Engine, shared: DecoderSchema): EngineSchema {
  return shared.place === undefined ? shared : narrowed(shared)(engine);
}

function narrow(
  { place, attributes = [], blocks = {}, required, open, explain }: DecoderSchema,
  engine: Engine,
): EngineSchema {
  const features = new Map<string, FeatureName>();
  const foreign = new Set<string>();
  for (const name of [...attributes, ...Object.keys(blocks)]) {
    const feature = FEATURES_BY_SYNTAX.get(`${place}.${name}`);
    if (feature && hasFeature(engine, feature)) features.set(name, feature);
    else if (feature) foreign.add(name);
  }
  return {
    attributes: attributes.filter((name) => !foreign.has(name)),
    blocks: Object.fromEntries(Object.entries(blocks).filter(([type]) => !foreign.has(type))),
    required: required ?? [],
    open: open ?? false,
    explain: (name) => (foreign.has(name) ? otherEngineAdvice(engine) : explain?.(name)),
    features,
  };
}

/** Whether the value of an expression needs a reference or a function, which older releases allow in fewer places. */
export function isComputed(expression: Expression): boolean {
  if (expression.kind === "string" || expression.kind === "literal") return false;
  if (referencesIn(expression).length === 0 && callsIn(expression).length === 0) return false;
  // Where only constants are allowed, a JSON template is taken for plain text, which is never what was meant.
  if (expression.source.isJson) return true;
  // The branch of a conditional that is not taken needs nothing.
  let fails = false;
  evaluate(expression, undefined, () => {
    fails = true;
  });
  return fails;
}
