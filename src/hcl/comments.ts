import { type Range, type Source, Span } from "../diagnostics/source.js";
import { parseBody } from "./parse-body.js";
import type { Body, Expression } from "./syntax.js";
import { walkExpression } from "./walk.js";

/** Labels and strings that did not parse are passed over by their quotes. */
const COMMENT_OR_QUOTED = /(#|\/\/)[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"/g;

/**
 * The comments of a file, in order, each with its marks and without its line end. JSON has none.
 *
 * @example
 * const todos = commentsOf(new Source("main.tf", text)).filter((comment) => textOf(comment).includes("TODO"));
 */
export function commentsOf(source: Source): Range[] {
  if (source.isJson) return [];
  // The parser tells which characters are text, so that the "#" in a heredoc or a URL starts no comment.
  const code = source.text.split("");
  const blankText = ({ kind, start, end }: Expression): void => {
    if (kind === "string") code.fill(" ", start, end);
    else if (kind === "template" && code[start] === '"') code.fill(" ", start, start + 1).fill(" ", end - 1, end);
  };
  const visit = ({ attributes, blocks }: Body): void => {
    for (const { expression } of attributes) walkExpression(expression, blankText);
    for (const { body } of blocks) visit(body);
  };
  visit(parseBody(source));
  const found = [...code.join("").matchAll(COMMENT_OR_QUOTED)].filter(([text]) => !text.startsWith('"'));
  return found.map(({ 0: text, index }) => new Span(source, index, index + text.length));
}
