import type { Expression } from "../syntax.js";
import type { ForIntro } from "./collection.js";
import { BRACKET_HEIGHT, type Scanner } from "./scanner.js";

export interface TextPiece {
  readonly type: "text";
  readonly start: number;
  readonly end: number;
  value: string;
}

interface SequencePiece {
  readonly type: "sequence";
  readonly start: number;
  readonly end: number;
  readonly trimsBefore: boolean;
  readonly trimsAfter: boolean;
  readonly content:
    | { readonly role: "value"; readonly value: Expression }
    | { readonly role: "if"; readonly condition: Expression }
    | { readonly role: "for"; readonly intro: ForIntro }
    | { readonly role: "else" | "endif" | "endfor" };
}

/** A template as it is read: a flat run of text and of `${…}` and `%{…}` sequences. */
export type TemplatePiece = TextPiece | SequencePiece;

function applyStripMarkers(pieces: readonly TemplatePiece[]): void {
  let previous: TemplatePiece | undefined;
  for (const piece of pieces) {
    if (piece.type === "text") {
      if (previous?.type === "sequence" && previous.trimsAfter) piece.value = piece.value.trimStart();
    } else if (piece.trimsBefore && previous?.type === "text") {
      previous.value = previous.value.trimEnd();
    }
    previous = piece;
  }
}

/** Removes the indent that all lines of a `<<-` heredoc share. Blank lines do not count, and keep theirs. */
export function removeIndent(pieces: readonly TemplatePiece[]): void {
  applyStripMarkers(pieces);
  const lineStarts: TextPiece[] = [];
  let indent = Number.POSITIVE_INFINITY;
  let startsLine = true;
  for (const piece of pieces) {
    if (piece.type !== "text") {
      if (startsLine) return;
      continue;
    }
    const endsLine = piece.value.endsWith("\n");
    const contentLength = piece.value.trimStart().length;
    if (startsLine && (contentLength > 0 || !endsLine)) {
      indent = Math.min(indent, piece.value.length - contentLength);
      lineStarts.push(piece);
    }
    startsLine = endsLine;
  }
  for (const piece of lineStarts) piece.value = piece.value.slice(indent);
}

/** Nests the pieces under their directives. The cursor stands at the end of the template. */
export function assembleTemplate(scanner: Scanner, pieces: readonly TemplatePiece[], start: number): Expression {
  const { source, offset: end } = scanner;
  applyStripMarkers(pieces);
  const parts = new PieceReader(scanner, pieces).partsUntil([]);
  const only = parts.length <= 1 ? parts[0] : undefined;
  if (parts.length === 0 || (only?.kind === "string" && pieces[0]?.type === "text")) {
    return { kind: "string", source, start, end, value: only?.kind === "string" ? only.value : "" };
  }
  return { kind: "template", source, start, end, parts, passthrough: pieces.length === 1 };
}

class PieceReader {
  private index = 0;
  /** The directive that ended the last run of parts. */
  private closer: SequencePiece | undefined;
  private depth = 0;
  private deepest = 0;

  constructor(
    private readonly scanner: Scanner,
    private readonly pieces: readonly TemplatePiece[],
  ) {}

  /** Parts = (Text | Interpolation | If | For)*, up to one of the `closers` */
  partsUntil(closers: readonly string[]): Expression[] {
    const { scanner } = this;
    const parts: Expression[] = [];
    for (let piece = this.pieces[this.index++]; piece; piece = this.pieces[this.index++]) {
      if (piece.type === "text") {
        parts.push(this.text(piece));
      } else if (closers.includes(piece.content.role)) {
        this.closer = piece;
        return parts;
      } else {
        parts.push(piece.content.role === "value" ? piece.content.value : this.directive(piece));
      }
    }
    if (closers.length === 0) return parts;
    const end = scanner.range(scanner.offset - 1, scanner.offset);
    return scanner.fail(end, `The template ends here, but "%{ ${closers.at(-1)} }" is still missing.`);
  }

  private text(first: TextPiece): Expression {
    let { value, end } = first;
    for (let next = this.pieces[this.index]; next?.type === "text"; next = this.pieces[++this.index]) {
      value += next.value;
      end = next.end;
    }
    return { kind: "string", source: this.scanner.source, start: first.start, end, value };
  }

  /** If = "if" Parts ("else" Parts)? "endif"; For = "for" Parts "endfor" */
  private directive({ content, start, end }: SequencePiece): Expression {
    const { scanner } = this;
    const { source } = scanner;
    if (++this.depth > this.deepest) {
      this.deepest++;
      scanner.grow(BRACKET_HEIGHT);
    }
    let node: Expression;
    if (content.role === "for") {
      const parts = this.partsUntil(["endfor"]);
      node = { kind: "template-for", source, start, end: this.closer?.end ?? end, ...content.intro, parts };
    } else if (content.role === "if") {
      const whenTrue = this.partsUntil(["else", "endif"]);
      const whenFalse = this.closer?.content.role === "else" ? this.partsUntil(["endif"]) : [];
      const { condition } = content;
      node = { kind: "template-if", source, start, end: this.closer?.end ?? end, condition, whenTrue, whenFalse };
    } else {
      return scanner.fail(scanner.range(start, end), `This "${content.role}" matches no open directive.`);
    }
    this.depth--;
    return node;
  }
}
