import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { Dependency } from "../../load/root.js";
import { addToGroup, compareText, sortedBy } from "../../util/collections.js";
import { strongComponents } from "../../util/graphs.js";
import { displayPath } from "../../util/paths.js";
import { someOf } from "../../util/wording.js";

/** What one root comes after. */
export interface RootDependencies {
  /** One for each other root, in path order. */
  readonly after: readonly Dependency[];
  readonly diagnostics: readonly Diagnostic[];
  /** False if it may also come after a root that is not listed. */
  readonly complete: boolean;
}

const MAX_NAMED_ROOTS = 20;
const INDEPENDENT: RootDependencies = { after: [], diagnostics: [], complete: true };

/** Which roots must be applied before which. Roots are named by their `directory`. */
export class RootOrder {
  /** Each set of roots that come after each other, in path order. While there is one, no order is valid. */
  readonly cycles: readonly (readonly string[])[];
  readonly #dependencies: ReadonlyMap<string, RootDependencies>;
  readonly #stages = new Map<string, number>();
  readonly #cycleWarnings = new Map<string, Diagnostic>();

  constructor(dependencies: ReadonlyMap<string, RootDependencies>) {
    this.#dependencies = dependencies;
    const earlier = (directory: string): string[] => this.after(directory).map((other) => other.directory);
    const sets = strongComponents(dependencies.keys(), earlier);
    for (const set of sets) {
      const highest = set.flatMap(earlier).reduce((most, other) => Math.max(most, this.#stages.get(other) ?? -1), -1);
      for (const directory of set) this.#stages.set(directory, highest + 1);
    }
    this.cycles = sets.filter((set) => set.length > 1).map((set) => set.sort(compareText));
    for (const cycle of this.cycles) {
      const warning = this.#describeCycle(cycle);
      for (const directory of cycle) this.#cycleWarnings.set(directory, warning);
    }
  }

  /** False if a dependency may be missing. `diagnostics` then says why. */
  get complete(): boolean {
    return [...this.#dependencies.values()].every(({ complete }) => complete);
  }

  /** A warning for each cycle, and for each dependency that could not be worked out. */
  get diagnostics(): Diagnostic[] {
    return [...new Set([...this.#dependencies.keys()].flatMap((directory) => this.of(directory).diagnostics))];
  }

  /** What is known of one root's place in the order. */
  of(directory: string): RootDependencies {
    const own = this.#dependencies.get(directory) ?? INDEPENDENT;
    const warning = this.#cycleWarnings.get(directory);
    return warning ? { ...own, diagnostics: [...own.diagnostics, warning] } : own;
  }

  /** The roots that one root directly depends on, in path order. */
  after(directory: string): readonly Dependency[] {
    return this.#dependencies.get(directory)?.after ?? [];
  }

  /**
   * 0 for a root that depends on none, else one more than the highest before it. Roots of one stage can run at once.
   */
  stageOf(directory: string): number {
    return this.#stages.get(directory) ?? 0;
  }

  /** Some roots, by default all, each after all that it depends on. They are sorted by stage, and then by path. */
  sorted(directories: Iterable<string> = this.#dependencies.keys()): string[] {
    return [...directories].sort((a, b) => this.stageOf(a) - this.stageOf(b) || compareText(a, b));
  }

  /** The further roots that come after any of these, directly or not, each with the dependency that brings it in. */
  dependents(directories: Iterable<string>): Map<string, Dependency> {
    const later = new Map<string, { directory: string; dependency: Dependency }[]>();
    for (const [directory, { after }] of this.#dependencies) {
      for (const dependency of after) addToGroup(later, dependency.directory, { directory, dependency });
    }
    const reached = new Set(directories);
    const added = new Map<string, Dependency>();
    for (const first of reached) {
      for (const { directory, dependency } of later.get(first) ?? []) {
        if (!reached.has(directory)) added.set(directory, dependency);
        reached.add(directory);
      }
    }
    return new Map(sortedBy(added, ([directory]) => directory));
  }

  /** The shortest way from the first root of a cycle back to it. */
  #loopIn(cycle: readonly string[]): { from: string; dependency: Dependency }[] {
    const members = new Set(cycle);
    const [start = ""] = cycle;
    const arrivals = new Map<string, { from: string; dependency: Dependency }>();
    const waiting = [start];
    for (const from of waiting) {
      for (const dependency of this.after(from)) {
        if (!members.has(dependency.directory) || arrivals.has(dependency.directory)) continue;
        arrivals.set(dependency.directory, { from, dependency });
        waiting.push(dependency.directory);
      }
    }
    const steps = [];
    for (let step = arrivals.get(start); step; step = step.from === start ? undefined : arrivals.get(step.from)) {
      steps.push(step);
    }
    return steps.reverse();
  }

  #describeCycle(cycle: readonly string[]): Diagnostic {
    const loop = this.#loopIn(cycle);
    const names = [...loop.map(({ from }) => from), ...cycle.slice(0, 1)].map((directory) => displayPath(directory));
    const inLoop = new Set(loop.map(({ from }) => from));
    const others = cycle.filter((directory) => !inLoop.has(directory)).map((directory) => displayPath(directory));
    const more =
      others.length > 0 ? ` The same cycle takes in ${someOf(others, (name) => name, MAX_NAMED_ROOTS)}.` : "";
    const related = loop.slice(1).map(({ from, dependency }) => ({
      message: `${displayPath(from)} comes after ${displayPath(dependency.directory)} here`,
      range: dependency.range,
    }));
    const detail = `Each comes after the next: ${names.join(" -> ")}.${more} No order of these roots is valid.`;
    return diagnostic("root-cycle", loop[0]?.dependency.range, detail, related);
  }
}
