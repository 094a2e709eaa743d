import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { rangeToJson } from "../diagnostics/source.js";
import { displayPath } from "../util/paths.js";

export { type RangeJson, rangeToJson } from "../diagnostics/source.js";

/** The shape of `terraform validate -json`, with a stable `code` and `related` places. */
export function diagnosticToJson({ severity, code, summary, detail, range, related, deployments }: Diagnostic): object {
  return {
    severity,
    code,
    summary,
    detail,
    range: range && rangeToJson(range),
    related: related.map((other) => ({ message: other.message, range: rangeToJson(other.range) })),
    deployments: deployments?.map(({ root, deployment }) => ({
      root: displayPath(root),
      deployment: deployment ?? null,
    })),
  };
}
