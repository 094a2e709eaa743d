import { ignoreProblems, type Report } from "../diagnostics/diagnostic.js";
import type { Source } from "../diagnostics/source.js";
import { parseJson } from "./json/parser.js";
import { parseNative } from "./parse.js";
import type { Body } from "./syntax.js";

/**
 * Parses any HCL file: as JSON if its name ends in `.json`, and as native syntax otherwise.
 *
 * @example
 * const { blocks } = parseBody(new Source("main.tf", 'variable "region" {}'));
 */
export function parseBody(source: Source, report: Report = ignoreProblems): Body {
  return source.isJson ? parseJson(source, report) : parseNative(source, report);
}

function addBrokenValues({ attributes, blocks, truncated }: Body, starts: Set<number>): void {
  if (!truncated) return;
  for (const { expression } of attributes) if (expression.kind === "error") starts.add(expression.start);
  for (const { body } of blocks) addBrokenValues(body, starts);
}

/** A `Report` for the readers of a parsed file. It drops what they say of a value that has a syntax error already. */
export function withoutFollowUps(body: Body, report: Report): Report {
  if (!body.truncated) return report;
  const starts = new Set<number>();
  addBrokenValues(body, starts);
  return (code, range, detail, related) => {
    if (range?.source !== body.source || !starts.has(range.start)) report(code, range, detail, related);
  };
}
