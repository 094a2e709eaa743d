import { firstIndexWhere } from "../util/collections.js";

/** A place in a file. Lines and columns count from 1; a column is what a reader sees as one character. */
export interface Position {
  readonly line: number;
  readonly column: number;
  readonly byte: number;
}

/** A place as the Language Server Protocol gives it. Both count from 0, and a character is a UTF-16 code unit. */
export interface EditorPosition {
  readonly line: number;
  readonly character: number;
}

interface Checkpoint extends Position {
  readonly offset: number;
}

/** Anything but the letters of Latin, Greek, Cyrillic, Chinese, Japanese and Korean and plain punctuation, which stand alone. */
const MAY_JOIN = /[\u0300-\u036f\u0483-\u200f\u2028-\u3040\u3099-\u309a\ua000-\uabff\ud7a4-\uffff]/;
const NOT_ASCII = /[\u0080-\uffff]/;
/** How far apart known positions lie, so that a position on a huge line costs no more than one on a short line. */
const CHECKPOINT_SPACING = 256;

let graphemes: Intl.Segmenter | undefined;

function countColumns(text: string): number {
  if (!MAY_JOIN.test(text)) return text.length;
  graphemes ??= new Intl.Segmenter("und");
  return Array.from(graphemes.segment(text)).length;
}

function countBytes(text: string): number {
  return NOT_ASCII.test(text) ? new TextEncoder().encode(text).length : text.length;
}

/** Finds the engines' positions in one text, reading no further into it than it is asked to. */
export class Positions {
  private readonly checkpoints: Checkpoint[];

  constructor(
    private readonly text: string,
    contentStart: number,
  ) {
    this.checkpoints = [{ offset: contentStart, line: 1, column: 1, byte: countBytes(text.slice(0, contentStart)) }];
  }

  at(offset: number): Position {
    const { checkpoints } = this;
    let index = Math.min(Math.floor(offset / CHECKPOINT_SPACING), checkpoints.length - 1);
    while (index > 0 && (checkpoints[index]?.offset ?? 0) > offset) index--;
    let known = checkpoints[index] as Checkpoint;
    while (index === checkpoints.length - 1) {
      const next = this.characterBoundary(++index * CHECKPOINT_SPACING);
      if (next > offset) break;
      known = { offset: next, ...this.advance(known, next) };
      checkpoints.push(known);
    }
    return this.advance(known, offset);
  }

  /** The nearest offset from `offset` on that does not split a character from its marks or its other half. */
  private characterBoundary(offset: number): number {
    const ahead = this.text.slice(offset, offset + 64);
    if (!MAY_JOIN.test(ahead)) return offset;
    return offset + (/^(?:\u200d.|[\p{M}\p{Emoji_Modifier}\p{Cs}])*/u.exec(ahead)?.[0].length ?? 0);
  }

  private advance(known: Checkpoint, to: number): Position {
    const passed = this.text.slice(known.offset, to);
    const lines = passed.split("\n");
    const columns = countColumns(lines.at(-1) ?? "");
    return {
      line: known.line + lines.length - 1,
      column: (lines.length > 1 ? 1 : known.column) + columns,
      byte: known.byte + countBytes(passed),
    };
  }
}

/** Converts between offsets and editors' positions. Editors hide a byte order mark, and end a line at LF, CRLF or CR. */
export class LineStarts {
  private readonly starts: number[];

  constructor(
    private readonly text: string,
    contentStart: number,
  ) {
    this.starts = [contentStart];
    for (const match of text.matchAll(/\r\n?|\n/g)) this.starts.push(match.index + match[0].length);
  }

  positionAt(offset: number): EditorPosition {
    const { starts } = this;
    const line = Math.max(firstIndexWhere(starts, (start) => start > offset) - 1, 0);
    const character = Math.min(offset, this.endOf(line)) - (starts[line] as number);
    return { line, character: Math.max(character, 0) };
  }

  offsetAt({ line, character }: EditorPosition): number {
    const start = this.starts[Math.max(line, 0)];
    if (start === undefined) return this.text.length;
    return line < 0 ? start : Math.min(start + Math.max(character, 0), this.endOf(line));
  }

  /** The offset of the line's break. */
  private endOf(line: number): number {
    const next = this.starts[line + 1];
    if (next === undefined) return this.text.length;
    return next - (this.text.startsWith("\r\n", next - 2) ? 2 : 1);
  }
}
