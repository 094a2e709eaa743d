import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Position, Range } from "../diagnostics/source.js";
import { displayPath } from "../util/paths.js";

/** A range as `terraform validate -json` gives it. */
export interface RangeJson {
  readonly filename: string;
  readonly start: Position;
  readonly end: Position;
}

/** The file name, lines, columns and bytes of a range. */
export function rangeToJson({ source, start, end }: Range): RangeJson {
  return { filename: displayPath(source.filename), start: source.position(start), end: source.position(end) };
}

/** The shape of `terraform validate -json`, with a stable `code` and `related` places. */
export function diagnosticToJson({ severity, code, summary, detail, range, related }: Diagnostic): object {
  return {
    severity,
    code,
    summary,
    detail,
    range: range && rangeToJson(range),
    related: related.map((other) => ({ message: other.message, range: rangeToJson(other.range) })),
  };
}
