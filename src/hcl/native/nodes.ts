import { formatRange, INSPECT, type Range, type Source, Span } from "../../diagnostics/source.js";
import { memoize } from "../../util/memoize.js";
import type { Attribute, Block, Body, Expression } from "../syntax.js";
import { expression } from "./expression.js";
import { Scanner } from "./scanner.js";
import { blockAt, label } from "./structure.js";

type NodeJson<Node, Key extends keyof Node> = Pick<Node, Key> & { range: Range };

class EagerTree {
  constructor(readonly tree: Expression) {}
}

function parseValue({ source, start, name }: Attribute): Expression {
  const scanner = new Scanner(source, start + name.length);
  scanner.acceptEquals();
  return expression(scanner);
}

/**
 * An expression's tree takes ten times the room of its text, and most are never looked at. So the parser only checks
 * the syntax, and the attribute builds the tree when it is first asked for. From then on it is the same tree.
 */
export class NativeAttribute implements Attribute {
  /** A draft is the parser's own tree of an argument that is about to be read. It spares the first reader a parse. */
  #tree: Expression | EagerTree | undefined;

  constructor(
    readonly name: string,
    readonly source: Source,
    readonly start: number,
    readonly end: number,
    draft: Expression | undefined,
  ) {
    this.#tree = draft && new EagerTree(draft);
  }

  get syntax(): "native" {
    return "native";
  }

  get nameRange(): Range {
    return new Span(this.source, this.start, this.start + this.name.length);
  }

  get expression(): Expression {
    const tree = this.peek();
    this.#tree = tree;
    return tree;
  }

  peek(): Expression {
    const known = this.#tree;
    if (!(known instanceof EagerTree)) return known ?? parseValue(this);
    this.#tree = undefined;
    return known.tree;
  }

  toJSON(): NodeJson<Attribute, "name" | "expression"> {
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

/** The ranges of a block's header are seldom needed, and so are found again in the text. So is a body that is left out. */
export class NativeBlock implements Block {
  readonly #headerEnd: number;
  #body: Body | undefined;

  constructor(
    readonly type: string,
    readonly labels: readonly string[],
    body: Body | undefined,
    readonly source: Source,
    readonly start: number,
    headerEnd: number,
    readonly end: number,
  ) {
    this.#headerEnd = headerEnd;
    this.#body = body;
  }

  get body(): Body {
    this.#body ??= blockAt(this.source, this.start, "bodies").body;
    return this.#body;
  }

  peek(): Block {
    return this.#body ? this : blockAt(this.source, this.start, "trees");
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

  toJSON(): NodeJson<Block, "type" | "labels" | "body"> {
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

/** A block for one look, as `peekExpression` gives an expression. */
function peekBlock(block: Block): Block {
  return block instanceof NativeBlock ? block.peek() : block;
}

/**
 * Syntax trees for one job that looks at them several times. Each is built once, and goes when the job does. If
 * attributes kept them, checking 10,000 folders would take twice the memory.
 */
export class Peeks {
  readonly expression = memoize(peekExpression);
  readonly block = memoize(peekBlock);
}
