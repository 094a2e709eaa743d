import type { Module } from "../config/module.js";
import {
  type Diagnostic,
  diagnostic,
  diagnosticIdentity,
  hasErrors,
  tidyDiagnostics,
} from "../diagnostics/diagnostic.js";
import type { Edit } from "../hcl/index.js";
import type { Loader } from "../load/loader.js";
import { loadedRootsOf, type RootsOrPaths } from "../load/loader.js";
import type { LoadedRoot } from "../load/root.js";
import type { State } from "../load/state/state.js";
import { quote } from "../util/wording.js";
import type { RootPair } from "../workspace/since.js";
import { isKnownCode, RootCheck, type RootFindings, rulesOf } from "./root-check.js";
import type { SourceFixes } from "./root-context.js";
import type { Rule } from "./rule.js";
import { treesOf } from "./rules/values/loading.js";
import type { RuleSwitches } from "./severities.js";

/** What to check for. */
export interface CheckOptions extends RuleSwitches {
  /** Rules to run besides the built-in ones. */
  readonly rules?: readonly Rule[] | undefined;
  /** Takes the place of a root's local state. */
  readonly state?: State | undefined;
  /** @internal For `--fix`: the edits that give providers their sources, on which all roots of the run have agreed. */
  readonly sourceFixes?: SourceFixes | undefined;
  /** @internal For `--since`: by folder, the roots that the change reaches. */
  readonly pairs?: ReadonlyMap<string, RootPair> | undefined;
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
  /** With `since` in a workspace: how many of all its entry points the change reaches. Only those were checked. */
  readonly reach?: { readonly checked: number; readonly all: number } | undefined;
  /** The rules that were passed, for their help texts. */
  readonly rules?: readonly Pick<Rule, "code" | "help" | "url">[] | undefined;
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

type Further = Pick<CheckResult, "diagnostics" | "complete">;

/** What is kept of a root that was checked. */
interface CheckedRoot extends RootFindings {
  readonly modules: ReadonlySet<Module>;
  /** For a finding with no range: a file of the root, or else its folder. */
  readonly standInPath: string;
  /** Checks it as it now is. */
  readonly again: () => void;
}

/** The same folder with another engine or other values is another root. */
function keyOf({ directory, deployment, loader }: LoadedRoot): string {
  const { engine, engineVersion, variables, deployments, env } = loader.options;
  return JSON.stringify([directory, deployment?.name, engine, engineVersion, variables, deployments, env]);
}

/**
 * Checks roots one at a time, and keeps none of their trees.
 *
 * @example
 * const checker = new Checker(workspace.loader, { rules });
 * checker.add(workspace.loadAll());
 * const { diagnostics } = checker.result();
 */
export class Checker {
  private readonly rules: readonly Rule[];
  private readonly checked = new Map<string, CheckedRoot>();
  /** Roots share modules, and a rule looks at each once. This says for which root it did. */
  private readonly owners = new Map<Module, Map<string, string>>();
  /** The roots whose findings in a shared module have gone with the root that held them. */
  private readonly stale = new Set<string>();

  /** `loader` opens the roots that are given as paths. */
  constructor(
    private readonly loader: Loader,
    private readonly options: CheckOptions = {},
  ) {
    this.rules = rulesOf(options);
  }

  /**
   * Runs the rules on roots. Their diagnostics count as findings too, as do those of a `further` check of them. A root
   * that was added before loses its earlier findings.
   */
  add(roots: RootsOrPaths, further?: Pick<CheckResult, "diagnostics" | "complete">): void {
    for (const root of loadedRootsOf(roots, { loader: this.loader })) this.addRoot(root, further);
  }

  /** What has been found so far. */
  result(): CheckResult {
    const { only = [], rules } = this.options;
    const checked = this.current();
    const unknown = only
      .filter((code) => !isKnownCode(code, this.options))
      .map((code) => diagnostic("rule-failed", undefined, `No rule of this run has the code ${quote(code)}.`));
    const diagnostics = tidyDiagnostics([...unknown, ...checked.flatMap((root) => root.diagnostics)]);
    const complete = unknown.length === 0 && checked.every((root) => root.complete);
    const standInPaths = new Map(
      checked.flatMap((root) => root.diagnostics.flatMap((item) => (item.range ? [] : [[item, root.standInPath]]))),
    );
    return {
      diagnostics,
      valid: !hasErrors(diagnostics),
      complete,
      ...(rules?.some(({ help, url }) => help || url) && {
        rules: rules.map(({ code, help, url }) => ({ code, help, url })),
      }),
      ...(standInPaths.size > 0 && { standInPaths }),
    };
  }

  /** The edits that came with the findings so far. A finding that is turned off or ignored has none. */
  edits(): readonly FindingEdits[] {
    const seen = new Set<string>();
    const offered = this.current().flatMap(({ edits }) => edits);
    return offered.filter(({ finding }) => seen.size < seen.add(diagnosticIdentity(finding)).size);
  }

  private current(): CheckedRoot[] {
    for (const key of this.stale) {
      this.stale.delete(key);
      this.checked.get(key)?.again();
    }
    return [...this.checked.values()];
  }

  private addRoot(root: LoadedRoot, further: Further | undefined): void {
    const key = keyOf(root);
    const trees = treesOf(root);
    const modules = new Set(trees.flatMap(({ config }) => config.withTests().map(({ module }) => module)));
    this.forget(key, modules);
    const standInPath =
      root.config.module.files.find(({ source }) => !source.pieces)?.source.filename ?? root.directory;
    const again = this.rechecker(root.loader, root.directory, further);
    const checked = { diagnostics: [], edits: [], complete: true, modules, standInPath, again };
    this.checked.set(key, checked);
    const isNew = (module: Module, subject: string): boolean => {
      const owners = this.owners.get(module) ?? new Map<string, string>();
      if (owners.has(subject)) return false;
      this.owners.set(module, owners.set(subject, key));
      return true;
    };
    for (const tree of trees) new RootCheck(tree, this.options, isNew, checked).run(this.rules, further);
  }

  /** A closure of its own, since one that is made in `addRoot` would keep the tree alive. */
  private rechecker(loader: Loader, directory: string, further: Further | undefined): () => void {
    return () => this.add(loader.root(directory), further);
  }

  /** Frees the modules that were looked at for a root. Other roots must then look at those that it no longer has. */
  private forget(key: string, kept: ReadonlySet<Module>): void {
    for (const module of this.checked.get(key)?.modules ?? []) {
      const owners = this.owners.get(module) ?? new Map<string, string>();
      const own = [...owners].filter(([, owner]) => owner === key);
      for (const [subject] of own) owners.delete(subject);
      if (owners.size === 0) this.owners.delete(module);
      if (own.length === 0 || kept.has(module)) continue;
      for (const [other, { modules }] of this.checked) if (modules.has(module)) this.stale.add(other);
    }
    this.stale.delete(key);
  }
}
