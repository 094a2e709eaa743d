import { ignoreProblems } from "../../../diagnostics/diagnostic.js";
import type { Range } from "../../../diagnostics/source.js";
import { bindIterator, contentOf, isJsonDynamic, looksLikeJsonBlock } from "../../../hcl/dynamic.js";
import { jsonBlocks } from "../../../hcl/json/body.js";
import type { Attribute, Block, Body, Expression } from "../../../hcl/syntax.js";
import { addToGroup, ownEntry } from "../../../util/collections.js";
import type { BlockSchema } from "../../schemas/schema-types.js";
import type { ScopeTree } from "../tree.js";

/** A nested block, or the `content` of a `dynamic` one. */
export interface NestedBody {
  readonly body: Body;
  readonly header: Range;
  readonly dynamic?: { readonly iterator: string; readonly forEach: Expression | undefined };
}

/** The arguments and nested blocks of a provider's body, in either syntax. */
export interface BodyLayout {
  readonly arguments: readonly Attribute[];
  /** By type, in the order in which they are written. */
  readonly blocks: ReadonlyMap<string, readonly NestedBody[]>;
}

/** Without a schema, a nested block in JSON mostly looks like an argument, and is read as one. */
function labelsOfJsonBlock(
  { name, expression }: Attribute,
  schema: BlockSchema | undefined,
  blockTypes: readonly string[],
): string[] | undefined {
  if (isJsonDynamic(name, expression)) return ["type"];
  if (!schema) return blockTypes.includes(name) || looksLikeJsonBlock(expression) ? [] : undefined;
  const nested = ownEntry(schema.block_types, name);
  return nested && (nested.nesting_mode === "map" ? ["key"] : []);
}

/** The names that only a block can have: the labels of `dynamic` blocks, and those that are written twice. */
function jsonBlockTypes({ attributes }: Body): string[] {
  const seen = new Set<string>();
  return attributes.flatMap((attribute) => {
    const { syntax, name } = attribute;
    if (syntax !== "json") return [];
    if (isJsonDynamic(name, attribute.expression))
      return jsonBlocks(attribute, ["type"], ignoreProblems).flatMap(({ labels }) => labels);
    return seen.size === seen.add(name).size && attribute.expression.kind === "object" ? name : [];
  });
}

export function layOut(body: Body, schema: BlockSchema | undefined, { peeks, report }: ScopeTree): BodyLayout {
  const attributes: Attribute[] = [];
  const blocks = new Map<string, NestedBody[]>();
  const addBlock = (block: Block): void => {
    if (block.type !== "dynamic") {
      addToGroup(blocks, block.type, { body: block.body, header: block.header });
      return;
    }
    const { name: iterator, collection } = bindIterator(block, undefined);
    const content = contentOf(block, report);
    const dynamic = { iterator, forEach: content && collection };
    addToGroup(blocks, block.labels[0] ?? "", { body: (content ?? block).body, header: block.header, dynamic });
  };
  const blockTypes = jsonBlockTypes(body);
  for (const attribute of body.attributes) {
    const labels = attribute.syntax === "json" && labelsOfJsonBlock(attribute, schema, blockTypes);
    if (labels) jsonBlocks(attribute, labels, ignoreProblems).forEach(addBlock);
    else attributes.push(attribute);
  }
  for (const block of body.blocks) addBlock(peeks.block(block));
  return { arguments: attributes, blocks };
}
