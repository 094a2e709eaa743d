import type { Config } from "../config/config.js";
import type { Module } from "../config/module.js";
import { CODES, type Code, type Severity } from "../diagnostics/codes.js";
import type { DiagnosticDeployment, Related } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source.js";
import type { Edit } from "../hcl/index.js";
import type { Instances } from "../instances/instances.js";
import type { ResourceInstance } from "../instances/resource-instance.js";
import type { RootContext } from "./root-context.js";

/** What a finding may have besides its place and its detail. */
export interface FindingExtras {
  readonly related?: readonly Related[] | undefined;
  /** What `--fix` changes, unless the finding is ignored. Several edits are made together or not at all. */
  readonly edit?: Edit | readonly Edit[] | undefined;
  /** For a finding that rests on values: the deployments that it holds for. */
  readonly deployments?: readonly DiagnosticDeployment[] | undefined;
  /** True if it shows only under something that tftree has guessed. It is then a warning at most. */
  readonly isAssumed?: boolean | undefined;
  /** @internal The folders of the roots whose providers the edit may change. By default, all roots of the run. */
  readonly roots?: ReadonlySet<string> | undefined;
}

/**
 * Takes one finding of a rule. The place is a range, or an `origin`, of which the last range that the user can edit is
 * taken. The detail says what to do. A list as the third argument is that of related places.
 */
export type RuleReport = (
  place: Range | readonly Range[],
  detail: string,
  extras?: FindingExtras | readonly Related[],
) => void;

export function extrasOf(extras: FindingExtras | readonly Related[] = {}): FindingExtras {
  return "length" in extras ? { related: extras } : extras;
}

/** One kind of finding, and the way to look for it. A rule has any of the four methods. */
export interface Rule {
  /** The name for `--disable` and ignore comments. */
  readonly code: string;
  readonly severity: Severity;
  readonly summary: string;
  /** For SARIF: why it matters and how to mend it, as plain text or Markdown, and a page that says more. */
  readonly help?: string | undefined;
  readonly url?: string | undefined;
  /** The types that `resource` is called for, such as `aws_s3_bucket`, `aws_iam_*` or `data.aws_ami`. By default, all. */
  readonly resourceTypes?: readonly string[] | undefined;
  /** If true, it runs only where `enable` or a `rule` block of the project file turns it on. */
  readonly offByDefault?: boolean;
  /** Whether its findings may have an `edit`. A built-in rule runs for `--fix` only if it says so. */
  readonly fixable?: boolean;
  /** Runs once for each folder, however often it is called. It does not run for downloaded modules. */
  module?(module: Module, report: RuleReport): void;
  /** Runs once for each `module` block and the folder that it leads to. See `child.status` for whether that loaded. */
  call?(child: Config, report: RuleReport): void;
  /**
   * Runs once for each resource instance of each deployment, and once for a resource whose instances cannot be known.
   * `plan` has the deployment's other instances.
   */
  resource?(instance: ResourceInstance, report: RuleReport, plan: Instances): void;
  /** Runs once for each root. */
  root?(root: RootContext, report: RuleReport): void;
}

/** Looking for a near name is slow, so a rule does it only for the first findings in one module. */
export const MAX_SUGGESTIONS = 100;

/** A rule of tftree's own, whose severity and summary are in the table of codes. */
export function builtInRule(code: Code, methods: Omit<Rule, "code" | "severity" | "summary">): Rule {
  const [severity, summary] = CODES[code];
  return { code, severity, summary, ...methods };
}
