import { basename } from "node:path";
import { type Diagnostic, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { catalogAround } from "../../load/deployments/catalog.js";
import { type Deployment, declaresFiles, isSelected, selectedDeployments } from "../../load/deployments/index.js";
import { isSurelyModel } from "../../load/deployments/variable-file.js";
import { isVariableFile } from "../../load/files/folder-kinds.js";
import type { Loader } from "../../load/loader.js";
import type { Root } from "../../load/root.js";
import { sortedBy } from "../../util/collections.js";
import { isWithin } from "../../util/paths.js";
import { type ChangeSet, PathIndex, README } from "./change-set.js";
import { type ChainStep, type Input, type InputChain, via } from "./inputs.js";
import type { LooseFiles } from "./loose-files.js";
import { type PathSigns, SignsOfPathsTo } from "./path-signs.js";
import { addDeclaredInputs, RootTree } from "./root-tree.js";
import type { SharedFacts } from "./shared-facts.js";
import { addValueReads } from "./value-reads.js";
import type { VariableChanges, VariableReach } from "./variable-changes.js";

/** A changed path, and one of the ways in which it reaches a root. The last step is the root. */
export interface ReachingChange {
  readonly file: string;
  readonly chain: readonly ChainStep[];
}

/** What some changes mean for one root. */
interface Trace {
  /** Thousands of roots may share thousands of tfvars files, so this list is made only on request. */
  changes(): ReachingChange[];
  /** Those of the selected deployments that need a new plan. */
  readonly deployments: readonly Deployment[];
  /** The names of those that the change has removed. */
  readonly deleted: readonly string[];
  /** Why it cannot be ruled out that the other changes reach it too. */
  readonly diagnostics: readonly Diagnostic[];
  /** What is unknown of its inputs, and is no reason to list it. */
  readonly warnings: readonly Diagnostic[];
  /** The folders that it calls, and that are missing or empty. */
  readonly absentModules: readonly string[];
}

/** Finds which of one set of changes reach each root. */
export class ChangeMatcher {
  /** The changed paths, and the links that lead to them. */
  private readonly wanted: PathIndex;
  private readonly wayOut: PathSigns;

  constructor(
    private readonly shared: SharedFacts,
    private readonly changes: ChangeSet,
    private readonly loose: LooseFiles,
    private readonly variables: VariableChanges,
    private readonly before?: Loader,
  ) {
    const wanted = [...changes.paths, ...changes.linksToThem()];
    this.wanted = new PathIndex(wanted);
    this.wayOut = new SignsOfPathsTo(shared.repository, wanted);
  }

  trace(root: Root): Trace {
    const { changes } = this;
    const tree = new RootTree(root, this.shared);
    const { inputs } = tree;
    const variables = tree.tops.map(({ module }) => this.variables.reach(root, module));
    const isJudged = (file: string): boolean =>
      variables.some(({ judged }) => judged.has(file)) ||
      (isVariableFile(file) && catalogAround(root.loader, root.directory).excludes(file));
    const found = new Map<string, InputChain>();
    addDeclaredInputs(tree, this.before);
    for (const { module } of tree.tops) this.loose.addTo(inputs, root, module);
    this.match(tree, found, isJudged);
    const named = [...found.keys()];
    const needsValues = found.size < changes.paths.size;
    const signs = needsValues ? this.prefilterFor(tree, found) : undefined;
    if (needsValues) {
      addValueReads(tree, signs);
      this.match(tree, found);
    }

    const hasOtherChange = root.ignores.length === 0 || [...changes.paths].some((file) => !isIgnored(file, root));
    const diagnostics = hasOtherChange ? tidyDiagnostics(inputs.gaps) : [];
    const byName = named.map((file) => this.loose.deploymentsFor(file, root));
    const deleted = [...new Set(variables.flatMap((reach) => reach.deleted))];
    const isReached = (deployment: Deployment): boolean => {
      if (variables.some(({ deployments }) => deployments.has(deployment))) return true;
      if (byName.some((some) => some?.includes(deployment))) return true;
      if (found.size === named.length) return false;
      // Each deployment may read a file of its own, as with file("../conf/${var.stage}.yaml").
      if (root.deployments().length === 1) return true;
      const own = new RootTree(root, this.shared, false, deployment);
      const reads = new Map<string, InputChain>();
      addValueReads(own, signs);
      this.match(own, reads);
      return [...reads.keys()].some((file) => !named.includes(file)) || tree.tests.length > 0;
    };
    const hasAny = found.size + diagnostics.length > 0 || variables.some(({ files }) => files.length > 0);
    const selected = hasAny ? selectedDeployments(root) : [];
    return {
      changes: () => reachingChanges(root, found, variables),
      deployments: diagnostics.length > 0 || byName.includes(undefined) ? selected : selected.filter(isReached),
      deleted: deleted.filter((name) => isSelected(name, root.loader)),
      diagnostics,
      warnings: needsValues && !this.shared.onlyCode ? tree.variables.warnings() : [],
      absentModules: tree.absentModules,
    };
  }

  /** Notes the changes to the inputs that a tree has gathered. A tfvars file that `isJudged` counts only if it is read. */
  private match({ root, inputs }: RootTree, found: Map<string, InputChain>, isJudged = (_: string) => false): void {
    for (const input of inputs.found.splice(0)) {
      // What the plan holds word for word cannot be ignored.
      const isCertain = input.kind === "path" && input.isCertain;
      const isAsVariables = input.kind !== "pattern" && input.chain?.step.relation !== "reads";
      for (const file of this.changesTo(input)) {
        if (found.has(file) || (isAsVariables && isJudged(file))) continue;
        if (input.kind === "module-folder" && isSurelyModel(basename(file))) continue;
        if (isCertain || !isIgnored(file, root)) found.set(file, input.chain);
      }
    }
  }

  private changesTo(input: Input): readonly string[] {
    if (input.kind === "pattern") {
      return this.changes.fitting(input.pattern).filter((file) => !input.skipsReadmes || !README.test(basename(file)));
    }
    return input.kind === "path" ? this.changes.at(input.path) : this.changes.keptIn(input.path);
  }

  /** No prefilter fits if an unmatched change lies below the root, as in its README: a path to that needs no `..`. */
  private prefilterFor({ starts }: RootTree, found: ReadonlyMap<string, InputChain>): PathSigns | undefined {
    const isBelow = starts.some((start) => this.wanted.fitting({ base: start }).some((path) => !found.has(path)));
    return isBelow ? undefined : this.wayOut;
  }
}

function isIgnored(file: string, { ignores }: Root): boolean {
  return ignores.some((globs) => globs.covers(file));
}

function reachingChanges(
  root: Root,
  found: ReadonlyMap<string, InputChain>,
  variables: readonly VariableReach[],
): ReachingChange[] {
  const { directory } = root;
  const isGuessed = !declaresFiles(root);
  const [held, taken] = [via(undefined, directory, "contains"), via(undefined, directory, "takes-variables-from")];
  const given = variables.flatMap(({ files }) => files);
  const all = new Map([
    ...given.map((file) => [file, isGuessed && isWithin(file, directory) ? held : taken] as const),
    ...found,
  ]);
  return sortedBy(all, ([file]) => file).map(([file, chain]) => ({ file, chain: stepsOf(chain) }));
}

function stepsOf(first: InputChain): ChainStep[] {
  const steps: ChainStep[] = [];
  for (let link = first; link; link = link.next) steps.push(link.step);
  return steps;
}
