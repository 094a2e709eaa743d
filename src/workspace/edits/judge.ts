import { ENGINES, type EngineName } from "../../engines/engines.js";
import { loadRoot } from "../../load/read-root.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { displayPath } from "../../util/paths.js";
import { type Draft, underOtherEngine } from "./draft.js";
import { type FindErrors, type Health, healthOf, lostModule, newError, providerChange } from "./health.js";
import type { Part } from "./proposal.js";

/** Tells whether a root gets worse, and through which edits. */
export class Judge {
  /** For each engine that a root supports, its own first. */
  private readonly baselines = new Map<Root, Map<EngineName, Health>>();
  /** The edited files with which each root was last found unharmed. */
  private readonly passed = new Map<Root, ReadonlyMap<string, string | undefined>>();

  /** `onLoad` gets each tree with edits, which may have led it to further folders. */
  constructor(
    private readonly unchanged: Draft,
    private readonly findErrors: FindErrors,
    private readonly onLoad: (root: Root, tree: LoadedRoot) => void,
  ) {}

  /** Whether a root is no worse in a draft, and has the same providers. It reads the edited `paths`. */
  isUnharmed(root: Root, draft: Draft, paths: readonly string[]): boolean {
    const earlier = this.passed.get(root);
    if (earlier?.size === paths.length && paths.every((path) => earlier.get(path) === draft.texts.get(path)))
      return true;
    if (this.harm(root, draft, (engine) => this.baselineOf(root).get(engine))) return false;
    this.passed.set(root, new Map(paths.map((path) => [path, draft.texts.get(path)])));
    return true;
  }

  /** The fewest parts that a root cannot take, each with a sentence that says why. */
  culprits(root: Root, parts: readonly Part[], draftOf: (some: readonly Part[]) => Draft): Map<Part, string> {
    const isOwn = ({ roots }: Part): boolean => roots.has(root.directory);
    const culprits = new Map<Part, string>();
    let kept: Part[] = [];
    const sift = (next: readonly Part[]): void => {
      const tried = [...kept, ...next];
      const withOwnOnly = (engine: EngineName): Health | undefined =>
        tried.every(isOwn) ? undefined : healthOf(loadRoot(draftOf(tried.filter(isOwn)).open(root, engine)), []);
      const harm = this.harm(root, draftOf(tried), withOwnOnly);
      if (harm === undefined) {
        kept = tried;
      } else if (next.length > 1) {
        const half = Math.ceil(next.length / 2);
        sift(next.slice(0, half));
        sift(next.slice(half));
      } else {
        for (const part of next) culprits.set(part, harm);
      }
    };
    // The edits of others may be harmless only together with the root's own.
    sift([...parts.filter(isOwn), ...parts.filter((part) => !isOwn(part))]);
    return culprits;
  }

  /** `withDueProviders` gives a state whose providers the root must still have, if there is one. */
  private harm(
    root: Root,
    draft: Draft,
    withDueProviders: (engine: EngineName) => Health | undefined,
  ): string | undefined {
    for (const [engine, before] of this.baselineOf(root)) {
      const tree = loadRoot(draft.open(root, engine));
      this.onLoad(root, tree);
      const after = this.healthOf(root, tree);
      const lost = lostModule(before, after);
      // Modules are fetched for the root's own engine alone, so the other may well not find a new one.
      const loss = engine === root.engine ? lost : undefined;
      const due = lost ? undefined : withDueProviders(engine);
      const harm = newError(before, after) ?? loss ?? (due && providerChange(due, after));
      const opening = engine === root.engine ? "The" : `Under ${ENGINES[engine].title}, the`;
      if (harm) return `${opening} root in ${displayPath(root.directory)} ${harm}`;
    }
    return undefined;
  }

  /** The lock file is written for one engine, and says nothing of how the other would fare. */
  private healthOf(root: Root, tree: LoadedRoot): Health {
    const errors = this.findErrors(tree).filter(({ code }) => tree.engine === root.engine || !code.startsWith("lock-"));
    return healthOf(tree, errors);
  }

  private baselineOf(root: Root): ReadonlyMap<EngineName, Health> {
    let baseline = this.baselines.get(root);
    if (!baseline) {
      const own = loadRoot(root);
      const other = underOtherEngine(own, this.unchanged);
      baseline = new Map((other ? [own, other] : [own]).map((tree) => [tree.engine, this.healthOf(root, tree)]));
      this.baselines.set(root, baseline);
    }
    return baseline;
  }
}
