import type { Config } from "../config/config.js";
import type { Module } from "../config/module.js";
import { allowingForNewerRelease } from "../config/rules/release.js";
import { CODES } from "../diagnostics/codes.js";
import { type Diagnostic, diagnostic, diagnosticIdentity, diagnosticOf, isGap } from "../diagnostics/diagnostic.js";
import { formatRange, type Range, type Source } from "../diagnostics/source.js";
import { Peeks } from "../hcl/native/nodes.js";
import { plansOf } from "../load/read-root.js";
import type { LoadedRoot } from "../load/root.js";
import { loadState } from "../load/state/state.js";
import { displayPath } from "../util/paths.js";
import { quote } from "../util/wording.js";
import type { CheckOptions, CheckResult, FindingEdits } from "./checker.js";
import { placeFinding, visitInstances } from "./resource-rules.js";
import { downloadedFiles, factsOf, type RootContext } from "./root-context.js";
import { extrasOf, type FindingExtras, type Rule, type RuleReport } from "./rule.js";
import { BUILT_IN_RULES } from "./rules/index.js";
import { NAME_RULES } from "./rules/names/index.js";
import { VALUE_RULES } from "./rules/values/findings.js";
import { loadingFindings } from "./rules/values/loading.js";
import { mayReport, severityAt } from "./severities.js";

/** What the check of one root has found. It holds no tree. */
export interface RootFindings {
  readonly diagnostics: Diagnostic[];
  readonly edits: FindingEdits[];
  complete: boolean;
}

/** The rules that the options ask for. One that says where its family has given up runs whenever the family does. */
export function rulesOf({ rules = [], only }: CheckOptions): Rule[] {
  const isWanted = ({ code }: Rule): boolean => only?.includes(code) ?? true;
  const gaps = [NAME_RULES, VALUE_RULES].flatMap((family) => (family.some(isWanted) ? family.filter(isGap) : []));
  return [...BUILT_IN_RULES, ...rules].filter((rule) => isWanted(rule) || gaps.includes(rule));
}

export function isKnownCode(code: string, { rules = [] }: CheckOptions): boolean {
  return Object.hasOwn(CODES, code) || rules.some((rule) => rule.code === code);
}

/** Runs the rules on one tree. Deployments, the state and values are worked out only if a rule asks for them. */
export class RootCheck {
  private readonly context: RootContext;
  private readonly isDownloaded: (source: Source) => boolean;
  private readonly seen = new Set<string>();
  private readonly failed = new Set<Rule>();
  private plans: LoadedRoot[] | undefined;

  constructor(
    private readonly root: LoadedRoot,
    private readonly options: CheckOptions,
    isNew: RootContext["isNew"],
    private readonly findings: RootFindings,
  ) {
    this.context = {
      ...factsOf(root),
      state: options.state ?? loadState(root),
      plans: () => (this.plans ??= [...plansOf(root)]),
      peeks: new Peeks(),
      sourceFixes: options.sourceFixes,
      former: options.pairs?.get(root.directory)?.before,
      isNew,
      isOff: (code, range) => !severityAt({ code, severity: CODES[code][0] }, range, root, options),
    };
    this.isDownloaded = downloadedFiles(this.context);
  }

  run(allRules: readonly Rule[], further: Pick<CheckResult, "diagnostics" | "complete"> | undefined): void {
    const { root, context, options, findings } = this;
    const rules = allRules.filter((rule) => mayReport(rule, root, options));
    this.runStaticRules(rules);
    const resourceRules = rules.filter((rule) => rule.resource);
    if (resourceRules.length > 0) for (const plan of context.plans()) this.runResourceRules(resourceRules, plan);

    const { only } = options;
    const wantsLoading = !only || only.some((code) => !allRules.some((rule) => rule.code === code));
    const ofLoading = wantsLoading || this.plans ? loadingFindings(context) : root.diagnostics;
    findings.complete &&= [root, further, ...(this.plans ?? [])].every((part) => part?.complete !== false);
    const ofLock = context.lockFile?.diagnostics.filter(isGap) ?? [];
    const others = [...ofLock, ...[context.state, further].flatMap((part) => part?.diagnostics ?? [])];
    for (const item of [...ofLoading, ...others, ...this.unknownRuleSettings()]) {
      // With `only`, what the rules may have missed is still said.
      const isWanted = !only || only.includes(item.code) || item.severity === "error" || isGap(item);
      if (isWanted && !this.isOthersStyle(item)) this.keep(item);
    }
  }

