import { MAX_PROBLEMS, type Report } from "../diagnostics/diagnostic.js";
import type { Source } from "../diagnostics/source.js";
import { reportDuplicateAttributes } from "./duplicates.js";
import { Char } from "./native/characters.js";
import { expression } from "./native/expression.js";
import { Scanner, SyntaxFailure } from "./native/scanner.js";
import { item } from "./native/structure.js";
import { bareTemplate } from "./native/template.js";
import type { Attribute, Block, Body, Expression } from "./syntax.js";

function reportFailure(thrown: unknown, report: Report): SyntaxFailure {
  if (!(thrown instanceof SyntaxFailure)) throw thrown;
  report(thrown.code, thrown.range, thrown.detail, thrown.related);
  if (thrown.echo) {
    report(thrown.code, thrown.echo, "An earlier mistake runs on to here.", [
      { message: "It starts here", range: thrown.range },
    ]);
  }
  return thrown;
}

/** A line that opens a block, a heredoc or a comment. The last two may hold text that only looks like a block. */
const LANDMARK = /^([ \t]*)[a-z_]+(?:[ \t]+"?[\w-]+"?){0,4}[ \t]*\{|<<-?([^\s<]{1,100})\r?$|^[ \t]*\/\*/gm;

/** The start of the first block after `from` that is indented by no more than `indent`. */
function nextBlock(text: string, from: number, indent: number): number {
  LANDMARK.lastIndex = from;
  for (let match = LANDMARK.exec(text); match; match = LANDMARK.exec(text)) {
    const [, blockIndent, marker] = match;
    if (blockIndent === undefined) {
      const end = text.indexOf(marker ?? "*/", LANDMARK.lastIndex);
      if (end < 0) break;
      LANDMARK.lastIndex = end;
    } else if (blockIndent.length <= indent) {
      return match.index;
    }
  }
  return text.length;
}

/** Parses a file in native syntax. After a syntax error it resumes at the next top-level block. */
export function parseNative(source: Source, report: Report): Body {
  const { text } = source;
  const attributes: Attribute[] = [];
  const blocks: Block[] = [];
  let scanner = new Scanner(source, source.contentStart);
  let mayRewind = true;
  let failures = 0;
  while (scanner.offset < text.length) {
    let start = scanner.offset;
    try {
      if (scanner.peekPastNewlines() === Char.End) break;
      start = scanner.offset;
      item(scanner, attributes, blocks, report);
    } catch (thrown) {
      const failure = reportFailure(thrown, report);
      if (++failures >= MAX_PROBLEMS || failure.code !== "syntax-error") break;
      // An unclosed bracket has swallowed the blocks after it. Going back only once keeps the time linear.
      const from: number = mayRewind ? failure.range.start : scanner.offset;
      mayRewind &&= scanner.offset < text.length;
      const indent = start - text.lastIndexOf("\n", start) - 1;
      scanner = new Scanner(source, nextBlock(text, Math.max(from, start + 1), indent));
    }
  }
  reportDuplicateAttributes(attributes, report);
  return { syntax: "native", source, start: 0, end: text.length, attributes, blocks, truncated: failures > 0 };
}

function parseWhole(source: Source, report: Report, rule: (scanner: Scanner) => Expression): Expression | undefined {
  try {
    return rule(new Scanner(source, source.contentStart));
  } catch (thrown) {
    reportFailure(thrown, report);
    return undefined;
  }
}

/** Parses a text that is one expression. Gives nothing after a syntax error. */
export function parseExpression(source: Source, report: Report): Expression | undefined {
  return parseWhole(source, report, (scanner) => {
    scanner.ignoresNewlines = true;
    const result = expression(scanner);
    return scanner.peek() === Char.End ? result : scanner.expected("the end of the expression");
  });
}

/** Parses a text that is one template, such as a template file. Gives nothing after a syntax error. */
export function parseTemplate(source: Source, report: Report): Expression | undefined {
  return parseWhole(source, report, bareTemplate);
}
