import { type Range, Source, textOf } from "../../diagnostics/source.js";
import { parseBody } from "../parse-body.js";
import type { Body } from "../syntax.js";
import { walkExpression } from "../walk.js";
import { type Edit, inOrder, lineEndOf, replaceText, splice } from "./edit.js";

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

/** Neighbouring lines whose equals signs or comments `fmt` puts in one column, and does not find there. */
export interface RaggedRun extends Range {
  /** The changes of spacing that line them up. */
  readonly edits: readonly Edit[];
}

/** A line, with the spaces before the two things that are lined up. */
interface Line extends Range {
  readonly beforeEquals: Range | undefined;
  readonly beforeComment: Range | undefined;
  /** Whether its value goes on over more lines, so that it is lined up with nothing. */
  readonly isOpen: boolean;
}

const COMMENT = /(?:#|\/\/)[^\r\n]*|\/\*[\s\S]*?\*\//g;
const ASSIGNMENT = /(?<![=!<>])=(?![=>])/;

/** The quoted strings and heredocs of a body that lie in no other, in the order of the text. */
function stringsOf(body: Body, found: Range[] = []): Range[] {
  for (const item of [...body.attributes, ...body.blocks].sort((a, b) => a.start - b.start)) {
    if ("labelRanges" in item) {
      found.push(...item.labelRanges);
      stringsOf(item.body, found);
      continue;
    }
    walkExpression(item.expression, (node) => {
      const isString = node.kind === "string" || node.kind === "template";
      if (isString && node.start >= (found.at(-1)?.end ?? 0)) found.push(node);
    });
  }
  return found;
}

/** The text with "x" in place of strings and `/* *\/` comments, and "#" in place of other comments. No offset moves. */
function skeletonOf(source: Source): string {
  const strings = stringsOf(parseBody(source));
  const blanks = strings.map((range) => replaceText(range, "x".repeat(range.end - range.start)));
  return splice(source.text, blanks).replace(COMMENT, (comment) =>
    (comment.startsWith("/*") ? "x" : "#").repeat(comment.length),
  );
}

function isBalanced(code: string): boolean {
  return code.match(/[([{]/g)?.length === code.match(/[)\]}]/g)?.length;
}

/** `skeleton` is the line that starts at `start`, with no line end. */
function lineAt(source: Source, start: number, skeleton: string): Line {
  const spacesBefore = (index: number): Range | undefined => {
    const code = skeleton.slice(0, Math.max(index, 0)).trimEnd();
    return code === "" ? undefined : { source, start: start + code.length, end: start + index };
  };
  const equals = skeleton.search(ASSIGNMENT);
  return {
    source,
    start,
    end: start + skeleton.length,
    beforeEquals: spacesBefore(equals),
    beforeComment: spacesBefore(skeleton.indexOf("#")),
    isOpen: equals >= 0 && !isBalanced(skeleton.slice(equals)),
  };
}

function linesOf(source: Source): Line[] {
  const lines: Line[] = [];
  for (const skeleton of skeletonOf(source).split("\n"))
    lines.push(lineAt(source, (lines.at(-1)?.end ?? -1) + 1, skeleton));
  return lines;
}

function runsOf(lines: readonly Line[], belongs: (line: Line) => boolean): Line[][] {
  const runs: Line[][] = [[]];
  for (const line of lines) {
    if (belongs(line)) runs.at(-1)?.push(line);
    else runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

/** The edits that make some spaces of neighbouring lines end in one column. `shifts` says how far each line's are about to move. */
function lineUp(
  run: readonly Line[],
  spacesOf: (line: Line) => Range | undefined,
  shifts: ReadonlyMap<Line, number>,
): [Line, Edit][] {
  const cells = run.flatMap((line) => {
    const spaces = spacesOf(line);
    return spaces ? { line, spaces, column: line.source.position(spaces.start).column + (shifts.get(line) ?? 0) } : [];
  });
  const widest = cells.reduce((most, { column }) => Math.max(most, column), 0);
  return cells.map(({ line, spaces, column }) => [line, replaceText(spaces, " ".repeat(widest + 1 - column))]);
}

function spacingEdits(lines: readonly Line[]): Edit[] {
  const assignments = [
    ...runsOf(lines, ({ beforeEquals, isOpen }) => beforeEquals !== undefined && !isOpen),
    ...lines.filter(({ isOpen }) => isOpen).map((line) => [line]),
  ];
  const forEquals = assignments.flatMap((run) => lineUp(run, (line) => line.beforeEquals, new Map()));
  const shifts = new Map(forEquals.map(([line, { start, end, text }]) => [line, text.length - (end - start)]));
  const commented = runsOf(lines, ({ beforeComment }) => beforeComment !== undefined);
  const forComments = commented.flatMap((run) => lineUp(run, (line) => line.beforeComment, shifts));
  return [...forEquals, ...forComments].map(([, edit]) => edit).filter((edit) => textOf(edit) !== edit.text);
}

/**
 * The runs of a native file that `fmt` would line up anew, in the order of the text. A run is all neighbouring lines that
 * have an equals sign or a comment, since moving the one moves the other.
 */
function raggedRuns(source: Source): RaggedRun[] {
  const runs = runsOf(linesOf(source), ({ beforeEquals, beforeComment }) => Boolean(beforeEquals ?? beforeComment));
  return runs
    .map((lines) => ({ source, start: lines[0]?.start ?? 0, end: lines.at(-1)?.end ?? 0, edits: spacingEdits(lines) }))
    .filter(({ edits }) => edits.length > 0);
}
