import { displayPath } from "../util/paths.js";
import { type EditorPosition, LineStarts, type Position, Positions } from "./positions.js";

export type { EditorPosition, Position };

/** A stretch of a file, as offsets into `source.text`. Every syntax node is one. */
export interface Range {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** A range as `terraform validate -json` gives it. */
export interface RangeJson {
  readonly filename: string;
  readonly start: Position;
  readonly end: Position;
}

/** A stretch of a generated text, and the place that it was made from. */
export type Piece = NonNullable<Source["pieces"]>[number];

/** What a Source may know besides its name and text. */
export interface SourceOptions {
  readonly wellEncoded?: boolean | undefined;
  /** A function is called only when the answer is needed. */
  readonly confidential?: boolean | (() => boolean) | undefined;
  /** @internal */
  readonly pieces?: readonly Piece[] | undefined;
}

/** The method by which Node's `console.log` asks an object for its text. */
export const INSPECT: unique symbol = Symbol.for("nodejs.util.inspect.custom");

const BYTE_ORDER_MARK = 0xfeff;

/** The text of one file. Lines and columns are worked out on demand. */
export class Source {
  readonly filename: string;
  /** False if the file held bytes that are not UTF-8. Each shows as U+FFFD in `text`. */
  readonly wellEncoded: boolean;
  /** Only generated text has pieces. They are in order, and cover all of it. */
  readonly pieces:
    | readonly {
        readonly start: number;
        readonly end: number;
        readonly origin: Range;
        /** A literal piece is its origin, character for character. */
        readonly kind: "literal" | "computed" | "unknown";
        /** @internal How new text must be written at the origin. */
        readonly escape?: ((text: string) => string) | undefined;
      }[]
    | undefined;
  readonly #text: string;
  #confidential: boolean | (() => boolean);
  #positions: Positions | undefined;
  #lineStarts: LineStarts | undefined;

  constructor(filename: string, text: string, options: SourceOptions = {}) {
    this.filename = filename;
    this.#text = text;
    this.wellEncoded = options.wellEncoded ?? true;
    this.#confidential = options.confidential ?? false;
    this.pieces = options.pieces;
  }

  /** It is behind a getter so that no logger or test runner prints a whole file along with a range. */
  get text(): string {
    return this.#text;
  }

  /** True if its text may hold secrets, so that no line or value of it is ever printed. */
  get confidential(): boolean {
    if (typeof this.#confidential === "function") this.#confidential = this.#confidential();
    return this.#confidential;
  }

  /** Whether the file is in JSON syntax, which its name decides. */
  get isJson(): boolean {
    return this.filename.endsWith(".json");
  }

  /** The offset at which content starts, after any byte order mark. */
  get contentStart(): number {
    return this.text.charCodeAt(0) === BYTE_ORDER_MARK ? 1 : 0;
  }

  /** The line, column and byte of an offset, as the engines count them. */
  position(offset: number): Position {
    this.#positions ??= new Positions(this.text, this.contentStart);
    return this.#positions.at(offset);
  }

  /** The line and character of an offset, as editors count them. */
  editorPosition(offset: number): EditorPosition {
    this.#lineStarts ??= new LineStarts(this.text, this.contentStart);
    return this.#lineStarts.positionAt(offset);
  }

  /** The offset of an editor's position. One past the end of its line means the end of that line. */
  offsetAt(position: EditorPosition): number {
    this.#lineStarts ??= new LineStarts(this.text, this.contentStart);
    return this.#lineStarts.offsetAt(position);
  }

  /** Only the name, so that what holds a range stays short. */
  toJSON(): { filename: string } {
    return { filename: displayPath(this.filename) };
  }

  /** @internal */
  [INSPECT](): string {
    return `Source(${displayPath(this.filename)})`;
  }
}

/** A range that is nothing else. It has lines and columns in JSON and in a log. */
export class Span implements Range {
  constructor(
    readonly source: Source,
    readonly start: number,
    readonly end: number,
  ) {}

  toJSON(): RangeJson {
    return rangeToJson(this);
  }

  [INSPECT](): string {
    return formatRange(this);
  }
}

/** The source text that a range covers. */
export function textOf(range: Range): string {
  return range.source.text.slice(range.start, range.end);
}

/** A bare range from the start of `first` to the end of `last`. */
export function span(first: Range, last: Range = first): Range {
  return new Span(first.source, first.start, last.end);
}

/** Stands for a file whose text is not read, or must not be shown. */
export function rangeOfFile(path: string): Range {
  return { source: new Source(path, "", { confidential: true }), start: 0, end: 0 };
}

/** Where a person wrote what a range covers: the range itself, unless it lies in generated text. */
export function writtenRange(range: Range): Range {
  const { pieces } = range.source;
  const first = pieces?.findLast(({ start }) => start <= range.start);
  if (!pieces || !first) return range;
  const last = pieces.findLast(({ start }) => start < range.end) ?? first;
  const { source } = first.origin;
  const start = first.origin.start + (first.kind === "literal" ? range.start - first.start : 0);
  const end = last.kind === "literal" ? last.origin.start + range.end - last.start : last.origin.end;
  const endFits = last.origin.source === source && end >= start;
  return writtenRange(new Span(source, start, endFits ? end : first.origin.end));
}

/** The file name, lines, columns and bytes of a range. */
export function rangeToJson(range: Range): RangeJson {
  const { source, start, end } = writtenRange(range);
  return { filename: displayPath(source.filename), start: source.position(start), end: source.position(end) };
}

/** `file:line:column` */
export function formatRange(range: Range): string {
  const { source, start } = writtenRange(range);
  const { line, column } = source.position(start);
  return `${displayPath(source.filename)}:${line}:${column}`;
}

export function isWithinRange(inner: Range, outer: Range): boolean {
  return inner.source === outer.source && inner.start >= outer.start && inner.end <= outer.end;
}
