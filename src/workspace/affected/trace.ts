import { basename } from "node:path";
import { type Diagnostic, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import type { Root } from "../../load/root.js";
import { sortedBy } from "../../util/order.js";
import { type ChangeSet, README } from "./change-set.js";
import { addDeclaredInputs } from "./declared-inputs.js";
import type { Chain, ChainStep, Input } from "./inputs.js";
import type { LooseFiles } from "./loose-files.js";
import { PathIndex } from "./path-index.js";
import { type PathSigns, WayOutTo, wayDown } from "./path-signs.js";
import { RootTree } from "./root-tree.js";
import type { SharedFacts } from "./shared-facts.js";
import { addValueReads } from "./value-reads.js";

/** A changed path, and one of the ways in which it reaches a root. The last step is the root. */
export interface ReachingChange {
  readonly file: string;
  readonly chain: readonly ChainStep[];
}

/** What some changes mean for one root. */
interface Trace {
  readonly changes: readonly ReachingChange[];
  /** Why it cannot be ruled out that the other changes reach it too. */
  readonly diagnostics: readonly Diagnostic[];
  /** What is unknown of its inputs, and is no reason to list it. */
  readonly warnings: readonly Diagnostic[];
  /** The folders that it calls, and that are missing or empty. */
  readonly absentModules: readonly string[];
}

/** Finds which of one set of changes reach each root. */
export class Tracer {
  /** The changed paths, and the links that lead to them. */
  private readonly wanted: PathIndex;
  private readonly wayOut: PathSigns;

  constructor(
    private readonly shared: SharedFacts,
    private readonly changes: ChangeSet,
    private readonly loose: LooseFiles,
  ) {
    const wanted = [...changes.paths, ...changes.linksToThem()];
    this.wanted = new PathIndex(wanted);
    this.wayOut = new WayOutTo(shared.repository, wanted);
  }

  trace(root: Root): Trace {
    const { changes } = this;
    const tree = new RootTree(root, this.shared);
    const { inputs } = tree;
    const isIgnored = (file: string): boolean => root.ignores.some((globs) => globs.covers(file));
    const found = new Map<string, Chain>();
    const matchInputs = (): void => {
      for (const input of inputs.found.splice(0)) {
        // What the plan holds word for word cannot be ignored.
        const isCertain = input.kind === "path" && input.isCertain;
        for (const file of this.changesTo(input)) {
          if (!found.has(file) && (isCertain || !isIgnored(file))) found.set(file, input.chain);
        }
      }
    };

    addDeclaredInputs(tree);
    for (const { module } of tree.tops) this.loose.addTo(inputs, root, module);
    matchInputs();
    const needsValues = found.size < changes.paths.size;
    if (needsValues) {
      addValueReads(tree, this.signsFor(tree, found));
      matchInputs();
    }

    const hasOtherChange = root.ignores.length === 0 || [...changes.paths].some((file) => !isIgnored(file));
    return {
      changes: sortedBy(found, ([file]) => file).map(([file, chain]) => ({ file, chain: stepsOf(chain) })),
      diagnostics: hasOtherChange ? tidyDiagnostics(inputs.gaps) : [],
      warnings: needsValues ? tree.variables.warnings() : [],
      absentModules: tree.absentModules,
    };
  }

  private changesTo(input: Input): readonly string[] {
    if (input.kind === "pattern") {
      return this.changes.fitting(input.pattern).filter((file) => !input.skipsReadmes || !README.test(basename(file)));
    }
    return input.kind === "path" ? this.changes.at(input.path) : this.changes.keptIn(input.path);
  }

  private signsFor({ starts }: RootTree, found: ReadonlyMap<string, Chain>): PathSigns[] {
    // Below a root lie its README, modules of their own, and links to other modules.
    const down = starts.flatMap((start) => {
      const below = this.wanted.fitting({ base: start }).filter((path) => !found.has(path));
      return below.length > 0 ? wayDown(this.shared.repository, start, below) : [];
    });
    return [this.wayOut, ...down];
  }
}

function stepsOf(first: Chain): ChainStep[] {
  const steps: ChainStep[] = [];
  for (let link = first; link; link = link.next) steps.push(link.step);
  return steps;
}
