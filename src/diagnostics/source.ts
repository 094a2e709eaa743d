/** A place in a file. Lines and columns count from 1; a column is what a reader sees as one character. */
export interface Position {
  readonly line: number;
  readonly column: number;
  readonly byte: number;
}

/** A stretch of a file, as offsets into `source.text`. Every syntax node is one. */
export interface Range {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

const BYTE_ORDER_MARK = 0xfeff;
/** Anything but the letters of Latin, Greek, Cyrillic, Chinese, Japanese and Korean and plain punctuation, which stand alone. */
const MAY_JOIN = /[\u0300-\u036f\u0483-\u200f\u2028-\u3040\u3099-\u309a\ua000-\uabff\ud7a4-\uffff]/;
/** How far apart known positions lie, so that a position on a huge line costs no more than one on a short line. */
const CHECKPOINT_SPACING = 256;

let graphemes: Intl.Segmenter | undefined;

function countColumns(text: string): number {
  if (!MAY_JOIN.test(text)) return text.length;
  graphemes ??= new Intl.Segmenter("und");
  return Array.from(graphemes.segment(text)).length;
}

/** The text of one file. Lines and columns are worked out on demand. */
export class Source {
  readonly filename: string;
  /** False if the file held bytes that are not UTF-8. Each shows as U+FFFD in `text`. */
  readonly wellEncoded: boolean;
  /** True if its lines may hold secrets, and so are never printed. */
  readonly confidential: boolean;
  readonly #text: string;
  #checkpoints: (Position & { readonly offset: number })[] | undefined;

  constructor(filename: string, text: string, { wellEncoded = true, confidential = false } = {}) {
    this.confidential = confidential;
    this.filename = filename;
    this.wellEncoded = wellEncoded;
    this.#text = text;
  }

  /** Kept behind a getter so that logging a range does not print the whole file. */
  get text(): string {
    return this.#text;
  }

  /** Whether the file is in JSON syntax, which its name decides. */
  get isJson(): boolean {
    return this.filename.endsWith(".json");
  }

  /** The offset at which content starts, after any byte order mark. */
  get contentStart(): number {
    return this.#text.charCodeAt(0) === BYTE_ORDER_MARK ? 1 : 0;
  }

  /** The line, column and byte of an offset. */
  position(offset: number): Position {
    this.#checkpoints ??= [{ offset: this.contentStart, line: 1, column: 1, byte: this.contentStart * 3 }];
    const checkpoints = this.#checkpoints;
    let index = Math.min(Math.floor(offset / CHECKPOINT_SPACING), checkpoints.length - 1);
    while (index > 0 && (checkpoints[index]?.offset ?? 0) > offset) index--;
    let known = checkpoints[index] as Position & { readonly offset: number };
    while (index === checkpoints.length - 1) {
      const next = this.#characterBoundary(++index * CHECKPOINT_SPACING);
      if (next > offset) break;
      known = { offset: next, ...this.#advance(known, known.offset, next) };
      checkpoints.push(known);
    }
    return this.#advance(known, known.offset, offset);
  }

  /** The nearest offset from `offset` on that does not split a character from its marks or its other half. */
  #characterBoundary(offset: number): number {
    const joined = /^(?:\u200d.|[\p{M}\p{Emoji_Modifier}\p{Cs}])*/u.exec(this.#text.slice(offset, offset + 64));
    return offset + (joined?.[0].length ?? 0);
  }

  #advance(known: Position, from: number, to: number): Position {
    const passed = this.#text.slice(from, to);
    const lines = passed.split("\n");
    const columns = countColumns(lines.at(-1) ?? "");
    return {
      line: known.line + lines.length - 1,
      column: (lines.length > 1 ? 1 : known.column) + columns,
      byte: known.byte + Buffer.byteLength(passed),
    };
  }
}

/** The source text that a range covers. */
export function textOf(range: Range): string {
  return range.source.text.slice(range.start, range.end);
}

/** A bare range from the start of `first` to the end of `last`. */
export function span(first: Range, last: Range = first): Range {
  return { source: first.source, start: first.start, end: last.end };
}
