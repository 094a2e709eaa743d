import type { Expression } from "../syntax.js";
import { Char, endOfName } from "./characters.js";
import { forIntro } from "./collection.js";
import { expression } from "./expression.js";
import type { Scanner } from "./scanner.js";
import { assembleTemplate, removeIndent, type TemplatePiece, type TextPiece } from "./template-pieces.js";

/** QuotedTemplate = '"' Piece* '"', on one line */
export function quotedTemplate(scanner: Scanner): Expression {
  const { source, text, offset: start } = scanner;
  const stop = endOfPlainText(text, start + 1, true);
  if (scanner.at(stop) === Char.Quote) {
    if (!source.wellEncoded) scanner.requireUtf8(start, stop);
    scanner.offset = stop + 1;
    return { kind: "string", source, start, end: stop + 1, value: scanner.builds ? text.slice(start + 1, stop) : "" };
  }
  const pieces: TemplatePiece[] = [];
  scanner.offset++;
  for (let code = scanner.at(scanner.offset); code !== Char.Quote; code = scanner.at(scanner.offset)) {
    if (code === Char.Newline || code === Char.Return || code === Char.End) {
      const detail = 'This string is not closed on its line. Add the closing quote, or use "\\n" or a heredoc.';
      scanner.fail(scanner.range(scanner.offset, scanner.offset), detail);
    }
    pieces.push(piece(scanner, true, start));
  }
  scanner.offset++;
  return assembleTemplate(scanner, pieces, start);
}

/** Heredoc = "<<" "-"? Identifier Newline Piece* Identifier, the last on a line of its own */
export function heredoc(scanner: Scanner): Expression {
  const { text, offset: start } = scanner;
  const indented = text.startsWith("<<-", start);
  const markerStart = start + (indented ? 3 : 2);
  const markerEnd = endOfName(text, markerStart);
  if (!text.startsWith("<<", start) || markerEnd === markerStart) scanner.expected("an expression");
  const marker = text.slice(markerStart, markerEnd);
  const opening = scanner.range(start, markerEnd);
  scanner.offset = markerEnd + (scanner.at(markerEnd) === Char.Return ? 1 : 0);
  if (scanner.at(scanner.offset++) !== Char.Newline) {
    scanner.fail(opening, "Nothing may follow a heredoc's marker on its line, not even a space.");
  }
  const pieces: TemplatePiece[] = [];
  for (;;) {
    const atLineStart = text.charCodeAt(scanner.offset - 1) === Char.Newline;
    if (scanner.offset >= text.length) {
      const closed = text.slice(text.lastIndexOf("\n") + 1).trim() === marker;
      const shown = scanner.source.confidential ? "its marker" : marker;
      const detail = closed
        ? `The line with ${shown} must end with a line break, also at the end of the file.`
        : `The file ends inside a heredoc. Close it with ${shown} on a line of its own.`;
      scanner.fail(scanner.range(text.length, text.length), detail, [{ message: "It starts here", range: opening }]);
    }
    const next = piece(scanner, false, markerEnd + 1);
    if (atLineStart && next.type === "text" && isMarkerLine(next.value, marker)) break;
    if (scanner.builds || next.type !== "text") pieces.push(next);
  }
  // The line break after the marker still ends the argument.
  scanner.offset -= text.charCodeAt(scanner.offset - 2) === Char.Return ? 2 : 1;
  if (indented) removeIndent(pieces);
  return assembleTemplate(scanner, pieces, start);
}

/** `trim` also takes a byte order mark for white space, which the engines do not. */
function isMarkerLine(line: string, marker: string): boolean {
  return line.trim() === marker && line.endsWith("\n") && !line.includes("\ufeff");
}

/** A whole text read as a template: a template file, or the inside of a JSON string. */
export function bareTemplate(scanner: Scanner): Expression {
  const start = scanner.offset;
  const pieces: TemplatePiece[] = [];
  while (scanner.offset < scanner.text.length) pieces.push(piece(scanner, false, start));
  return assembleTemplate(scanner, pieces, start);
}

/** Where the next line break, "${" or "%{" starts; between quotes, also the next quote or backslash. */
function endOfPlainText(text: string, start: number, quoted: boolean): number {
  for (let offset = start; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if (code > Char.Percent && code !== Char.Backslash) continue;
    if (code === Char.Newline) return offset;
    if (code === Char.Return && (quoted || text.charCodeAt(offset + 1) !== Char.Newline)) return offset;
    if (code === Char.Dollar || code === Char.Percent) {
      if (text.charCodeAt(offset + 1) === Char.OpenBrace) return offset;
    } else if (quoted && (code === Char.Quote || code === Char.Backslash)) {
      return offset;
    }
  }
  return text.length;
}

