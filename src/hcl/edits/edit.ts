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
