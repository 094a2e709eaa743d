import type { Source } from "../../diagnostics/source.js";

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
