import { readBody, type Schema, withItems } from "../hcl/schema.js";
import type { Block, Body } from "../hcl/syntax.js";

/** Nested blocks that are merged argument by argument. Any other is replaced, with all others of its type. */
const MERGED_BLOCKS: Schema = { blocks: { lifecycle: [], _: [] }, open: true };

function generatedType(block: Block): string {
  return (block.type === "dynamic" && block.labels[0]) || block.type;
}

function overlayBody(base: Body, override: Body): Body {
  const below = readBody(base, MERGED_BLOCKS);
  const above = readBody(override, MERGED_BLOCKS);
  const merged = new Map<string, Block>();
  for (const block of [...below.blocks, ...above.blocks]) {
    const earlier = merged.get(block.type);
    merged.set(block.type, earlier ? overlay(earlier, block) : block);
  }
  const { attributes, blocks } = above.rest;
  const replaced = new Set([...attributes.map(({ name }) => name), ...blocks.map(generatedType)]);
  return withItems(
    base,
    [...below.rest.attributes.filter(({ name }) => !replaced.has(name)), ...attributes],
    [...below.rest.blocks.filter((block) => !replaced.has(generatedType(block))), ...blocks, ...merged.values()],
  );
}

/** A block as an override file changes it. */
export function overlay(base: Block, override: Block): Block {
  const { type, typeRange, labels, labelRanges, header, source, start, end } = base;
  return {
    type,
    typeRange,
    labels,
    labelRanges,
    header,
    source,
    start,
    end,
    body: overlayBody(base.body, override.body),
  };
}
