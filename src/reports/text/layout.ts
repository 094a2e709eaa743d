// Text for people is built as arrays of printable lines, which `paragraphs` joins at the end.

import { type Range, writtenRange } from "../../diagnostics/source.js";
import { compareText } from "../../util/collections.js";
import { displayPath } from "../../util/paths.js";
import { someOf } from "../../util/wording.js";
import { displayWidth, PLAIN, printable, type Style } from "./terminal.js";

/** How to print. `columns` is the width of the terminal, if there is one. */
export interface Screen {
  readonly style: Style;
  readonly columns: number | undefined;
}

/** For a file or a CI log. */
export const PLAIN_SCREEN: Screen = { style: PLAIN, columns: undefined };

export function widthOf({ columns }: Screen): number {
  return columns ?? 100;
}

/** A line, several, or none, so that `isLate && "Hurry."` can stand in a list of lines. */
type Lines = string | readonly string[] | false | undefined;

export function linesOf(...parts: readonly Lines[]): string[] {
  return parts.flatMap((part) => (part === false ? [] : (part ?? [])));
}

/** Paragraphs as one text, with an empty line between those that have any lines. */
export function paragraphs(...parts: readonly Lines[]): string {
  return parts
    .map((part) => linesOf(part))
    .flatMap((lines) => (lines.length > 0 ? `${lines.join("\n")}\n` : []))
    .join("\n");
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

/** A title with its lines indented below it, or nothing if there are none. */
export function section(title: string, ...parts: readonly Lines[]): string[] {
  const lines = linesOf(...parts);
  return lines.length > 0 ? [title, ...indent(lines)] : [];
}

/** The first `most` lines, and one that says how many more there are. */
export function firstLines(lines: readonly string[], most: number): string[] {
  return linesOf(lines.slice(0, most), lines.length > most && `and ${lines.length - most} more`);
}

/** Lines of cells, with each column but the last padded to one width. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, displayWidth(cell));
  }
  return rows.map((row) =>
    row
      .map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - displayWidth(cell)))
      .join("  ")
      .trimEnd(),
  );
}

/** Names with their counts, the largest first. */
export function countLines(counts: Iterable<readonly [name: string, count: number]>): string[] {
  const sorted = [...counts].sort(([aName, a], [bName, b]) => b - a || compareText(aName, bName));
  const width = String(sorted[0]?.[1]).length;
  return sorted.map(([name, count]) => `${String(count).padStart(width)}  ${printable(name)}`);
}

/** Words with spaces between them, in lines of at most `width`. A longer word gets a line to itself. */
function fill(words: readonly string[], width: number): string[] {
  const lines: string[] = [];
  for (const word of words) {
    const last = lines.at(-1);
    if (last !== undefined && displayWidth(last) + 1 + displayWidth(word) <= width)
      lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** A sentence in lines of at most `width`, of which all but the first are indented. */
export function wrap(text: string, width: number): string[] {
  if (displayWidth(text) <= width) return [text];
  const [first = "", ...others] = fill(text.split(" "), width - 2);
  return [first, ...indent(others)];
}

/** The first `most` items with commas between them, and how many more there are, in lines of at most `width`. */
export function wrapList(items: readonly string[], width: number, most = items.length): string[] {
  const shown = items.slice(0, most);
  const words = shown.map((item, index) => (index < shown.length - 1 ? `${item},` : item));
  return fill(items.length > most ? [...words, `and ${items.length - most} more`] : words, width);
}

/** As many items as fit in `width`, but at least one: `a, b and 3 more` */
export function fitList(items: readonly string[], width: number): string {
  let shown = 1;
  while (shown < items.length && displayWidth(someOf(items, String, shown + 1)) <= width) shown++;
  return someOf(items, String, shown);
}

/** The last `width` characters of a path or an address, since those differ most at their ends. */
export function endOf(text: string, width: number): string {
  const characters = [...text];
  return characters.length > width ? `…${characters.slice(1 - width).join("")}` : text;
}

export function shortened(text: string, length: number): string {
  // A slice would keep the whole text in memory.
  return text.length > length ? [...text.slice(0, length), "…"].join("") : text;
}

export function pathText(path: string): string {
  return printable(displayPath(path));
}

/** `file:line` */
export function placeText(range: Range): string {
  const { source, start } = writtenRange(range);
  return `${pathText(source.filename)}:${source.position(start).line}`;
}
