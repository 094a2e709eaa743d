import type { Severity } from "../diagnostics/codes/index.js";
import { type Range, writtenRange } from "../diagnostics/source.js";
import { ruleSeverity } from "../load/project/project.js";
import type { Root } from "../load/root.js";
import { isIgnored } from "./ignore-comments.js";
import type { Rule } from "./rule.js";

/** Which codes the caller turns on and off. These win over the project file. */
export interface RuleSwitches {
  /** Codes not to report. */
  readonly disable?: readonly string[] | undefined;
  /** Codes to report even if their rule is off by default, or the project file turns it off. */
  readonly enable?: readonly string[] | undefined;
  /** Run only these rules, and do only the work that they need. Errors of loading and gaps are still reported. */
  readonly only?: readonly string[] | undefined;
}

type RuleKind = Pick<Rule, "code" | "severity" | "offByDefault">;

/** Whether a rule could have a finding anywhere in a root. */
export function mayReport(
  { code, offByDefault }: RuleKind,
  { project }: Root,
  { disable, enable, only }: RuleSwitches,
): boolean {
  if (disable?.includes(code)) return false;
  if (!offByDefault || enable?.includes(code) || only?.includes(code)) return true;
  return project.rules.some((setting) => setting.code === code && setting.severity !== "off");
}

/** How much a finding counts in its place, by the options, ignore comments and the project file. Undefined means not at all. */
export function severityAt(
  { code, severity, offByDefault }: RuleKind,
  place: Range | undefined,
  root: Root,
  { disable, enable, only }: RuleSwitches,
): Severity | undefined {
  const range = place && writtenRange(place);
  if (disable?.includes(code) || (range && isIgnored(code, range))) return undefined;
  const setting = ruleSeverity(root.project, code, range?.source.filename ?? root.directory);
  if (setting === "warning" || setting === "error") return setting;
  const isOff = setting === "off" || (offByDefault && !only?.includes(code));
  return isOff && !enable?.includes(code) ? undefined : severity;
}
