import { ignoreProblems, type Report } from "../../diagnostics/diagnostic.js";
import type { Source } from "../../diagnostics/source.js";
import { compact, shared } from "../compact.js";
import { reportDuplicateAttributes } from "../duplicates.js";
import type { Attribute, Block, Body } from "../syntax.js";
import { Char } from "./characters.js";
import { expression } from "./expression.js";
import { isWanted, NativeAttribute, NativeBlock } from "./nodes.js";
import { BRACKET_HEIGHT, Scanner } from "./scanner.js";
import { quotedTemplate } from "./template.js";

/** Item = (Attribute | Block) Newline. The cursor stands on its first character. */
export function item(scanner: Scanner, attributes: Attribute[], blocks: Block[], report: Report): void {
  const start = scanner.offset;
  const name = shared(scanner.name("an argument or a block"));
  if (scanner.acceptEquals()) {
    const value = attribute(scanner, name, start);
    if (scanner.next !== Char.Newline) endOfLine(scanner, "a new line after the argument's value");
    attributes.push(value);
  } else {
    block(scanner, name, start, blocks, report);
    endOfLine(scanner, "a new line after the block");
  }
}

function endOfLine(scanner: Scanner, expectation: string): void {
  const next = scanner.peek();
  if (next !== Char.Newline && next !== Char.End) scanner.expected(expectation);
}

/** Attribute = Identifier "=" Expression */
function attribute(scanner: Scanner, name: string, start: number): Attribute {
  const builds = isWanted(name);
  scanner.builds = builds;
  const parsed = expression(scanner);
  scanner.builds = true;
  const result = new NativeAttribute(name, scanner.source, start, scanner.tokenEnd);
  if (builds) result.keep(parsed);
  return result;
}

/** Block = Identifier (String | Identifier)* "{" BlockBody "}" */
function block(scanner: Scanner, type: string, start: number, siblings: Block[], report: Report): void {
  const labels: string[] = [];
  let headerEnd = start + type.length;
  while (scanner.peek() !== Char.OpenBrace) {
    const expectation = labels.length > 0 ? '"{" to open the block' : '"=" for an argument or "{" for a block';
    labels.push(shared(label(scanner, expectation)));
    headerEnd = scanner.offset;
  }
  const { source, offset: open } = scanner;
  const attributes: Attribute[] = [];
  const blocks: Block[] = [];
  let truncated = true;
  try {
    blockBody(scanner, attributes, blocks, report);
    truncated = false;
  } finally {
    // What stands before a syntax error still counts.
    reportDuplicateAttributes(attributes, report);
    const end = Math.min(scanner.offset, scanner.text.length);
    const body: Body = {
      syntax: "native",
      source,
      start: open,
      end,
      attributes: compact(attributes),
      blocks: compact(blocks),
      truncated,
    };
    siblings.push(new NativeBlock(type, compact(labels), body, source, start, headerEnd, end));
  }
}

/** Parses anew a block that is known to be well formed. */
export function blockAt(source: Source, start: number): Block {
  const scanner = new Scanner(source, start);
  const found: Block[] = [];
  block(scanner, scanner.name("a block"), start, found, ignoreProblems);
  return found[0] as Block;
}

export function label(scanner: Scanner, expectation: string): string {
  if (scanner.at(scanner.offset) !== Char.Quote) return scanner.name(expectation);
  const text = quotedTemplate(scanner);
  return text.kind === "string"
    ? text.value
    : scanner.fail(text, 'A label is plain text: it cannot hold "${" or "%{".');
}

/** BlockBody = Newline Item* | Attribute? */
function blockBody(scanner: Scanner, attributes: Attribute[], blocks: Block[], report: Report): void {
  const open = scanner.offset++;
  scanner.peak = scanner.depth;
  scanner.grow(BRACKET_HEIGHT);
  scanner.depth += BRACKET_HEIGHT;
  const first = scanner.peek();
  if (first === Char.Newline || first === Char.CloseBrace || first === Char.End) {
    for (let next = scanner.peekPastNewlines(); next !== Char.CloseBrace; next = scanner.peekPastNewlines()) {
      if (next === Char.End) scanner.expectedOrUnclosed('"}"', open);
      item(scanner, attributes, blocks, report);
    }
  } else {
    const start = scanner.offset;
    const name = scanner.name("an argument or a new line");
    if (!scanner.acceptEquals()) scanner.expected('"=", since a block on one line can hold only one argument');
    attributes.push(attribute(scanner, name, start));
    if (scanner.peek() !== Char.CloseBrace) {
      scanner.expectedOrUnclosed('"}", since a block that starts on one line can hold only one argument', open);
    }
  }
  scanner.depth -= BRACKET_HEIGHT;
  scanner.offset++;
}
