import type { Report } from "../diagnostics/diagnostic.js";
import type { Body } from "./syntax.js";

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
