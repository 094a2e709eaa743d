import type { Report } from "../diagnostics/diagnostic.js";
import { type Range, Source } from "../diagnostics/source.js";
import { parseExpression, parseTemplate } from "./parse.js";
import type { Expression, JsonStringExpression } from "./syntax.js";
import { walkExpression } from "./walk.js";

/** Parses the decoded string, then moves the ranges into the file. Escapes shift them a little, never outside. */
function parseInside(node: JsonStringExpression, report: Report, parse: typeof parseTemplate): Expression | undefined {
  const shift = node.start + 1;
  const inFile = ({ start, end }: Range): Range => ({ source: node.source, start: start + shift, end: end + shift });
  const result = parse(new Source(node.source.filename, node.value), (code, range, detail) =>
    report(code, range && inFile(range), detail),
  );
  if (result) walkExpression(result, (part) => void Object.assign(part, inFile(part)));
  return result;
}

/** A JSON string read as a template, as it is wherever variables are allowed. */
export function jsonTemplate(node: JsonStringExpression, report: Report): Expression | undefined {
  const { source, start, end, value } = node;
  return value.includes("{") ? parseInside(node, report, parseTemplate) : { kind: "string", source, start, end, value };
}

/** Reads a JSON string as native syntax, as where a reference, a keyword or a type is expected. Any other node stays. */
export function jsonExpression(node: Expression, report: Report): Expression | undefined {
  return node.kind === "json-string" ? parseInside(node, report, parseExpression) : node;
}