  private runStaticRules(rules: readonly Rule[]): void {
    const { context } = this;
    const { nodes, isNew } = context;
    const isLocal = (node: Config): boolean => node.status === "loaded" && !context.isDownloaded(node);
    const isNewCall = ({ call, parent, status, module, source }: Config): boolean => {
      const target = status === "loaded" ? `${module.engine} ${module.directory}` : source?.normalized;
      return call !== undefined && isNew((parent ?? context.config).module, `${formatRange(call.range)} ${target}`);
    };
    const modules: Module[] = rules.some((rule) => rule.module)
      ? nodes.filter((node) => isLocal(node) && isNew(node.module, "")).map(({ module }) => module)
      : [];
    const calls = rules.some((rule) => rule.call) ? nodes.filter(isNewCall) : [];
    for (const rule of rules) {
      const report: RuleReport = (place, detail, extras) => {
        const finding = this.findingOf(rule, [place].flat().at(-1), detail, extrasOf(extras));
        if (!this.isOthersStyle(finding)) this.keep(finding, rule, extrasOf(extras));
      };
      for (const module of rule.module ? modules : [])
        this.guard(rule, displayPath(module.directory), undefined, () => rule.module?.(module, report));
      for (const child of rule.call ? calls : [])
        this.guard(rule, child.address, child.callRange, () => rule.call?.(child, report));
      if (rule.root) this.guard(rule, displayPath(context.directory), undefined, () => rule.root?.(context, report));
    }
  }

  /** An instance is the user's concern, whoever wrote the module that it is in. */
  private runResourceRules(rules: readonly Rule[], plan: LoadedRoot): void {
    const deployments = [{ root: plan.directory, deployment: plan.deployment?.name }];
    const [limit] = visitInstances(plan, rules, (rule, instance, instances) => {
      const report: RuleReport = (place, detail, given) => {
        const placed = placeFinding(rule.code, [place ?? []].flat(), instance, plan, this.isDownloaded);
        if (!placed) return;
        const extras = extrasOf(given);
        const related = [...(extras.related ?? []), ...placed.related];
        this.keep(this.findingOf(rule, placed.range, detail, { ...extras, related, deployments }), rule, extras);
      };
      this.guard(rule, instance.address, instance.range, () => rule.resource?.(instance, report, instances));
    });
    if (limit) this.keep({ ...diagnostic("values-not-checked", limit.range, limit.detail), deployments }, rules[0]);
  }

  /** A user's rule that throws or is async is reported once for each root. A fault of a built-in rule is tftree's. */
  private guard(rule: Rule, subject: string, range: Range | undefined, work: () => unknown): void {
    if (!this.options.rules?.includes(rule)) return void work();
    let problem: string | undefined;
    try {
      const result = work();
      if (result instanceof Promise) {
        result.catch(() => {});
        problem = "it gave a promise, but rules must be synchronous. Fetch what it needs before the check.";
      }
    } catch (thrown) {
      const frame = thrown instanceof Error ? thrown.stack?.match(/^\s+(at .*)/m)?.[1] : undefined;
      problem = frame ? `${thrown} (${frame})` : String(thrown);
    }
    if (!problem || this.failed.has(rule)) return;
    this.failed.add(rule);
    this.findings.complete = false;
    this.keep(diagnostic("rule-failed", range, `The rule ${quote(rule.code)} failed on ${subject}: ${problem}`));
  }

  private findingOf(rule: Rule, range: Range | undefined, detail: string, extras: FindingExtras): Diagnostic {
    const { related, deployments, isAssumed } = extras;
    const made = diagnosticOf(isAssumed ? { ...rule, severity: "warning" } : rule, range, detail, related);
    const finding = allowingForNewerRelease(made, this.root.config, this.root.engineVersion);
    return deployments ? { ...finding, deployments } : finding;
  }

  private isOthersStyle({ severity, code, range }: Diagnostic): boolean {
    return severity === "warning" && !isGap({ code }) && range !== undefined && this.isDownloaded(range.source);
  }

  private keep(item: Diagnostic, rule?: Rule, { edit = [], roots }: FindingExtras = {}): void {
    const severity = severityAt({ ...rule, ...item }, item.range, this.root, this.options);
    if (!severity) return;
    // Many instances of one block have the same finding.
    const where = item.deployments && [item.deployments, item.related.map(({ range }) => formatRange(range))];
    const key = diagnosticIdentity(item) + (where ? JSON.stringify(where) : "");
    if (this.seen.has(key)) return;
    this.seen.add(key);
    const finding = { ...item, severity };
    this.findings.diagnostics.push(finding);
    // The root was read in full, but a rule has given up on it, or lacks a file.
    if (rule ? isGap(item) : item.code === "withheld-file") this.findings.complete = false;
    const edits = [edit].flat();
    if (edits.length > 0) this.findings.edits.push({ finding, edits, roots });
  }

  private unknownRuleSettings(): Diagnostic[] {
    const { project } = this.root;
    return project.rules
      .filter(({ code }) => !isKnownCode(code, this.options))
      .filter(({ range }) => !project.diagnostics.some((refusal) => refusal.range?.start === range.start))
      .map(({ code, range }) =>
        diagnostic(
          "unknown-rule",
          range,
          `No rule of this run has the code ${quote(code)}, so this block does nothing.`,
        ),
      );
  }
}
