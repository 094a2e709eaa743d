import type { Range } from "../../../diagnostics/source.js";
import { keyedElements } from "../../../hcl/evaluation/loops.js";
import type { Attribute, Body } from "../../../hcl/syntax.js";
import { deadEnd, type PathStep, type Sources } from "../../../hcl/trace/lead.js";
import { limitBehind } from "../../../hcl/values/budget.js";
import { type Derivation, derived } from "../../../hcl/values/derivation.js";
import { hasUnknownLength, setValue } from "../../../hcl/values/equality.js";
import { certain } from "../../../hcl/values/loose.js";
import { countValue } from "../../../hcl/values/number.js";
import { ANY } from "../../../hcl/values/type.js";
import {
  describe,
  markIf,
  objectValue,
  partialObject,
  stringValue,
  tupleValue,
  UNKNOWN,
  type Value,
  withFacts,
} from "../../../hcl/values/value.js";
import type { AttributeSchema, BlockSchema, NestedBlockSchema } from "../../schemas/schema-types.js";
import { asProviderKeeps, conform, shapeOf, unknownOf } from "../../schemas/shape.js";
import type { BodyLayout, NestedBody } from "./layout.js";
import type { InstanceScope } from "./names.js";

/** Works out the attribute at a path such as `.disk[0].size` once, and catches one that depends on itself. */
type Remember = (path: string, compute: () => Value) => Value;

const WORK_OF_DYNAMIC_BLOCK = 20;

function iteratorOf(key: Value, value: Value): Value {
  return objectValue(Object.entries({ key, value }));
}

/** The values in one instance of a body that goes to a provider. Each is worked out when it is asked for. */
export class BlockValues {
  constructor(
    readonly names: InstanceScope,
    readonly body: Body,
    private readonly schema?: BlockSchema,
    /** True for a block that a `dynamic` block makes from a sensitive collection. */
    readonly isSensitive = false,
    /** For a nested block. One that is not expanded stands for all that a `dynamic` block may make. */
    readonly nested?: { readonly header: Range; readonly isExpanded: boolean },
  ) {}

  get layout(): BodyLayout {
    return this.names.scope.tree.layoutOf(this.body, this.schema);
  }

  attribute(name: string): Attribute | undefined {
    return this.layout.arguments.find((argument) => argument.name === name);
  }

  /** As it is written, unless a schema gives its type. */
  argumentValue(attribute: Attribute): Value {
    const value = this.converted(attribute);
    return this.attributeSchema(attribute.name)?.type === "dynamic" ? certain(value) : value;
  }

  /** The nested blocks of a type, with `dynamic` blocks expanded. Nothing if their number is not known. */
  blocks(type: string): BlockValues[] | undefined {
    const blocks = this.blocksWithUnexpanded(type);
    return blocks.every(({ nested }) => nested?.isExpanded) ? blocks : undefined;
  }

  /** The same, with one block that is not expanded for each `dynamic` block whose collection is not known. */
  blocksWithUnexpanded(type: string): BlockValues[] {
    const schema = this.nestedSchema(type)?.block;
    return (this.layout.blocks.get(type) ?? []).flatMap((nested) => {
      const { body, header, dynamic } = nested;
      if (!dynamic) return new BlockValues(this.names, body, schema, this.isSensitive, { header, isExpanded: true });
      const made = this.expandDynamic(nested, schema);
      if (made) return made;
      const { iterator, forEach = deadEnd(header).expression } = dynamic;
      const part = (name: string): Value => derived(UNKNOWN, name, () => [this.names.evaluate(forEach)]);
      const names = this.names.withIterator(iterator, iteratorOf(part("key"), part("element")), forEach, {
        key: undefined,
      });
      return new BlockValues(names, body, schema, this.isSensitive, { header, isExpanded: false });
    });
  }

  /** For the tracer: where an argument, a nested block or a part of either is written. */
  sourcesAt(path: readonly PathStep[]): Sources {
    const { layout, names, nested } = this;
    const [first, ...rest] = path;
    if (first?.key === undefined) {
      const keys = [...layout.arguments.map(({ name }) => name), ...layout.blocks.keys()];
      return [...(nested ? [deadEnd(nested.header)] : []), ...keys.flatMap((key) => this.sourcesAt([{ key }]))];
    }
    const attribute = this.attribute(String(first.key));
    if (attribute) return { expression: names.scope.tree.expressionOf(attribute), scope: names, path: rest };
    const blocks = this.blocksWithUnexpanded(String(first.key));
    // A single block may be read with no index.
    const [index, ...inner] =
      typeof rest[0]?.key === "string" ? [{ key: blocks.length === 1 ? 0 : undefined }, ...rest] : rest;
    const block = blockAt(blocks, index?.key);
    return block ? block.sourcesAt(inner) : blocks.flatMap((any) => any.sourcesAt(inner));
  }

  /** An argument, or the nested blocks of a type as a tuple. Nothing if the body has neither. */
  get(name: string): Value | undefined {
    const attribute = this.attribute(name);
    if (attribute) return this.argumentValue(attribute);
    return this.layout.blocks.has(name) ? this.blocksAsValue(name) : undefined;
  }

