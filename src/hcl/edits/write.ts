import type { Range } from "../../diagnostics/source.js";
import type { Block, Body } from "../syntax.js";
import { containerOf, type EditTarget } from "./container.js";
import { type Edit, indentAt, lineStart, nextLine, replaceText, startsLine } from "./edit.js";
import { insertAttributes, insertBlock, insertProperties, type Placement } from "./insert.js";
import {
  jsonBlock,
  jsonProperty,
  jsonValue,
  type NewBlock,
  nativeAttribute,
  nativeBlock,
  nativeValue,
} from "./new-text.js";

/**
 * The edit that gives an attribute a value, and adds it if it is missing. The value is an expression in native syntax,
 * also for a JSON file; `stringLiteral` makes one from text. It throws a RangeError if the value does not parse.
 */
export function setAttribute(target: EditTarget, name: string, expression: string, placement: Placement = {}): Edit {
  const present = containerOf(target).items.findLast((item) => item.name === name);
  if (!present) return addAttributes(target, new Map([[name, expression]]), placement);
  const { source, start, value } = present;
  return replaceText(value, source.isJson ? jsonValue(expression) : nativeValue(expression, indentAt(source, start)));
}

/** One edit for several attributes, all of which are missing. */
export function addAttributes(
  target: EditTarget,
  values: ReadonlyMap<string, string>,
  placement: Placement = {},
): Edit {
  const container = containerOf(target);
  if (container.source.isJson) {
    const properties = Array.from(values, ([name, value]) => jsonProperty(name, jsonValue(value)));
    return insertProperties(container, properties, placement);
  }
  const write = (indent: string): string[] =>
    Array.from(values, ([name, value]) => nativeAttribute(name, value, indent));
  return insertAttributes(container, write, placement);
}

/** The edit that removes an attribute, with the comment at the end of its line. Undefined if there is no such attribute. */
export function removeAttribute(target: EditTarget, name: string): Edit | undefined {
  const item = containerOf(target).items.findLast((candidate) => candidate.name === name);
  if (!item) return undefined;
  const { source, start, end } = item;
  const line = nextLine(source, end);
  if (source.isJson || line === undefined || !startsLine(source, start)) return replaceText(withSeparator(item), "");
  return replaceText({ source, start: lineStart(source, start), end: line }, "");
}

/** An item with the comma that parts it from its neighbour or, if it has none, with the spaces around it. */
function withSeparator({ source, start, end }: Range): Range {
  const { text } = source;
  const previous = text.slice(0, start).trimEnd().length;
  const [following = ""] = (source.isJson ? /^\s*,?\s*/ : /^[ \t]*,?[ \t]*/).exec(text.slice(end)) ?? [];
  const isFollowed = text[end + following.length] !== "}";
  // In native syntax, what ends an earlier line may be a comment.
  const startsAt = source.isJson || !startsLine(source, start) ? previous : start;
  if (following.includes(",") && isFollowed) return { source, start, end: end + following.length };
  if (text[startsAt - 1] === ",") return { source, start: startsAt - 1, end };
  return { source, start: isFollowed ? start : startsAt, end: end + following.length };
}

/** The edit that adds a block at the end of a file's body or of another block. */
export function addBlock(parent: Block | Body, block: NewBlock): Edit {
  return addBlocks(parent, [block]);
}

export function addBlocks(parent: Block | Body, blocks: readonly NewBlock[]): Edit {
  const container = containerOf(parent);
  if (container.source.isJson) return insertProperties(container, blocks.map(jsonBlock), {});
  return insertBlock(container, (indent) => [blocks.map((block) => nativeBlock(block, indent)).join(`\n\n${indent}`)]);
}
