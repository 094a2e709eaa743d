import type { Report } from "../../diagnostics/diagnostic.js";
import type { Range, Source } from "../../diagnostics/source.js";
import { compact, shared } from "../compact.js";
import { reportDuplicateAttributes } from "../duplicates.js";
import type { Attribute, Block, Body, Expression } from "../syntax.js";
import { Char } from "./characters.js";
import { expression } from "./expression.js";
import { BRACKET_HEIGHT, Scanner } from "./scanner.js";
import { quotedTemplate } from "./template.js";

/**
 * Most expressions are never looked at again once they are known to be well formed, and their trees take ten times
 * the room of their text. So the parser only checks them, and builds the tree when someone first asks for it.
 */
class NativeAttribute implements Attribute {
  parsed: Expression | undefined = undefined;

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
    if (!this.parsed) pass?.parsed.push(this);
    this.parsed ??= expression(new Scanner(this.source, this.valueStart));
    return this.parsed;
  }
}

let pass: { readonly wanted: ReadonlySet<string>; readonly parsed: NativeAttribute[] } | undefined;

/**
 * Runs work that looks at expressions only once, such as decoding, and then drops the trees that it asked for. The
 * arguments that it is likely to ask for, by their `wanted` names, keep their first tree until then.
 */
export function withoutKeepingExpressions<T>(wanted: ReadonlySet<string>, work: () => T): T {
  const outer = pass;
  const parsed: NativeAttribute[] = [];
  pass = { wanted, parsed };
  try {
    return work();
  } finally {
    pass = outer;
    for (const attribute of parsed) attribute.parsed = undefined;
  }
}

class NativeBlock implements Block {
  constructor(
    readonly type: string,
    readonly labels: readonly string[],
    private readonly headerEnd: number,
    readonly body: Body,
    readonly source: Source,
    readonly start: number,
    readonly end: number,
  ) {}

  get typeRange(): Range {
    return { source: this.source, start: this.start, end: this.start + this.type.length };
  }

  get labelRanges(): readonly Range[] {
    const scanner = new Scanner(this.source, this.typeRange.end);
    return this.labels.map(() => {
      scanner.peek();
      const start = scanner.offset;
      label(scanner, "a label");
      return scanner.range(start, scanner.offset);
    });
  }

  get header(): Range {
    return { source: this.source, start: this.start, end: this.headerEnd };
  }
}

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
  const valueStart = scanner.offset;
  const isWanted = pass?.wanted.has(name) ?? false;
  scanner.builds = isWanted;
  const parsed = expression(scanner);
  scanner.builds = true;
  const result = new NativeAttribute(name, scanner.source, start, scanner.tokenEnd, valueStart);
  if (isWanted) {
    result.parsed = parsed;
    pass?.parsed.push(result);
  }
  return result;
}

/** Block = Identifier (String | Identifier)* "{" BlockBody "}" */
function block(scanner: Scanner, type: string, start: number, siblings: Block[], report: Report): void {
  const labels: string[] = [];
  let headerEnd = start + type.length;
  while (scanner.peek() !== Char.OpenBrace) {
    const expectation = labels.length > 0 ? '"{" to open the block' : '"=" for an argument or "{" for a block';
    labels.push(label(scanner, expectation));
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
    siblings.push(new NativeBlock(type, compact(labels), headerEnd, body, source, start, end));
  }
}

function label(scanner: Scanner, expectation: string): string {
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
