import type { Config } from "../../../config/config.js";
import type { Code } from "../../../diagnostics/codes/index.js";
import { formatRange, type Range } from "../../../diagnostics/source.js";
import { didYouMean, quote } from "../../../util/wording.js";
import type { RootContext } from "../../root-context.js";
import { MAX_SUGGESTIONS, type RuleReport } from "../../rule.js";
import { type Reach, reachOf } from "./reach.js";
import type { OutputUse } from "./survey.js";
import { surveyedIn } from "./surveyed.js";
import type { Suspect } from "./suspect.js";

const byRoot = new WeakMap<RootContext, readonly (readonly [Config, readonly Suspect[]])[]>();

/** Reports the mistakes in a root's modules that have this reach and, if one is given, this code. */
export function reportSuspects(root: RootContext, reach: Reach, code: Code | undefined, report: RuleReport): void {
  for (const [node, suspects] of suspectsIn(root)) {
    for (const [index, suspect] of suspects.entries()) {
      if ((code && suspect.code !== code) || reachOf(suspect, node, root) !== reach) continue;
      if (isReportedByLoading(root, suspect.range)) continue;
      const suggestion = index < MAX_SUGGESTIONS ? suspect.suggest?.() : undefined;
      report(suspect.range, suspect.detail + (suggestion ?? ""));
    }
  }
}

const placesByRoot = new WeakMap<RootContext, ReadonlySet<string>>();

/** Loading evaluates what the sources of modules need, and reports the mistakes that it meets there. */
export function isReportedByLoading(root: RootContext, range: Range): boolean {
  const places =
    placesByRoot.get(root) ??
    new Set(
      root.diagnostics.flatMap(({ severity, range }) => (severity === "error" && range ? formatRange(range) : [])),
    );
  placesByRoot.set(root, places);
  return places.size > 0 && places.has(formatRange(range));
}

/** Whether a range touches a mistake in a name. What evaluation says there only follows from that. */
export function touchesNameMistake(root: RootContext, { source, start, end }: Range): boolean {
  return suspectsIn(root).some(([, suspects]) =>
    suspects.some(({ range }) => range.source === source && range.start < end && start < range.end),
  );
}

function suspectsIn(root: RootContext): readonly (readonly [Config, readonly Suspect[]])[] {
  const found =
    byRoot.get(root) ??
    surveyedIn(root)
      .map(({ node, suspects, outputUses }) => [node, [...suspects, ...unknownOutputs(node, outputUses)]] as const)
      .filter(([, suspects]) => suspects.length > 0);
  byRoot.set(root, found);
  return found;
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
