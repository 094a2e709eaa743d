import type { Range, Source } from "../../diagnostics/source.js";

/** Text to put in place of a range of a file. Its lines end in "\n", and get the file's own line ends when applied. */
export interface Edit extends Range {
  readonly text: string;
}

/** An edit that puts text in place of any syntax node or range. */
export function replaceText({ source, start, end }: Range, text: string): Edit {
  return { source, start, end, text };
}

export function insertText(source: Source, offset: number, text: string): Edit {
  return { source, start: offset, end: offset, text };
}

/** In the order of the text, each once. Insertions at one place stay in the order given. */
export function inOrder(edits: Iterable<Edit>): Edit[] {
  const distinct = new Map(Array.from(edits, (edit) => [`${edit.start} ${edit.end} ${edit.text}`, edit]));
  return [...distinct.values()].sort((a, b) => a.start - b.start || a.end - b.end);
}

/** The text with edits made that are in order. */
export function splice(text: string, edits: readonly Edit[]): string {
  let result = "";
  let from = 0;
  for (const edit of edits) {
    if (edit.start < from || edit.end < edit.start || edit.end > text.length) {
      throw new RangeError(`An edit of ${edit.source.filename} overlaps another, or lies outside the text.`);
    }
    result += text.slice(from, edit.start) + edit.text;
    from = edit.end;
  }
  return result + text.slice(from);
}

/** The same change, with all that the old and the new text share at their ends left out. */
export function narrowed({ source, start, end, text }: Edit): Edit {
  const old = source.text.slice(start, end);
  const most = Math.min(old.length, text.length);
  let head = 0;
  while (head < most && old[head] === text[head]) head++;
  let tail = 0;
  while (tail < most - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { source, start: start + head, end: end - tail, text: text.slice(head, text.length - tail) };
}

/** What may follow an item on its line: a comma, comments and the line end. */
const REST_OF_LINE = /(?:[ \t,]|\/\*(?:[^*]|\*(?!\/))*\*\/)*(?:(?:#|\/\/)[^\n]*)?\r?\n/y;

/** The line end that a text uses. */
export function lineEndOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

export function lineStart(source: Source, offset: number): number {
  return Math.max(source.text.slice(0, offset).lastIndexOf("\n") + 1, source.contentStart);
}

/** Whether only white space lies before an offset on its line. */
export function startsLine(source: Source, offset: number): boolean {
  return source.text.slice(lineStart(source, offset), offset).trim() === "";
}

/** The start of the next line, if no code lies between an offset and that. */
export function nextLine({ text }: Source, offset: number): number | undefined {
  REST_OF_LINE.lastIndex = offset;
  return REST_OF_LINE.test(text) ? REST_OF_LINE.lastIndex : undefined;
}

export function indentAt(source: Source, offset: number): string {
  return /^[ \t]*/.exec(source.text.slice(lineStart(source, offset), offset))?.[0] ?? "";
}

/** One more level, in the style of the present indentation. */
export function deeper(indent: string): string {
  return indent + (indent.startsWith("\t") ? "\t" : "  ");
}
