import { ignoreProblems, MAX_PROBLEMS, type Report } from "../diagnostics/diagnostic.js";
import type { Range, Source } from "../diagnostics/source.js";
import { ownEntry } from "../util/collections.js";
import { didYouMean, listOf, quote } from "../util/wording.js";
import { compact } from "./compact.js";
import { reportDuplicateAttributes } from "./duplicates.js";
import { jsonBlocks } from "./json/body.js";
import type { Attribute, Block, Body } from "./syntax.js";

/** What a body may hold. Reading through a schema gives the same answer for both syntaxes. */
export interface Schema {
  readonly attributes?: readonly string[];
  /** Those of `attributes` that must be set. */
  readonly required?: readonly string[];
  /** Block types, each with the names of its labels. */
  readonly blocks?: Readonly<Record<string, readonly string[]>>;
  /** Whether anything else is allowed, and left in `rest`. */
  readonly open?: boolean;
  /** A sentence to add to the error for a name that does not belong here. */
  readonly explain?: (name: string) => string | undefined;
}

/** The part of a body that a schema names. */
export class Content {
  constructor(
    readonly attributes: readonly Attribute[],
    readonly blocks: readonly Block[],
    /** What an open schema does not name. */
    readonly rest: Body,
  ) {}

  get(name: string): Attribute | undefined {
    for (const attribute of this.attributes) if (attribute.name === name) return attribute;
    return undefined;
  }

  blocksOf(type: string): Block[] {
    return this.blocks.filter((block) => block.type === type);
  }
}

function labelsOf(schema: Schema, type: string): readonly string[] | undefined {
  return ownEntry(schema.blocks, type);
}

/** Sorts a body's items by a schema, and reports what does not fit it. */
export function readBody(body: Body, schema: Schema, report: Report = ignoreProblems): Content {
  const attributes: Attribute[] = [];
  const blocks: Block[] = [];
  const otherAttributes: Attribute[] = [];
  const otherBlocks: Block[] = [];
  let unknown = 0;
  for (const attribute of body.attributes) {
    const labels = attribute.syntax === "json" ? labelsOf(schema, attribute.name) : undefined;
    if (schema.attributes?.includes(attribute.name)) attributes.push(attribute);
    else if (labels) for (const block of jsonBlocks(attribute, labels, report)) blocks.push(block);
    else if (schema.open) otherAttributes.push(attribute);
    else if (unknown++ < MAX_PROBLEMS) reportUnknown(attribute, schema, report);
  }
  if (body.syntax === "json") reportDuplicateAttributes(attributes, report);
  for (const block of body.blocks) {
    const labels = labelsOf(schema, block.type);
    if (labels?.length === block.labels.length) blocks.push(block);
    else if (labels) reportLabels(block, labels, report);
    else if (schema.open) otherBlocks.push(block);
    else if (unknown++ < MAX_PROBLEMS) reportUnknown(block, schema, report);
  }
  const untouched =
    !schema.open || (otherAttributes.length === body.attributes.length && otherBlocks.length === body.blocks.length);
  const content = new Content(attributes, blocks, untouched ? body : withItems(body, otherAttributes, otherBlocks));
  if (schema.required && !body.truncated) {
    for (const name of schema.required) {
      if (!content.get(name)) report("missing-argument", missingItemRange(body), `This block needs ${quote(name)}.`);
    }
  }
  return content;
}

/** The argument of this name in a body. It needs no schema, and reports nothing. */
export function argumentNamed(body: Body | undefined, name: string): Attribute | undefined {
  return body?.attributes.find((attribute) => attribute.name === name);
}

/** A body in the same place with other contents. */
export function withItems(body: Body, attributes: readonly Attribute[], blocks: readonly Block[]): Body {
  const { syntax, source, start, end, truncated } = body;
  return { syntax, source, start, end, attributes: compact(attributes), blocks: compact(blocks), truncated };
}

/** What stands for a file of which nothing could be read. */
export function unreadBody(source: Source): Body {
  const syntax = source.isJson ? "json" : "native";
  return { syntax, source, start: 0, end: 0, attributes: [], blocks: [], truncated: true };
}

/** The attributes of a body that may hold any names but no blocks. */
export function readAttributes(body: Body, report: Report): readonly Attribute[] {
  for (const block of body.blocks) {
    const detail = `Only arguments are allowed here. For an object, put an equals sign between ${quote(block.type)} and its brace.`;
    report("unsupported-block", block.typeRange, detail);
  }
  if (body.syntax === "native") return body.attributes;
  if (body.source.text[body.start] === "[") report("invalid-json-structure", body, "Expected one object of arguments.");
  const attributes = [...body.attributes];
  reportDuplicateAttributes(attributes, report);
  return attributes;
}

/** Where to blame an item that is not there: the opening brace, or in JSON the closing one. */
export function missingItemRange({ syntax, source, start, end }: Body): Range {
  return syntax === "json" && source.text[start] === "{"
    ? { source, start: end - 1, end }
    : { source, start, end: Math.min(start + 1, end) };
}

function reportUnknown(item: Attribute | Block, schema: Schema, report: Report): void {
  const [name, range] = "type" in item ? [item.type, item.typeRange] : [item.name, item.nameRange];
  const form = "type" in item ? "block" : item.syntax === "json" ? "property" : "argument";
  const attributes = schema.attributes ?? [];
  const blockTypes = Object.keys(schema.blocks ?? {});
  let advice = schema.explain?.(name);
  if (advice) advice = ` ${advice}`;
  else if (form === "block" && attributes.includes(name)) advice = ` It is an argument: write ${name} = ….`;
  else if (blockTypes.includes(name)) advice = ' It is a block: remove the "=".';
  else advice = didYouMean(name, [...attributes, ...blockTypes]) || " Remove it, or move it to where it belongs.";
  const detail = `There is no ${form} named ${quote(name)} here.${advice}`;
  report(form === "block" ? "unsupported-block" : "unsupported-argument", range, detail);
}

function reportLabels(block: Block, names: readonly string[], report: Report): void {
  const wanted = names.length === 0 ? "no labels" : `the label${names.length > 1 ? "s" : ""} ${listOf(names, "and")}`;
  const range = block.labelRanges[names.length] ?? block.header;
  report("wrong-label-count", range, `A ${quote(block.type)} block takes ${wanted}.`);
}
