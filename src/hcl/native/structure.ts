import { ignoreProblems, type Report } from "../../diagnostics/diagnostic.js";
import type { Source } from "../../diagnostics/source.js";
import { compact, shared, sharedList } from "../compact.js";
import { reportDuplicateAttributes } from "../duplicates.js";
import { WEIGHT_OF_ARGUMENT, WEIGHT_OF_BLOCK } from "../limits.js";
import type { Attribute, Block, Body } from "../syntax.js";
import { Char } from "./characters.js";
import { expression } from "./expression.js";
import { NativeAttribute, NativeBlock } from "./nodes.js";
import { BRACKET_HEIGHT, type Detail, Scanner } from "./scanner.js";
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
    const value = block(scanner, name, start, report);
    endOfLine(scanner, "a new line after the block");
    blocks.push(value);
  }
}

function endOfLine(scanner: Scanner, expectation: string): void {
  const next = scanner.peek();
  if (next !== Char.Newline && next !== Char.End) scanner.expected(expectation);
}

/** Every file's reader asks for the trees of these at once, so one parse is cheaper than a check and then a parse. */
function isAlwaysRead(name: string): boolean {
  return name === "type" || name === "default" || name === "description";
}

/** Attribute = Identifier "=" Expression. The cursor stands after the "=". */
function attribute(scanner: Scanner, name: string, start: number): Attribute {
  scanner.weigh(WEIGHT_OF_ARGUMENT);
  const builds = scanner.detail === "trees" || isAlwaysRead(name);
  scanner.builds = builds;
  const tree = expression(scanner);
  scanner.builds = true;
  return new NativeAttribute(name, scanner.source, start, scanner.tokenEnd, builds ? tree : undefined);
}

/** Block = Identifier Labels "{" BlockBody "}" */
function block(scanner: Scanner, type: string, start: number, report: Report): Block {
  scanner.weigh(WEIGHT_OF_BLOCK);
  const found = labels(scanner);
  const headerEnd = scanner.tokenEnd;
  const body = blockBody(scanner, report);
  const isLeftOut = type === "dynamic" && scanner.detail === "outline";
  return new NativeBlock(type, found, isLeftOut ? undefined : body, scanner.source, start, headerEnd, body.end);
}

/** Parses anew a block that is known to be well formed. */
export function blockAt(source: Source, start: number, detail: Detail): Block {
  const scanner = new Scanner(source, start);
  scanner.detail = detail;
  return block(scanner, scanner.name("a block"), start, ignoreProblems);
}

/** Labels = (String | Identifier)*. The cursor stops on the "{" that follows them. */
export function labels(scanner: Scanner): readonly string[] {
  const found: string[] = [];
  while (scanner.peek() !== Char.OpenBrace) {
    const expectation = found.length > 0 ? '"{" to open the block' : '"=" for an argument or "{" for a block';
    scanner.weigh(1);
    found.push(shared(label(scanner, expectation)));
  }
  return sharedList(found);
}

export function label(scanner: Scanner, expectation: string): string {
  if (scanner.at(scanner.offset) !== Char.Quote) return scanner.name(expectation);
  const text = quotedTemplate(scanner);
  return text.kind === "string"
    ? text.value
    : scanner.fail(text, 'A label is plain text: it cannot hold "${" or "%{".');
}

/** BlockBody = Newline Item* | Attribute? */
function blockBody(scanner: Scanner, report: Report): Body {
  const attributes: Attribute[] = [];
  const blocks: Block[] = [];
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
    reportDuplicateAttributes(attributes, report);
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
  return {
    syntax: "native",
    source: scanner.source,
    start: open,
    end: ++scanner.offset,
    attributes: compact(attributes),
    blocks: compact(blocks),
    truncated: false,
  };
}
