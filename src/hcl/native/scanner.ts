import type { Code } from "../../diagnostics/codes.js";
import type { Related } from "../../diagnostics/diagnostic.js";
import type { Range, Source } from "../../diagnostics/source.js";
import { MAX_NESTING, MAX_WEIGHT, TOO_HEAVY } from "../limits.js";
import { Char, endOfName } from "./characters.js";
import { describeUnexpected, ENCODING_ADVICE } from "./unexpected.js";

/** How tall an expression tree may grow. A link of a chain (`a.b`, `a + b`) adds one level; a bracket adds more. */
export const MAX_HEIGHT = 2000;
export const BRACKET_HEIGHT = MAX_HEIGHT / MAX_NESTING;

/** Unwinds the parser to the place where it can resume. Not an Error, since it needs no stack trace. */
export class SyntaxFailure {
  constructor(
    readonly code: Code,
    readonly range: Range,
    readonly detail: string,
    readonly related: readonly Related[] = [],
    /** Another line, on which the engines report the same mistake. */
    readonly echo?: Range,
  ) {}
}

/**
 * How much the parser builds of what it reads:
 * - `outline`: attributes and blocks, but not the bodies of `dynamic` blocks, which loading never looks into
 * - `bodies`: those too
 * - `trees`: also the tree of every expression
 */
export type Detail = "outline" | "bodies" | "trees";

/** A cursor over native syntax. There is no token list: the parser reads characters where it stands. */
export class Scanner {
  readonly text: string;
  /** Inside parentheses, square brackets and interpolations a line break is only white space. */
  ignoresNewlines = false;
  /** What `peek` last gave. */
  next: number = Char.End;
  /** Where `peek` last stopped. */
  private peekedAt = -1;
  /** Where the last token ends, once `peek` has looked past it. Reading `end` from nodes of many shapes is slower. */
  tokenEnd = 0;
  /** False while an expression is only checked. Its nodes then get no texts and no lists of children. */
  builds = true;
  detail: Detail = "outline";
  /** The height of the nodes above the cursor. */
  depth = 0;
  /** The greatest height reached inside the current expression. */
  peak = 0;
  /** How much syntax has been read, which is limited. */
  weight = 0;

  constructor(
    readonly source: Source,
    public offset: number,
  ) {
    this.text = source.text;
  }

  /** Skips white space and comments, and gives the next character. CRLF reads as one `Newline`. */
  peek(): number {
    if (this.offset !== this.peekedAt) this.tokenEnd = this.offset;
    else if (this.next !== Char.Newline) return this.next;
    const text = this.text;
    // Filler = Space | Tab | Return, before a Newline | ("#" | "//") rest of the line | "/*" text "*/"
    for (let offset = this.offset; offset < text.length; offset++) {
      const code = text.charCodeAt(offset);
      switch (code) {
        case Char.Space:
        case Char.Tab:
          continue;
        case Char.Newline:
          if (this.ignoresNewlines) continue;
          break;
        case Char.Return:
          if (this.at(offset + 1) === Char.Newline) continue;
          break;
        case Char.Hash:
          offset = this.endOfLine(offset) - 1;
          continue;
        case Char.Slash: {
          const next = this.at(offset + 1);
          // A slash on its own divides.
          if (next !== Char.Slash && next !== Char.Star) break;
          offset = (next === Char.Slash ? this.endOfLine(offset) : this.endOfBlockComment(offset)) - 1;
          continue;
        }
      }
      this.offset = this.peekedAt = offset;
      this.next = code;
      return code;
    }
    this.offset = this.peekedAt = text.length;
    this.next = Char.End;
    return Char.End;
  }

  private endOfLine(from: number): number {
    const end = this.text.indexOf("\n", from);
    return end < 0 ? this.text.length : end;
  }

  private endOfBlockComment(start: number): number {
    const end = this.text.indexOf("*/", start + 2);
    return end < 0 ? this.fail(this.range(start, start + 2), 'This comment is never closed with "*/".') : end + 2;
  }

  /** Like `peek`, past any line breaks. */
  peekPastNewlines(): number {
    const outer = this.ignoresNewlines;
    this.ignoresNewlines = true;
    const code = this.peek();
    this.ignoresNewlines = outer;
    return code;
  }

