import { type Range, Source } from "../../diagnostics/source.js";
import { raggedRuns } from "./alignment.js";
import { type Edit, inOrder, splice } from "./edit.js";
import { lineEndOf } from "./lines.js";

/**
 * The text of a file with edits made. All other bytes stay, except that equals signs and comments which were lined up as
 * `fmt` wants them are lined up again. It throws a RangeError if two different edits overlap.
 */
export function applyEdits(source: Source, edits: Iterable<Edit>): string {
  const lineEnd = lineEndOf(source.text);
  const withLineEnds = (edit: Edit): Edit => ({ ...edit, text: edit.text.replace(/\r?\n/g, lineEnd) });
  // A file with no line end yet takes those of the edits.
  const ordered = source.text.includes("\n") ? inOrder(edits).map(withLineEnds) : inOrder(edits);
  const text = splice(source.text, ordered);
  if (source.isJson || text === source.text) return text;
  const ragged = raggedRuns(new Source(source.filename, text));
  if (ragged.length === 0) return text;
  const spoilt = apartFrom(ragged, movedBy(ordered, raggedRuns(source)));
  return splice(text, inOrder(spoilt.flatMap((run) => run.edits)));
}

/** Where ranges lie once the edits are made. Both lists are in order. */
function movedBy(edits: readonly Edit[], ranges: readonly Range[]): Range[] {
  let passed = 0;
  let shift = 0;
  const moved = (offset: number): number => {
    for (let edit = edits[passed]; edit && edit.end <= offset; edit = edits[++passed]) {
      shift += edit.text.length - (edit.end - edit.start);
    }
    return Math.min(offset, edits[passed]?.start ?? offset) + shift;
  };
  return ranges.map(({ source, start, end }) => ({ source, start: moved(start), end: moved(end) }));
}

/** The ranges that overlap none of the others. Both lists are in order. */
function apartFrom<T extends Range>(ranges: readonly T[], others: readonly Range[]): T[] {
  let next = 0;
  return ranges.filter(({ start, end }) => {
    while ((others[next]?.end ?? Infinity) <= start) next++;
    return (others[next]?.start ?? Infinity) >= end;
  });
}
