import type { Code } from "../../../diagnostics/codes.js";
import { formatRange, type Range } from "../../../diagnostics/source.js";
import { memoize } from "../../../util/memoize.js";
import type { RootContext } from "../../root-context.js";
import { MAX_SUGGESTIONS, type RuleReport } from "../../rule.js";
import { type MistakeReach, reachOf } from "./reach.js";
import { mistakesIn } from "./survey.js";

/** Reports the mistakes in a root's modules that have this reach and, if one is given, this code. */
export function reportMistakes(
  root: RootContext,
  reach: MistakeReach,
  code: Code | undefined,
  report: RuleReport,
): void {
  for (const { node, mistakes } of mistakesIn(root)) {
    for (const [index, mistake] of mistakes.entries()) {
      if ((code && mistake.code !== code) || reachOf(mistake, node, root) !== reach) continue;
      if (isReportedByLoading(root, mistake.range)) continue;
      const suggestion = index < MAX_SUGGESTIONS ? mistake.suggest?.() : undefined;
      report(mistake.range, mistake.detail + (suggestion ?? ""));
    }
  }
}

const placesOfErrors = memoize(({ diagnostics }: RootContext) => {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  return new Set(errors.flatMap(({ range }) => (range ? formatRange(range) : [])));
});

/** Loading evaluates what the sources of modules need, and reports the mistakes that it meets there. */
export function isReportedByLoading(root: RootContext, range: Range): boolean {
  const places = placesOfErrors(root);
  return places.size > 0 && places.has(formatRange(range));
}
