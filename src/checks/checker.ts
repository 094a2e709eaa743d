import type { ModuleCall } from "../config/blocks/module-call.js";
import type { Config } from "../config/config.js";
import type { Module } from "../config/module.js";
import { allowingForNewerRelease } from "../config/rules/release.js";
import { CODES } from "../diagnostics/codes/index.js";
import { type Diagnostic, diagnostic, diagnosticOf, hasErrors, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import { isGap } from "../diagnostics/gaps.js";
import type { Edit } from "../hcl/edits/index.js";
import { Peeks } from "../hcl/native/peeks.js";
import type { Loader } from "../load/loader.js";
import { plansOf } from "../load/read-root.js";
import type { LoadedRoot } from "../load/root.js";
import { loadedRootsOf, type RootsOrPaths } from "../load/root-inputs.js";
import { loadState, type State } from "../load/state.js";
import { quote } from "../util/wording.js";
import { downloadedFiles, factsOf, type RootContext, type SourceFixes } from "./root-context.js";
import { extrasOf, type FindingExtras, type Rule, type RuleReport } from "./rule.js";
import { BUILT_IN_RULES } from "./rules/index.js";
import { loadingFindings, treesOf } from "./rules/values/loading.js";
import { resourcesForRules } from "./rules/values/resources-for-rules.js";
import { mayReport, type RuleSwitches, severityAt } from "./severities.js";

/** What to check for. */
export interface CheckOptions extends RuleSwitches {
  /** Rules to run besides the built-in ones. */
  readonly rules?: readonly Rule[] | undefined;
  /** Takes the place of a root's local state. */
  readonly state?: State | undefined;
  /** @internal For `--fix`: the edits that give providers their sources, on which all roots of the run have agreed. */
  readonly sourceFixes?: SourceFixes | undefined;
}

/** What was found in all roots together. */
export interface CheckResult {
  /** Sorted by place. A finding that several roots share is here once. */
  readonly diagnostics: readonly Diagnostic[];
  /** No diagnostic is an error. */
  readonly valid: boolean;
  /** Every root was loaded in full. */
  readonly complete: boolean;
  /** With `since`: how many findings were left out because the merge base had them too. */
  readonly olderCount?: number | undefined;
  /** @internal For each finding with no range, a file of the root that it came from, or else that root's folder. */
  readonly standInPaths?: ReadonlyMap<Diagnostic, string> | undefined;
}

/** A finding, and the edits that its rule offers. They belong together. */
export interface FindingEdits {
  readonly finding: Diagnostic;
  readonly edits: readonly Edit[];
  /** @internal As the rule gave them. */
  readonly roots?: ReadonlySet<string> | undefined;
}

/** Adds a value to the set under a key, and says whether it was new. */
function addNew<Key, Value>(sets: Map<Key, Set<Value>>, key: Key, value: Value): boolean {
  const set = sets.get(key) ?? new Set();
  if (set.has(value)) return false;
  sets.set(key, set.add(value));
  return true;
}

/** Checks roots one at a time, and keeps none of their trees. */
export class Checker {
  private readonly rules: readonly Rule[];
  private readonly found: Diagnostic[] = [];
  private readonly offered: FindingEdits[] = [];
  private readonly standInPaths = new Map<Diagnostic, string>();
  private readonly foundInFile = new Map<string | undefined, Set<string>>();
  private readonly seenModules = new Map<Module, Set<string>>();
  private readonly seenCalls = new Map<ModuleCall, Set<Module | string>>();
  private complete = true;

  /** `loader` opens the roots that are given as paths. */
  constructor(
    private readonly loader: Loader,
    private readonly options: CheckOptions = {},
  ) {
    this.rules = [...BUILT_IN_RULES, ...(options.rules ?? [])];
  }

  /** Runs the rules on roots. Their diagnostics count as findings too, as do those of a `further` check of them. */
  add(roots: RootsOrPaths, further?: Pick<CheckResult, "diagnostics" | "complete">): void {
    for (const root of loadedRootsOf(roots, { loader: this.loader })) {
      for (const tree of treesOf(root)) this.addRoot(tree, further);
    }
  }

  /** What has been found so far. */
  result(): CheckResult {
    const diagnostics = tidyDiagnostics(this.found);
    const result = { diagnostics, valid: !hasErrors(diagnostics), complete: this.complete };
    return this.standInPaths.size > 0 ? { ...result, standInPaths: this.standInPaths } : result;
  }

  /** The edits that came with the findings so far. A finding that is turned off or ignored has none. */
  edits(): readonly FindingEdits[] {
    return this.offered;
  }

  private addRoot(root: LoadedRoot, further: Pick<CheckResult, "diagnostics" | "complete"> | undefined): void {
    let plans: LoadedRoot[] | undefined;
    const context: RootContext = {
      ...factsOf(root),
      state: this.options.state ?? loadState(root),
      plans: () => (plans ??= [...plansOf(root)]),
      peeks: new Peeks(),
      sourceFixes: this.options.sourceFixes,
      isNew: (module, key) => addNew(this.seenModules, module, key),
      isOff: (code, range) => !severityAt({ code, severity: CODES[code][0] }, range, root, this.options),
    };
    const isDownloadedFile = downloadedFiles(context);
    const isOthersStyle = ({ severity, code, range }: Diagnostic): boolean =>
      severity === "warning" && !isGap({ code }) && range !== undefined && isDownloadedFile(range.source);

    this.complete &&= root.complete && further?.complete !== false;
    this.complete &&= context.plans().every(({ complete }) => complete);
    const given = [...loadingFindings(context), ...[context.state, further].flatMap((part) => part?.diagnostics ?? [])];
    for (const item of [...given, ...this.unknownRuleSettings(root)]) if (!isOthersStyle(item)) this.keep(item, root);

    const reporter =
      (rule: Rule, isWanted: (finding: Diagnostic) => boolean): RuleReport =>
      (range, detail, extras) => {
        const { related = [], deployments, isAssumed, ...fix } = extrasOf(extras);
        const finding = allowingForNewerRelease(
          diagnosticOf(isAssumed ? { ...rule, severity: "warning" } : rule, range, detail, related),
          root.config,
          root.engineVersion,
        );
        if (isWanted(finding)) this.keep(deployments ? { ...finding, deployments } : finding, root, rule, fix);
      };
    const modules = this.newModules(context);
    const calls = this.newCalls(context);
    const rules = this.rules.filter((rule) => mayReport(rule, root, this.options));
    const instances = rules.some((rule) => rule.resource) ? resourcesForRules(root) : [];
    for (const rule of rules) {
      const report = reporter(rule, (finding) => !isOthersStyle(finding));
      if (rule.module) for (const module of modules) rule.module(module, report);
      if (rule.call) for (const child of calls) rule.call(child, report);
      rule.root?.(context, report);
      // An instance is the user's concern, whoever wrote the module that it is in.
      const reportAnywhere = reporter(rule, () => true);
      if (rule.resource) for (const instance of instances) rule.resource(instance, reportAnywhere);
    }
  }

  private newModules({ nodes, isDownloaded, isNew }: RootContext): Module[] {
    const local = nodes.filter((node) => node.status === "loaded" && !isDownloaded(node));
    return local.map(({ module }) => module).filter((module) => isNew(module, ""));
  }

  private newCalls({ nodes }: RootContext): Config[] {
    return nodes.filter(
      ({ call, status, module, source }) =>
        call && addNew(this.seenCalls, call, status === "loaded" ? module : (source?.normalized ?? "")),
    );
  }

  private keep(item: Diagnostic, root: LoadedRoot, rule?: Rule, { edit = [], roots }: FindingExtras = {}): void {
    const { code, range, detail } = item;
    const severity = severityAt({ ...rule, ...item }, range, root, this.options);
    // Roots and units share files, so what counts is where a finding is written, and not which tree it came from.
    if (!severity) return;
    const finding = { ...item, severity };
    const isNew = addNew(this.foundInFile, range?.source.filename, `${range?.start} ${code} ${detail}`);
    // `result` joins the deployments of a finding.
    if (isNew || item.deployments) this.found.push(finding);
    if (!isNew) return;
    // The root was read in full, but a rule has given up on it.
    if (rule && isGap(item)) this.complete = false;
    const edits = [edit].flat();
    if (edits.length > 0) this.offered.push({ finding, edits, roots });
    if (!range) {
      const file = root.config.module.files.find(({ source }) => !source.pieces);
      this.standInPaths.set(finding, file?.source.filename ?? root.directory);
    }
  }

  private unknownRuleSettings({ project }: LoadedRoot): Diagnostic[] {
    return project.rules
      .filter(({ code }) => !Object.hasOwn(CODES, code) && !this.rules.some((rule) => rule.code === code))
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
