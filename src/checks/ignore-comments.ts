import { type Range, type Source, textOf } from "../diagnostics/source.js";
import { commentsOf } from "../hcl/comments.js";
import { skipFiller } from "../hcl/native/characters.js";
import { parseBody } from "../hcl/parse-body.js";
import type { Body } from "../hcl/syntax.js";
import { firstIndexWhere } from "../util/collections.js";
import { memoize } from "../util/memoize.js";

const MARKER = "tftree-ignore:";
const COMMENT = /(?:#|\/\/|\/\*)[ \t]*tftree-ignore:[ \t]*([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)/g;

/** By code, the stretches of lines in which it is turned off: in order, and not overlapping. */
type Ignored = ReadonlyMap<string, readonly { readonly first: number; readonly last: number }[]>;

const ignoredIn = /* @__PURE__ */ memoize(
  (source: Source): Ignored => (source.text.includes(MARKER) ? findIgnored(source) : new Map()),
);

export function hasIgnoreComments(code: string, source: Source): boolean {
  return ignoredIn(source).has(code);
}

/**
 * Whether `# tftree-ignore: CODE` covers the start of a range. After code, the comment covers its line; alone, the
 * next line of code. Either way it covers the whole of a block or argument that starts on that line.
 */
export function isIgnored(code: string, { source, start }: Range): boolean {
  const stretches = ignoredIn(source).get(code);
  if (!stretches) return false;
  const { line } = source.position(start);
  const stretch = stretches[firstIndexWhere(stretches, ({ last }) => last >= line)];
  return stretch !== undefined && stretch.first <= line;
}

function findIgnored(source: Source): Ignored {
  const lineOf = (offset: number): number => source.position(offset).line;
  const lastLines = new Map<number, number>();
  const visit = ({ attributes, blocks }: Body): void => {
    for (const { body } of blocks) visit(body);
    for (const { start, end } of [...attributes, ...blocks]) lastLines.set(lineOf(start), lineOf(end));
  };
  visit(parseBody(source));
  // A string in one of Terragrunt's files may be generated code, whose comments count.
  const comments = source.filename.endsWith(".hcl")
    ? [{ source, start: 0, end: source.text.length }]
    : commentsOf(source);
  const found = comments.flatMap((comment) =>
    Array.from(
      textOf(comment).matchAll(COMMENT),
      ({ index, 1: codes = "" }) => [comment.start + index, codes] as const,
    ),
  );

  const ignored = new Map<string, { first: number; last: number }[]>();
  let line = 0;
  for (const [index, codes] of found) {
    if (lineOf(index) > line) line = lineOf(skipFiller(source.text, source.text.lastIndexOf("\n", index) + 1));
    for (const code of codes.split(/[ \t]*,[ \t]*/)) {
      const stretches = ignored.get(code) ?? [];
      ignored.set(code, stretches);
      // What starts inside a block ends inside it.
      if (line > (stretches.at(-1)?.last ?? 0)) stretches.push({ first: line, last: lastLines.get(line) ?? line });
    }
  }
  return ignored;
}
