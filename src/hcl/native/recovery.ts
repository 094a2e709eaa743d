import type { Report } from "../../diagnostics/diagnostic.js";
import { type Source, Span } from "../../diagnostics/source.js";
import { compact } from "../compact.js";
import { reportDuplicateAttributes } from "../duplicates.js";
import { MAX_NESTING, MAX_WEIGHT } from "../limits.js";
import type { Attribute, Block, Body, ErrorExpression } from "../syntax.js";
import { endOfName, skipFiller } from "./characters.js";
import { extentOf } from "./extent.js";
import { NativeBlock } from "./nodes.js";
import { Scanner, SyntaxFailure } from "./scanner.js";
import { item, labels } from "./structure.js";

/** How much recovery may read, as a multiple of the file's size and on top of it. This keeps the time linear. */
const MAX_REREADS = 8;
const MAX_EXTRA_READING = 4_000_000;
/** More mistakes than this are no typing in progress, but a file of another kind. */
const MAX_BROKEN_ITEMS = 10_000;

/** What has been read of one body. */
export interface Items {
  readonly attributes: Attribute[];
  readonly blocks: Block[];
  readonly errors: ErrorExpression[];
}

export function reportFailure({ code, range, detail, related, echo }: SyntaxFailure, report: Report): void {
  report(code, range, detail, related);
  if (echo) report(code, echo, "An earlier mistake runs on to here.", [{ message: "It starts here", range }]);
}

/** Gives the failure that a rule of the grammar ends with, or else its result. */
export function attempt<T>(rule: () => T): T | SyntaxFailure {
  try {
    return rule();
  } catch (thrown) {
    if (thrown instanceof SyntaxFailure) return thrown;
    throw thrown;
  }
}

/**
 * Reads a top-level item anew after the parser has failed on it, and keeps every item in it that is whole. A value that
 * is not becomes an error node. The grammar knows nothing of this, and so stays fast.
 */
export class Recovery {
  private readonly text: string;
  private readingLeft: number;
  private brokenItems = 0;
  /** How much syntax it has read. */
  weight = 0;
  /** Whether a bracket is left open. An item may then parse only because it has swallowed its neighbours. */
  private lacksBracket = false;

  /** `report` must drop a problem that it has seen, since text is read more than once. */
  constructor(
    private readonly source: Source,
    private readonly report: Report,
  ) {
    this.text = source.text;
    this.readingLeft = MAX_REREADS * this.text.length + MAX_EXTRA_READING;
  }

  /** Adds what can be saved of the item at `start`, which failed at `failedAt`. Gives the offset to go on from. */
  resume(start: number, failedAt: number, into: Items): number {
    this.readingLeft -= failedAt - start;
    const end = this.endOf(start, this.text.length);
    this.lacksBracket = failedAt > end || failedAt === this.text.length;
    this.salvage(start, end, 0, into);
    return this.isSpent ? this.text.length : end;
  }

  private get isSpent(): boolean {
    return this.readingLeft < 0 || this.brokenItems > MAX_BROKEN_ITEMS || this.weight > MAX_WEIGHT;
  }

  private endOf(start: number, limit: number): number {
    const { end, readTo } = extentOf(this.text, start, limit);
    this.readingLeft -= readTo - start;
    return Math.max(end, start + 1);
  }

  /** Takes a broken item as an argument with an error for its value, a block with a broken body, or else an error. */
  private salvage(start: number, end: number, depth: number, into: Items): void {
    const { source } = this;
    const scanner = new Scanner(source, start);
    this.brokenItems++;
    const failure = attempt(() => {
      const name = scanner.name("an argument or a block");
      if (scanner.acceptEquals()) {
        const error = this.errorNode(scanner.offset, end);
        const nameRange = new Span(source, start, start + name.length);
        into.attributes.push({ syntax: "native", name, nameRange, expression: error, source, start, end: error.end });
        return;
      }
      const found = labels(scanner);
      if (depth >= MAX_NESTING) scanner.tooDeep();
      const body = this.blockBody(scanner.offset, end, depth + 1);
      into.blocks.push(new NativeBlock(name, found, body, source, start, scanner.tokenEnd, body.end));
    });
    if (failure) into.errors.push(this.errorNode(start, end));
  }

  /** It runs to the end of its last line, spaces included, since that is where the cursor is. */
  private errorNode(from: number, to: number): ErrorExpression {
    const written = this.text.slice(from, to);
    const contentEnd = written.trimEnd().length;
    const end = from + contentEnd + written.slice(contentEnd).search(/[\r\n]|$/);
    const start = from + written.search(/[^ \t]|$/);
    return { kind: "error", source: this.source, start, end };
  }

  private blockBody(open: number, limit: number, depth: number): Body {
    const { source, text } = this;
    const items: Items = { attributes: [], blocks: [], errors: [] };
    let offset = skipFiller(text, open + 1);
    while (offset < limit && text[offset] !== "}" && !this.isSpent) {
      offset = skipFiller(text, this.nestedItem(offset, limit, depth, items));
    }
    reportDuplicateAttributes(items.attributes, this.report);
    const end = offset < limit && text[offset] === "}" ? offset + 1 : limit;
    const { attributes, blocks, errors } = items;
    return {
      syntax: "native",
      source,
      start: open,
      end,
      attributes: compact(attributes),
      blocks: compact(blocks),
      truncated: true,
      errors,
    };
  }

  /** Gives the offset at which the item ends. */
  private nestedItem(start: number, limit: number, depth: number, into: Items): number {
    const scanner = new Scanner(this.source, start);
    const whole: Items = { attributes: [], blocks: [], errors: [] };
    const failure = attempt(() => item(scanner, whole.attributes, whole.blocks, this.report));
    this.readingLeft -= scanner.offset - start;
    this.weight += scanner.weight;
    const end = failure || this.lacksBracket ? this.endOf(start, limit) : limit;
    if (!failure && scanner.tokenEnd <= end) {
      into.attributes.push(...whole.attributes);
      into.blocks.push(...whole.blocks);
      return scanner.offset;
    }
    // A failure beyond the item comes from a bracket that it leaves open, and would only blame the next item.
    const failsInside = scanner.offset <= end && scanner.offset < this.text.length;
    // What has no name and follows a broken value is the rest of that value.
    const isLeftOver = endOfName(this.text, start) === start && into.attributes.at(-1)?.expression.kind === "error";
    if (failure && failsInside && !isLeftOver) reportFailure(failure, this.report);
    this.salvage(start, end, depth, into);
    return end;
  }
}