  at(offset: number): number {
    return offset < this.text.length ? this.text.charCodeAt(offset) : Char.End;
  }

  /** Passes the character if it comes next. */
  accept(code: Char): boolean {
    if (this.peek() !== code) return false;
    this.offset++;
    return true;
  }

  /** Passes the punctuation if it comes next. */
  acceptSymbol(symbol: string): boolean {
    if (this.peek() !== symbol.charCodeAt(0) || !this.text.startsWith(symbol, this.offset)) return false;
    this.offset += symbol.length;
    return true;
  }

  /** Passes the word if it comes next, as a whole name. */
  acceptKeyword(word: string): boolean {
    if (!this.acceptSymbol(word)) return false;
    const start = this.offset - word.length;
    if (endOfName(this.text, start) === this.offset) return true;
    this.offset = start;
    return false;
  }

  /** Passes a lone "=", which is not the start of "==" or "=>". */
  acceptEquals(): boolean {
    if (this.peek() !== Char.Equals) return false;
    const next = this.at(this.offset + 1);
    if (next === Char.Equals || next === Char.Greater) return false;
    this.offset++;
    return true;
  }

  /** Reads the name at the cursor, which must already stand on it. */
  name(expectation: string): string {
    const start = this.offset;
    const end = endOfName(this.text, start);
    if (end === start) this.expected(expectation);
    this.offset = end;
    return this.builds ? this.text.slice(start, end) : "";
  }

  /** Notes one more node, with which the tree grows by `height` levels here. */
  grow(height: number): void {
    this.weigh(1);
    this.peak += height;
    if (this.peak > MAX_HEIGHT) this.tooDeep();
  }

  weigh(amount: number): void {
    this.weight += amount;
    if (this.weight > MAX_WEIGHT) this.tooHeavy();
  }

  private tooHeavy(): never {
    throw new SyntaxFailure("file-too-large", this.range(this.offset, this.offset), TOO_HEAVY);
  }

  tooDeep(): never {
    const detail = `tftree reads up to ${MAX_NESTING} levels of brackets and blocks, and chains of up to ${MAX_HEIGHT} operators or attributes. Split this into local values.`;
    throw new SyntaxFailure("nesting-too-deep", this.range(this.offset, this.offset), detail);
  }

  range(start: number, end: number): Range {
    return { source: this.source, start, end };
  }

  /** Comments may hold any bytes, but strings may not. */
  requireUtf8(start: number, end: number): void {
    const index = this.text.slice(start, end).indexOf("\ufffd");
    if (index >= 0) {
      throw new SyntaxFailure("invalid-encoding", this.range(start + index, start + index + 1), ENCODING_ADVICE);
    }
  }

  fail(range: Range, detail: string, related?: readonly Related[]): never {
    throw new SyntaxFailure("syntax-error", range, detail, related);
  }

  /** Fails on what stands at the cursor. */
  expected(expectation: string): never {
    const { code, length, detail } = describeUnexpected(this.source, this.offset, expectation);
    throw new SyntaxFailure(code, this.range(this.offset, this.offset + length), detail);
  }

  /** The engines read on to the bracket that balances this one, or to the end of the file, and report it there: so we name both places. */
  unclosedIndex(): never {
    const brackets = /"(?:[^"\\\n]|\\.){0,1000}"|(?:#|\/\/).*|[[\]]/g;
    brackets.lastIndex = this.offset;
    let end = this.text.length;
    for (let depth = 1, match = brackets.exec(this.text); match && depth > 0; match = brackets.exec(this.text)) {
      depth += match[0] === "[" ? 1 : match[0] === "]" ? -1 : 0;
      if (depth === 0) end = match.index;
    }
    const { code, length, detail } = describeUnexpected(this.source, this.offset, '"]" to close the index');
    const range = this.range(this.offset, this.offset + length);
    const echo = this.text.lastIndexOf("\n", end - 1) >= this.offset ? this.range(end, end) : undefined;
    this.offset = end;
    throw new SyntaxFailure(code, range, detail, [], echo);
  }

  /** Like `expected`, but at the end of the file it blames the bracket at `open`. */
  expectedOrUnclosed(expectation: string, open: number): never {
    if (this.offset < this.text.length) this.expected(expectation);
    this.fail(this.range(open, open + 1), `The file ends before this "${this.text[open]}" is closed.`);
  }
}
