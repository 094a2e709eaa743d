import type { Config } from "../../../config/config.js";
import type { Code } from "../../../diagnostics/codes/index.js";
import { formatRange, type Range, type Source } from "../../../diagnostics/source.js";
import { memoize } from "../../../util/memoize.js";
import { didYouMean, quote } from "../../../util/wording.js";
import type { RootContext } from "../../root-context.js";
import { MAX_SUGGESTIONS, type RuleReport } from "../../rule.js";
import { type Reach, reachOf } from "./reach.js";
import type { OutputUse } from "./survey.js";
import { surveyedIn } from "./survey.js";
import type { Suspect } from "./suspects.js";

/** Reports the mistakes in a root's modules that have this reach and, if one is given, this code. */
export function reportSuspects(root: RootContext, reach: Reach, code: Code | undefined, report: RuleReport): void {
  for (const { node, suspects } of suspectsIn(root)) {
    for (const [index, suspect] of suspects.entries()) {
      if ((code && suspect.code !== code) || reachOf(suspect, node, root) !== reach) continue;
      if (isReportedByLoading(root, suspect.range)) continue;
      const suggestion = index < MAX_SUGGESTIONS ? suspect.suggest?.() : undefined;
      report(suspect.range, suspect.detail + (suggestion ?? ""));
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

const suspectsIn = memoize((root: RootContext) =>
  surveyedIn(root)
    .map(({ node, suspects, outputUses }) => ({ node, suspects: [...suspects, ...unknownOutputs(node, outputUses)] }))
    .filter(({ suspects }) => suspects.length > 0),
);

export function hasNameMistakes(root: RootContext): boolean {
  return suspectsIn(root).length > 0;
}

/** For each file, a 1 at each offset that lies in a suspect. */
const suspectOffsets = memoize((root: RootContext) => {
  const marks = new Map<Source, Uint8Array>();
  for (const { range } of suspectsIn(root).flatMap(({ suspects }) => suspects)) {
    const inFile = marks.get(range.source) ?? new Uint8Array(range.source.text.length);
    marks.set(range.source, inFile.fill(1, range.start, range.end));
  }
  return marks;
});

/** Whether a range touches a mistake in a name. What evaluation says there only follows from that. */
export function touchesNameMistake(root: RootContext, { source, start, end }: Range): boolean {
  return suspectOffsets(root).get(source)?.subarray(start, end).includes(1) ?? false;
}

function unknownOutputs(node: Config, outputUses: ReadonlyMap<string, readonly OutputUse[]>): Suspect[] {
  const suspects: Suspect[] = [];
  for (const [call, uses] of outputUses) {
    const child = node.children.get(call);
    if (child?.status !== "loaded" || !child.module.complete) continue;
    const { outputs } = child.module;
    for (const { name, range, site } of uses) {
      if (outputs.has(name)) continue;
      const detail = `The module that module.${call} calls has no output ${quote(name)}.`;
      const suggest = (): string => didYouMean(name, outputs.keys()) || " Declare it there, or remove the reference.";
      suspects.push({ code: "unknown-module-output", site, range, detail, suggest, metWhile: "evaluating" });
    }
  }
  return suspects;
}
