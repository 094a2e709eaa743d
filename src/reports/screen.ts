import { posix } from "node:path";
import { type Range, writtenRange } from "../diagnostics/source.js";
import { displayPath } from "../util/paths.js";
import { displayWidth, printable, type Style } from "./terminal.js";

/** How to print. `columns` is the width of the terminal, if there is one. */
export interface Screen {
  readonly style: Style;
  readonly columns: number | undefined;
}

/** For a file or a CI log. */
const DEFAULT_WIDTH = 100;
const MAX_FULL_NAMES = 10;
const MAX_REPEATED_PREFIX = 12;
/** The few paths that lie elsewhere start with "../". */
const USUAL_SHARE = 0.8;
/** How many roots with one answer are named. JSON has them all. */
export const MAX_NAMED_ROOTS = 8;

export function widthOf({ columns }: Screen): number {
  return columns ?? DEFAULT_WIDTH;
}

/** `file:line` */
export function placeText(range: Range): string {
  const { source, start } = writtenRange(range);
  return `${pathText(source.filename)}:${source.position(start).line}`;
}

export function pathText(path: string): string {
  return printable(displayPath(path));
}

/** The deepest folder that holds most of the paths, with its slash, or "". */
function usualFolder(paths: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const path of paths) {
    for (const { index } of path.matchAll(/\//g))
      counts.set(path.slice(0, index + 1), (counts.get(path.slice(0, index + 1)) ?? 0) + 1);
  }
  const usual = [...counts].filter(([, count]) => count >= paths.length * USUAL_SHARE).map(([folder]) => folder);
  return usual.reduce((a, b) => (b.length > a.length ? b : a), "");
}

/** Names the roots and files of a report. If there are many, the folder that holds most of them is said once. */
export class RootNames {
  private readonly prefix: string;

  constructor(directories: readonly string[], places: readonly Range[] = []) {
    const paths = [...new Set([...directories.map(pathText), ...places.map(placeText)])];
    const folder = paths.length > MAX_FULL_NAMES ? usualFolder(paths) : "";
    this.prefix = folder.length > MAX_REPEATED_PREFIX ? folder : "";
  }

  /** The line that says which folder is left out, if one is. */
  get note(): string[] {
    return this.prefix ? [`Paths start at ${this.prefix}.`] : [];
  }

  /** `file:line` */
  place(range: Range): string {
    return this.shorten(placeText(range));
  }

  of(directories: Iterable<string>): string[] {
    return Array.from(directories, (directory) => this.shorten(pathText(directory)));
  }

  private shorten(path: string): string {
    return this.prefix ? posix.relative(this.prefix, path) || "." : path;
  }
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

/** Paragraphs of lines as one text, with an empty line between those that have any. */
export function paragraphs(...parts: readonly (readonly string[])[]): string {
  return parts.flatMap((lines) => (lines.length > 0 ? `${lines.join("\n")}\n` : [])).join("\n");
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

/** A label and a list: on one line if that fits, and otherwise with the list below the label. */
export function labelledList(label: string, items: readonly string[], width: number, most = items.length): string[] {
  const lines = wrapList(items, width - 2, most);
  const oneLine = `${label} ${lines[0]}`;
  return lines.length === 1 && displayWidth(oneLine) <= width ? [oneLine] : [label, ...indent(lines)];
}
