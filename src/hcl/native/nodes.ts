import { formatRange, INSPECT, type Range, type Source, Span } from "../../diagnostics/source.js";
import type { Attribute, Block, Body, Expression } from "../syntax.js";
import { expression } from "./expression.js";
import { Scanner } from "./scanner.js";
import { label } from "./structure.js";

/**
 * An expression's tree takes ten times the room of its text, and most are never looked at. So the parser only checks
 * the syntax, and the attribute builds the tree when it is first asked for. From then on it is the same tree.
 */
export class NativeAttribute implements Attribute {
  #tree: Expression | undefined;
  /** False until `expression` has handed the tree out. */
  #isKept = false;

  /** `tree` is for an argument that is about to be read. It spares the first reader a parse. */
  constructor(
    readonly name: string,
    readonly source: Source,
    readonly start: number,
    readonly end: number,
    tree: Expression | undefined,
  ) {
    this.#tree = tree;
  }

  get syntax(): "native" {
    return "native";
  }

  get nameRange(): Range {
    return new Span(this.source, this.start, this.start + this.name.length);
  }

  get expression(): Expression {
    this.#tree ??= this.#parse();
    this.#isKept = true;
    return this.#tree;
  }

  peek(): Expression {
    const tree = this.#tree ?? this.#parse();
    if (!this.#isKept) this.#tree = undefined;
    return tree;
  }

  #parse(): Expression {
    const scanner = new Scanner(this.source, this.start + this.name.length);
    scanner.acceptEquals();
    return expression(scanner);
  }

  toJSON(): object {
    return { name: this.name, expression: this.expression, range: new Span(this.source, this.start, this.end) };
  }

  [INSPECT](): string {
    return `Attribute(${this.name} at ${formatRange(this)})`;
  }
}

/**
 * An attribute's expression, for one look. It does not make the attribute keep a tree, so work that passes over all of a
 * large repository leaves none behind. Its nodes are not for users: they need not be those of `attribute.expression`.
 */
export function peekExpression(attribute: Attribute): Expression {
  return attribute instanceof NativeAttribute ? attribute.peek() : attribute.expression;
}

/** The ranges of a block's header are seldom needed, and so are found again in the text. */
export class NativeBlock implements Block {
  readonly #headerEnd: number;

  constructor(
    readonly type: string,
    readonly labels: readonly string[],
    readonly body: Body,
    readonly source: Source,
    readonly start: number,
    headerEnd: number,
    readonly end: number,
  ) {
    this.#headerEnd = headerEnd;
  }

  get typeRange(): Range {
    return new Span(this.source, this.start, this.start + this.type.length);
  }

  get labelRanges(): readonly Range[] {
    const scanner = new Scanner(this.source, this.typeRange.end);
    return this.labels.map(() => {
      scanner.peek();
      const start = scanner.offset;
      label(scanner, "a label");
      return new Span(this.source, start, scanner.offset);
    });
  }

  get header(): Range {
    return new Span(this.source, this.start, this.#headerEnd);
  }

  toJSON(): object {
    return {
      type: this.type,
      labels: this.labels,
      body: this.body,
      range: new Span(this.source, this.start, this.end),
    };
  }

  [INSPECT](): string {
    return `Block(${[this.type, ...this.labels].join(" ")} at ${formatRange(this)})`;
  }
}
