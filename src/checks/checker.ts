import { resolve } from "node:path";
import type { ModuleCall } from "../config/blocks/module-call.js";
import type { Module } from "../config/module.js";
import { type Diagnostic, hasErrors, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import { type Source, span } from "../diagnostics/source.js";
import { type LoadedRoot, Loader, type LoadOptions } from "../load/loader.js";
import { loadState, type State } from "../load/state.js";
import { isIgnored } from "./ignore-comments.js";
import { factsOf, type RootContext } from "./root-context.js";
import type { Rule, RuleReport } from "./rule.js";
import { BUILT_IN_RULES } from "./rules/index.js";

/** What to check for. */
export interface CheckOptions {
  /** Rules to run besides the built-in ones. */
  readonly rules?: readonly Rule[] | undefined;
  /** Codes not to report. */
  readonly disable?: readonly string[] | undefined;
  /** Codes of rules that are off by default, to run as well. */
  readonly enable?: readonly string[] | undefined;
  /** Takes the place of a root's local state. */
  readonly state?: State | undefined;
}

/** What was found in all roots together. */
export interface CheckResult {
  /** Sorted by place. A finding that several roots share is here once. */
  readonly diagnostics: readonly Diagnostic[];
  /** No diagnostic is an error. */
  readonly valid: boolean;
  /** Every root was loaded in full. */
  readonly complete: boolean;
}

/** Warnings that say why an answer is incomplete, which matters wherever they arise. */
const GAPS = ["module-not-installed", "module-stale", "unevaluated-function"];

/** Adds a value to the set under a key, and says whether it was new. */
function addNew<Key, Value>(sets: Map<Key, Set<Value>>, key: Key, value: Value): boolean {
  const set = sets.get(key) ?? new Set();
  if (set.size === 0) sets.set(key, set);
  return set.size < set.add(value).size;
}

/** Checks roots one at a time, and keeps none of their trees. */
export class Checker {
  private readonly rules: readonly Rule[];
  private readonly disabled: ReadonlySet<string>;
  private readonly found: Diagnostic[] = [];
  private readonly foundAt = new Map<Source | undefined, Set<string>>();
  private readonly seenModules = new Map<Module, Set<string>>();
  private readonly seenCalls = new Map<ModuleCall, Set<Module | string>>();
  private complete = true;

  /** The roots must come from `loader`, through which their lock files and states are read. */
  constructor(
    private readonly loader: Loader,
    private readonly options: CheckOptions = {},
  ) {
    this.disabled = new Set(options.disable);
    this.rules = [...BUILT_IN_RULES, ...(options.rules ?? [])].filter(
      ({ code, offByDefault }) => !this.disabled.has(code) && (!offByDefault || options.enable?.includes(code)),
    );
  }

  /** Runs the rules on a root. Its diagnostics count as findings too, as do those of a `further` check of it. */
  add(root: LoadedRoot, further?: Pick<CheckResult, "diagnostics" | "complete">): void {
    const context: RootContext = {
      ...factsOf(root, this.loader),
      state: this.options.state ?? loadState(root, this.loader),
      isNew: (module, key) => addNew(this.seenModules, module, key),
    };
    const { nodes, isDownloaded } = context;
    const foreign = new Set(
      nodes.filter(isDownloaded).flatMap(({ module }) => module.files.map(({ source }) => source)),
    );
    const keep = (item: Diagnostic): void => {
      const isStyle = item.severity === "warning" && !GAPS.includes(item.code);
      if (!(isStyle && item.range && foreign.has(item.range.source))) this.keep(item);
    };
    this.complete &&= root.complete && further?.complete !== false;
    for (const part of [root, context.state, further]) part?.diagnostics.forEach(keep);

    const modules = nodes.filter(
      (node) => node.status === "loaded" && !isDownloaded(node) && context.isNew(node.module, ""),
    );
    const calls = nodes.filter(
      ({ call, status, module, source }) =>
        call && addNew(this.seenCalls, call, status === "loaded" ? module : (source?.normalized ?? "")),
    );
    for (const rule of this.rules) {
      const { severity, code, summary } = rule;
      const report: RuleReport = (range, detail, related = []) =>
        keep({ severity, code, summary, detail, range: span(range), related });
      if (rule.module) for (const { module } of modules) rule.module(module, report);
      if (rule.call) for (const child of calls) rule.call(child, report);
      rule.root?.(context, report);
    }
  }

  /** What has been found so far. */
  result(): CheckResult {
    const diagnostics = tidyDiagnostics(this.found);
    return { diagnostics, valid: !hasErrors(diagnostics), complete: this.complete };
  }

  private keep(item: Diagnostic): void {
    const { code, range, detail } = item;
    if (this.disabled.has(code) || !addNew(this.foundAt, range?.source, `${range?.start} ${code} ${detail}`)) return;
    if (!(range && isIgnored(code, range))) this.found.push(item);
  }
}

/** Loads one or more roots and runs every rule on them. Problems are diagnostics: it does not throw. */
export function check(directories: string | readonly string[], options: CheckOptions & LoadOptions = {}): CheckResult {
  const loader = new Loader(options);
  const checker = new Checker(loader, options);
  for (const directory of [directories].flat()) checker.add(loader.readConfig(resolve(directory)));
  return checker.result();
}
