import { compareText, sortedBy } from "../util/collections.js";
import { CODES, type Code, type Severity } from "./codes.js";
import { formatRange, type Range, span, writtenRange } from "./source.js";

/** Another place that explains a diagnostic, such as the first declaration of a duplicate. */
export interface Related {
  readonly message: string;
  readonly range: Range;
}

/** A deployment that a diagnostic holds for. */
export interface DiagnosticDeployment {
  /** The root's folder, as an absolute path. */
  readonly root: string;
  /** Undefined for a root that is planned in only one way. */
  readonly deployment: string | undefined;
}

/** One problem: a terse summary, a detail that says what to do, and a tight range where there is one. */
export interface Diagnostic {
  readonly severity: Severity;
  /** One of the documented codes, or the code of a custom rule. */
  readonly code: Code | (string & {});
  readonly summary: string;
  readonly detail: string;
  readonly range: Range | undefined;
  readonly related: readonly Related[];
  /** For a finding that rests on values: the deployments that it holds for. */
  readonly deployments?: readonly DiagnosticDeployment[] | undefined;
}

/** Takes one problem. Its code decides its severity and summary. */
export type Report = (code: Code, range: Range | undefined, detail: string, related?: readonly Related[]) => void;

/** A diagnostic with one of tftree's own codes. */
export function diagnostic(
  code: Code,
  range: Range | undefined,
  detail: string,
  related: readonly Related[] = [],
): Diagnostic {
  const [severity, summary] = CODES[code];
  return diagnosticOf({ severity, code, summary }, range, detail, related);
}

/**
 * Makes every diagnostic. Its ranges are bare, so it keeps no syntax tree alive, and `JSON.stringify` gives it the
 * shape that the command prints.
 */
export function diagnosticOf(
  { severity, code, summary }: Pick<Diagnostic, "severity" | "code" | "summary">,
  range: Range | undefined,
  detail: string,
  related: readonly Related[] = [],
): Diagnostic {
  return {
    severity,
    code,
    summary,
    detail,
    range: range && span(writtenRange(range)),
    related: related.map((other) => ({ message: other.message, range: span(writtenRange(other.range)) })),
  };
}

export const MAX_PROBLEMS = 200_000;

/** A `Report` that appends to `diagnostics`, up to a limit. */
export function reportTo(diagnostics: Diagnostic[]): Report {
  let count = 0;
  return (code, range, detail, related) => {
    if (++count < MAX_PROBLEMS) diagnostics.push(diagnostic(code, range, detail, related));
    if (count !== MAX_PROBLEMS) return;
    const advice = `tftree reports up to ${MAX_PROBLEMS} problems of one file. Mend those, and run it again.`;
    diagnostics.push(diagnostic("too-many-problems", range, advice));
  };
}

/** For a second look at something whose problems are already known. */
export const ignoreProblems: Report = () => {};

/** Whether any of the diagnostics is an error. */
export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some((item) => item.severity === "error");
}

function compareDiagnostics(a: Diagnostic, b: Diagnostic): number {
  return (
    compareText(a.range?.source.filename ?? "", b.range?.source.filename ?? "") ||
    (a.range?.start ?? 0) - (b.range?.start ?? 0) ||
    compareText(a.code, b.code) ||
    compareText(a.detail, b.detail)
  );
}

/** A text that two diagnostics share if they are the same problem. */
export function diagnosticIdentity({ range, code, detail }: Diagnostic): string {
  return `${range?.source.filename}:${range?.start} ${code} ${detail}`;
}

/** The same without the detail, for problems that two evaluations may word differently. */
export function codeAndPlace({ code, range }: Diagnostic): string {
  return `${range?.source.filename}:${range?.start} ${code}`;
}

/** One problem with all its deployments and related places. If it is certain for some and only assumed for others, it is given twice. */
function merged(same: readonly Diagnostic[]): Diagnostic[] {
  const general = same.find(({ deployments }) => !deployments);
  if (general || same.length === 1) return general ? [general] : [...same];
  const keyOf = ({ root, deployment }: DiagnosticDeployment): string => `${root}\0${deployment ?? ""}`;
  return (["error", "warning"] as const).flatMap((severity) => {
    const some = same.filter((item) => item.severity === severity);
    const all = new Map(some.flatMap(({ deployments = [] }) => deployments.map((place) => [keyOf(place), place])));
    const related = some.flatMap((item) => item.related);
    const places = new Map(related.map((other) => [`${formatRange(other.range)} ${other.message}`, other]));
    return some[0] ? { ...some[0], related: [...places.values()], deployments: sortedBy(all.values(), keyOf) } : [];
  });
}

/** Sorted by file and position, each problem once. */
export function tidyDiagnostics(diagnostics: Iterable<Diagnostic>): Diagnostic[] {
  const runs: Diagnostic[][] = [];
  for (const item of [...diagnostics].sort(compareDiagnostics)) {
    const run = runs.at(-1);
    if (run?.[0] && compareDiagnostics(run[0], item) === 0) run.push(item);
    else runs.push([item]);
  }
  return runs.flatMap(merged);
}

const GAP_CODES: ReadonlySet<string> = new Set<Code>([
  "module-not-checked-out",
  "module-not-installed",
  "module-stale",
  "names-not-checked",
  "partial-checkout",
  "stack-partly-read",
  "terragrunt-missing-input",
  "terragrunt-stack-not-generated",
  "terragrunt-unknown-value",
  "terragrunt-unsupported",
  "unevaluated-function",
  "unexpanded-block",
  "unknown-input",
  "unsearched-folder",
  "values-not-checked",
  "withheld-file",
  "wrapper-not-followed",
]);

/** Whether a warning says why an answer may be incomplete. Unlike one about style, it matters wherever it arises. */
export function isGap({ code }: Pick<Diagnostic, "code">): boolean {
  return GAP_CODES.has(code);
}