  /** All that the body sets, as an object. */
  whole(): Value {
    const entries = new Map<string, Value>();
    const { layout } = this;
    for (const attribute of layout.arguments) entries.set(attribute.name, this.argumentValue(attribute));
    for (const type of layout.blocks.keys()) entries.set(type, this.blocksAsValue(type));
    return objectValue(entries);
  }

  /**
   * The object that a reference gives. What is left out or null is unknown, since the provider may have a default.
   * With `mayBeList`, the object is its own first element: only a schema tells a single block from a list of one.
   */
  asSeenByOthers(remember: Remember, from: Derivation, mayBeList = false): Value {
    const get = (name: string): Value =>
      mayBeList && name === "0" ? object : remember(`.${name}`, () => this.exported(object, name, remember));
    const keys = (): string[] => [...this.layout.arguments.map(({ name }) => name), ...this.layout.blocks.keys()];
    const object = partialObject({ get, keys }, from);
    return object;
  }

  private converted(attribute: Attribute): Value {
    const value = markIf(this.isSensitive, this.names.evaluateArgument(attribute));
    const schema = this.attributeSchema(attribute.name);
    return schema ? conform(value, schema, this.names.budget) : value;
  }

  private exported(object: Value, name: string, remember: Remember): Value {
    const attribute = this.attribute(name);
    const value = attribute && this.converted(attribute);
    if (value && value.kind !== "null") return asProviderKeeps(value, this.attributeSchema(name));
    const blocks = attribute ? undefined : this.blocks(name);
    if (!blocks?.length) return markIf(value?.sensitive, unknownOf(this.attributeSchema(name)));

    const nesting = this.nestedSchema(name)?.nesting_mode;
    const items = blocks.map((block, index) => {
      const from = { operation: "index", inputs: [object, stringValue(name), countValue(index)] };
      return block.asSeenByOthers((path, compute) => remember(`.${name}[${index}]${path}`, compute), from, !nesting);
    });
    if (nesting === "map") return UNKNOWN;
    if (nesting === "set") return setValue(ANY, items);
    if (nesting === "list") return tupleValue(items);
    // Without a schema, several blocks may be a set.
    return items.length > 1 ? withFacts(tupleValue(items), { loose: "unsorted" }) : (items[0] ?? UNKNOWN);
  }

  private blocksAsValue(type: string): Value {
    const blocks = this.blocksWithUnexpanded(type);
    const wholes = (): Value[] => blocks.map((block) => block.whole());
    const isSensitive = blocks.some((block) => block.isSensitive);
    if (blocks.every(({ nested }) => nested?.isExpanded)) return markIf(isSensitive, tupleValue(wholes()));
    const collections = (this.layout.blocks.get(type) ?? []).flatMap(({ dynamic }) => dynamic?.forEach ?? []);
    return derived(UNKNOWN, "dynamic", () => [...collections.map((each) => this.names.evaluate(each)), ...wholes()]);
  }

  private attributeSchema(name: string): AttributeSchema | undefined {
    return this.schema && shapeOf(this.schema).attributes.get(name);
  }

  private nestedSchema(type: string): NestedBlockSchema | undefined {
    return this.schema && shapeOf(this.schema).blocks.get(type);
  }

  private expandDynamic(
    { body, header, dynamic }: NestedBody,
    schema: BlockSchema | undefined,
  ): BlockValues[] | undefined {
    if (!dynamic?.forEach) return undefined;
    const { iterator: name, forEach } = dynamic;
    const { names } = this;
    const { report } = names.scope.tree;
    const collection = names.evaluate(dynamic.forEach);
    const isPrimitive = collection.kind === "unknown" && ["string", "number", "bool"].includes(collection.type.kind);
    if ((collection.kind === "unknown" && !isPrimitive) || hasUnknownLength(collection)) return undefined;
    const elements = keyedElements(collection);
    if (!elements) {
      report(
        "invalid-repetition",
        dynamic.forEach,
        `"for_each" takes a collection, but this is ${describe(collection)}.`,
      );
      return undefined;
    }
    try {
      names.budget.spend(elements.length * WORK_OF_DYNAMIC_BLOCK);
    } catch (thrown) {
      report("evaluation-limit", dynamic.forEach, `This block was not expanded, because ${limitBehind(thrown)}.`);
      return undefined;
    }
    const isSensitive = this.isSensitive || collection.sensitive;
    return elements.map(([key, value], index) => {
      const element = { key: "entries" in collection && key.kind === "string" ? key.value : index, value };
      const inner = names.withIterator(name, markIf(isSensitive, iteratorOf(key, value)), forEach, element);
      return new BlockValues(inner, body, schema, isSensitive, { header, isExpanded: true });
    });
  }
}

/** The block at an index, unless one before it may stand for any number of them. */
export function blockAt(blocks: readonly BlockValues[], index: unknown): BlockValues | undefined {
  const unexpanded = blocks.findIndex(({ nested }) => !nested?.isExpanded);
  return typeof index === "number" && (unexpanded < 0 || index < unexpanded) ? blocks[index] : undefined;
}
