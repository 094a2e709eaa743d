import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import type { Range, Source } from "../../diagnostics/source.js";
import { parseBody } from "../parse-body.js";
import type { Body } from "../syntax.js";
import { walkExpression } from "../walk.js";
import { type Edit, replaceText, splice } from "./edit.js";

/** Neighbouring lines whose equals signs or comments `fmt` puts in one column, and does not find there. */
export interface RaggedRun extends Range {
  /** The changes of spacing that line them up. */
  readonly edits: readonly Edit[];
}

/** A line, with the spaces before the two things that are lined up. */
interface Line extends Range {
  readonly beforeEquals: Range | undefined;
  readonly beforeComment: Range | undefined;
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
  const strings = stringsOf(parseBody(source, ignoreProblems));
  const blanks = strings.map((range) => replaceText(range, "x".repeat(range.end - range.start)));
  return splice(source.text, blanks).replace(COMMENT, (comment) =>
    (comment.startsWith("/*") ? "x" : "#").repeat(comment.length),
  );
}

function isBalanced(code: string): boolean {
  return code.match(/[([{]/g)?.length === code.match(/[)\]}]/g)?.length;
}

function linesOf(source: Source): Line[] {
  let start = 0;
  return skeletonOf(source)
    .split("\n")
    .map((text) => {
      const spacesBefore = (index: number): Range | undefined => {
        const code = text.slice(0, Math.max(index, 0)).trimEnd();
        return code === "" ? undefined : { source, start: start + code.length, end: start + index };
      };
      const equals = text.search(ASSIGNMENT);
      // A value that goes on over more lines is lined up with nothing.
      const beforeEquals = equals >= 0 && isBalanced(text.slice(equals)) ? spacesBefore(equals) : undefined;
      const line = {
        source,
        start,
        end: start + text.length,
        beforeEquals,
        beforeComment: spacesBefore(text.indexOf("#")),
      };
      start = line.end + 1;
      return line;
    });
}

function runsOf(lines: readonly Line[], belongs: (line: Line) => boolean): Line[][] {
  const runs: Line[][] = [[]];
  for (const line of lines) {
    if (belongs(line)) runs.at(-1)?.push(line);
    else runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

/** The edits that make gaps end in one column. `shifts` says how far each gap is about to move. */
function lineUp(gaps: readonly Range[], shifts: readonly number[] = []): Edit[] {
  const columns = gaps.map(({ source, start }, index) => source.position(start).column + (shifts[index] ?? 0));
  const widest = columns.reduce((a, b) => Math.max(a, b), 0);
  return gaps.map((gap, index) => replaceText(gap, " ".repeat(widest + 1 - (columns[index] ?? 0))));
}

/**
 * The runs of a native file that `fmt` would line up anew, in the order of the text. A run is all neighbouring lines that
 * have an equals sign or a comment, since moving the one moves the other.
 */
export function raggedRuns(source: Source): RaggedRun[] {
  const hasEquals = (line: Line): boolean => line.beforeEquals !== undefined;
  const hasComment = (line: Line): boolean => line.beforeComment !== undefined;
  return runsOf(linesOf(source), (line) => hasEquals(line) || hasComment(line)).flatMap((lines) => {
    const shifts = new Map<Line, number>();
    const equalsEdits = runsOf(lines, hasEquals).flatMap((run) => {
      const edits = lineUp(run.flatMap((line) => line.beforeEquals ?? []));
      for (const [index, { text, start, end }] of edits.entries())
        shifts.set(run[index] as Line, text.length - (end - start));
      return edits;
    });
    const commentEdits = runsOf(lines, hasComment).flatMap((run) =>
      lineUp(
        run.flatMap((line) => line.beforeComment ?? []),
        run.map((line) => shifts.get(line) ?? 0),
      ),
    );
    const edits = [...equalsEdits, ...commentEdits].filter(
      ({ start, end, text }) => source.text.slice(start, end) !== text,
    );
    return edits.length === 0 ? [] : [{ source, start: lines[0]?.start ?? 0, end: lines.at(-1)?.end ?? 0, edits }];
  });
}
