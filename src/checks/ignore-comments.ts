import { ignoreProblems } from "../diagnostics/diagnostic.js";
import type { Range, Source } from "../diagnostics/source.js";
import { parseBody } from "../hcl/parse-body.js";
import type { Body, Expression } from "../hcl/syntax.js";
import { walkExpression } from "../hcl/walk.js";

const MARKER = "tftree-ignore:";
const COMMENT = /(?:#|\/\/|\/\*)[ \t]*tftree-ignore:[ \t]*([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)/g;
const BLANK_OR_COMMENT = /^\s*(?:#|\/\/|\/\*.*\*\/\s*$|$)/;

/** By code, for each line from 1 on, whether the code is turned off there. */
type Ignored = ReadonlyMap<string, Uint8Array>;

const bySource = new WeakMap<Source, Ignored>();

/**
 * Whether `# tftree-ignore: CODE` covers the start of a range. After code, the comment covers its line; alone, the
 * next line of code. Either way it covers the whole of a block or argument that starts on that line.
 */
export function isIgnored(code: string, { source, start }: Range): boolean {
  let ignored = bySource.get(source);
  if (!ignored) {
    ignored = source.text.includes(MARKER) ? findIgnored(source) : new Map();
    bySource.set(source, ignored);
  }
  return ignored.get(code)?.[source.position(start).line] === 1;
}

function findIgnored(source: Source): Ignored {
  const lineOf = (offset: number): number => source.position(offset).line;
  const lastLines = new Map<number, number>();
  const inString = new Uint8Array(source.text.length);
  const markString = ({ kind, start, end }: Expression): void => {
    if (kind === "string" || kind === "json-string") inString.fill(1, start, end);
  };
  const visit = ({ attributes, blocks }: Body): void => {
    for (const { body } of blocks) visit(body);
    for (const { expression } of attributes) walkExpression(expression, markString);
    for (const { start, end } of [...attributes, ...blocks]) lastLines.set(lineOf(start), lineOf(end));
  };
  visit(parseBody(source, ignoreProblems));

  const lines = ["", ...source.text.split("\n")];
  const ignored = new Map<string, Uint8Array>();
  let line = 0;
  for (const { index, 1: codes = "" } of source.text.matchAll(COMMENT)) {
    if (inString[index]) continue;
    line = Math.max(line, lineOf(index));
    while (line < lines.length && BLANK_OR_COMMENT.test(lines[line] as string)) line++;
    for (const code of codes.split(/[ \t]*,[ \t]*/)) {
      const marks = ignored.get(code) ?? new Uint8Array(lines.length);
      ignored.set(code, marks.fill(1, line, (lastLines.get(line) ?? line) + 1));
    }
  }
  return ignored;
}