/** Piece = Text | "${" "~"? Expression "~"? "}" | "%{" "~"? Directive "~"? "}" */
function piece(scanner: Scanner, quoted: boolean, templateStart: number): TemplatePiece {
  scanner.weigh(1);
  const start = scanner.offset;
  const sigil = scanner.at(start);
  if ((sigil !== Char.Dollar && sigil !== Char.Percent) || scanner.at(start + 1) !== Char.OpenBrace) {
    return textPiece(scanner, quoted);
  }
  const trimsBefore = scanner.at(start + 2) === Char.Tilde;
  scanner.offset += trimsBefore ? 3 : 2;
  const outer = scanner.ignoresNewlines;
  scanner.ignoresNewlines = true;
  const content = sigil === Char.Dollar ? ({ role: "value", value: expression(scanner) } as const) : directive(scanner);
  const trimsAfter = scanner.acceptSymbol("~}");
  if (!trimsAfter && !scanner.accept(Char.CloseBrace)) {
    const next = scanner.peek();
    if (sigil === Char.Dollar && (next === Char.End || (quoted && next === Char.Quote))) {
      const related = [{ message: "It is opened here", range: scanner.range(start, start + 2) }];
      scanner.fail(scanner.range(templateStart, templateStart + 1), 'A "${" in this string has no "}".', related);
    }
    scanner.expected(sigil === Char.Dollar ? '"}" (to write "${" as text, use "$${")' : '"}" to end the directive');
  }
  scanner.ignoresNewlines = outer;
  return { type: "sequence", start, end: scanner.offset, content, trimsBefore, trimsAfter };
}

/** Directive = "if" Expression | "else" | "endif" | "for" ForIntro | "endfor" */
function directive(scanner: Scanner): Extract<TemplatePiece, { type: "sequence" }>["content"] {
  if (scanner.acceptKeyword("if")) return { role: "if", condition: expression(scanner) };
  if (scanner.acceptKeyword("for")) return { role: "for", intro: forIntro(scanner) };
  for (const role of ["else", "endif", "endfor"] as const) if (scanner.acceptKeyword(role)) return { role };
  return scanner.expected('"if", "else", "endif", "for" or "endfor" (to write "%{" as text, use "%%{")');
}

/** Text up to the next sequence, and at most one line of it, since strip markers and indents work by line. */
function textPiece(scanner: Scanner, quoted: boolean): TextPiece {
  const { text, offset: start } = scanner;
  let value = "";
  for (;;) {
    const from = scanner.offset;
    if (from > start) scanner.weigh(1);
    const stop = endOfPlainText(text, from, quoted);
    const code = scanner.at(stop);
    scanner.offset = !quoted && code === Char.Newline ? stop + 1 : stop;
    value += text.slice(from, scanner.offset);
    if (code === Char.Backslash) {
      value += escapeSequence(scanner);
    } else if ((code === Char.Dollar || code === Char.Percent) && stop > from && text.charCodeAt(stop - 1) === code) {
      value += "{";
      scanner.offset += 2;
    } else {
      if (code === Char.Return && !quoted) scanner.expected("the text of the template");
      if (!scanner.source.wellEncoded) scanner.requireUtf8(start, scanner.offset);
      return { type: "text", start, end: scanner.offset, value };
    }
  }
}

const ESCAPE = /\\(?:([nrt"\\])|u([\da-fA-F]{4})|U([\da-fA-F]{8}))/y;
const CONTROL_ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** Escape = "\" ("n" | "r" | "t" | '"' | "\" | "u" Hex{4} | "U" Hex{8}) */
function escapeSequence(scanner: Scanner): string {
  ESCAPE.lastIndex = scanner.offset;
  const [whole = "", letter, short, long] = ESCAPE.exec(scanner.text) ?? [];
  const codePoint = Number.parseInt(short ?? long ?? "", 16);
  if (!letter && !(codePoint < 0xd800 || (codePoint > 0xdfff && codePoint <= 0x10ffff))) {
    const end = Math.min(scanner.offset + Math.max(whole.length, 2), scanner.text.length);
    const detail =
      'The escapes are \\n, \\r, \\t, \\", \\\\, and \\uNNNN or \\UNNNNNNNN for a Unicode character. Write a backslash as \\\\.';
    scanner.fail(scanner.range(scanner.offset, end), detail);
  }
  scanner.offset += whole.length;
  return letter ? (CONTROL_ESCAPES[letter] ?? letter) : String.fromCodePoint(codePoint);
}
