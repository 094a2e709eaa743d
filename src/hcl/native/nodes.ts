import type { Range, Source } from "../../diagnostics/source.js";
import type { Attribute, Block, Body, Expression } from "../syntax.js";
import { expression } from "./expression.js";
import { Scanner } from "./scanner.js";
import { blockAt, label } from "./structure.js";

// A syntax tree takes ten times the room of its text, and most of it is never looked at twice. So these nodes keep
// their place in the file, and ask the parser for the rest when someone wants it.

export class NativeAttribute implements Attribute {
  parsed: Expression | undefined = undefined;

  constructor(
    readonly name: string,
    readonly source: Source,
    readonly start: number,
    readonly end: number,
  ) {}

  get syntax(): "native" {
    return "native";
  }

  get nameRange(): Range {
    return { source: this.source, start: this.start, end: this.start + this.name.length };
  }

  get expression(): Expression {
    if (this.parsed) return this.parsed;
    const scanner = new Scanner(this.source, this.start + this.name.length);
    scanner.acceptEquals();
    return this.keep(expression(scanner));
  }

  keep(parsed: Expression): Expression {
    this.parsed = parsed;
    pass?.parsed.push(this);
    return parsed;
  }
}

let pass: { readonly wanted: ReadonlySet<string>; readonly parsed: NativeAttribute[] } | undefined;

/**
 * Runs work that looks at expressions only once, such as decoding, and then drops the trees that it asked for. The
 * arguments that it is likely to ask for, by their `wanted` names, get their tree in the first parse.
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

export function isWanted(name: string): boolean {
  return pass?.wanted.has(name) ?? false;
}

export class NativeBlock implements Block {
  constructor(
    readonly type: string,
    public knownLabels: readonly string[] | undefined,
    public knownBody: Body | undefined,
    readonly source: Source,
    readonly start: number,
    private readonly headerEnd: number,
    readonly end: number,
  ) {}

  get labels(): readonly string[] {
    return this.knownLabels ?? this.restored().labels;
  }

  get body(): Body {
    return this.knownBody ?? this.restored().body;
  }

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

  private restored(): Block {
    const whole = blockAt(this.source, this.start);
    this.knownLabels = whole.labels;
    this.knownBody = whole.body;
    return whole;
  }
}

/** Frees what a block holds, until it is next asked for. */
export function forgetContents(block: Block): void {
  if (!(block instanceof NativeBlock) || block.knownBody?.truncated) return;
  block.knownLabels = undefined;
  block.knownBody = undefined;
}
