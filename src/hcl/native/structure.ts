import type { Report } from "../../diagnostics/diagnostic.js";
import type { Range, Source } from "../../diagnostics/source.js";
import { reportDuplicateAttributes } from "../duplicates.js";
import type { Attribute, Block, Body, Expression } from "../syntax.js";
import { Char } from "./characters.js";
import { expression } from "./expression.js";
import { BRACKET_HEIGHT, Scanner } from "./scanner.js";
import { quotedTemplate } from "./template.js";

/**
 * Most expressions are never looked at again once they are known to be well formed, and their trees take ten times
 * the room of their text. So the tree is dropped, and parsed anew by whoever first asks for it.
 */
class NativeAttribute implements Attribute {
  private parsed: Expression | undefined = undefined;

  constructor(
    readonly name: string,
    readonly source: Source,
    readonly start: number,
    readonly end: number,
    private readonly valueStart: number,
  ) {}

  get syntax(): "native" {
    return "native";
  }

  get nameRange(): Range {
    return { source: this.source, start: this.start, end: this.start + this.name.length };
  }

  get expression(): Expression {
    this.parsed ??= expression(new Scanner(this.source, this.valueStart));
    return this.parsed;
  }
}

class NativeBlock implements Block {
  constructor(
    readonly type: string,
    readonly labels: readonly string[],
    readonly labelRanges: readonly Range[],
    readonly body: Body,
    readonly source: Source,
    readonly start: number,
    readonly end: number,
  ) {}

  get typeRange(): Range {
    return { source: this.source, start: this.start, end: this.start + this.type.length };
  }

  get header(): Range {
    return { source: this.source, start: this.start, end: (this.labelRanges.at(-1) ?? this.typeRange).end };
  }
}

const NOTHING: readonly never[] = [];

/** An array that grew by `push` keeps room for 16 more items. A copy does not. */
function compact<T>(items: readonly T[]): readonly T[] {
  return items.length === 0 ? NOTHING : items.slice();
}

/** Item = (Attribute | Block) Newline. The cursor stands on its first character. */
export function item(scanner: Scanner, attributes: Attribute[], blocks: Block[], report: Report): void {
  const start = scanner.offset;
  const name = scanner.name("an argument or a block");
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
  const valueStart = scanner.offset;
  return new NativeAttribute(name, scanner.source, start, expression(scanner).end, valueStart);
}

/** Block = Identifier (String | Identifier)* "{" BlockBody "}" */
function block(scanner: Scanner, type: string, start: number, siblings: Block[], report: Report): void {
  const labels: string[] = [];
  const labelRanges: Range[] = [];
  while (scanner.peek() !== Char.OpenBrace) {
    const labelStart = scanner.offset;
    const expectation = labels.length > 0 ? '"{" to open the block' : '"=" for an argument or "{" for a block';
    labels.push(scanner.at(labelStart) === Char.Quote ? quotedLabel(scanner) : scanner.name(expectation));
    labelRanges.push(scanner.range(labelStart, scanner.offset));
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
    siblings.push(new NativeBlock(type, compact(labels), compact(labelRanges), body, source, start, end));
  }
}

function quotedLabel(scanner: Scanner): string {
  const label = quotedTemplate(scanner);
  return label.kind === "string"
    ? label.value
    : scanner.fail(label, 'A label is plain text: it cannot hold "${" or "%{".');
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
