import { type Diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import { type Edit, replaceText } from "../../hcl/edits/edit.js";
import { lockFileOf } from "../../load/lock-file.js";
import { loadRoot } from "../../load/read-root.js";
import type { LoadedRoot } from "../../load/root.js";
import { providerRequirements } from "../../requirements/requirements.js";
import type { VersionTarget } from "../../versions/target.js";
import { LockPlanner } from "../providers/lock/planner.js";
import type { LockPlan } from "../providers/lock/types.js";
import { Fetcher } from "../providers/packages/fetcher.js";
import type { ProviderSources } from "../providers/sources/sources.js";
import type { RootUpgrader } from "./root-upgrader.js";
import type { UpgradeOptions } from "./types.js";

/**
 * A new module release may drop a provider, and `init -lockfile=readonly` refuses an entry that nothing needs. It is
 * removed only if the state, which may still need it, can be read here, and no entry was unused before.
 */
function mayPrune(upgrader: RootUpgrader, after: LoadedRoot): boolean {
  const { backend, cloud } = after.config.module;
  const entries = [...(lockFileOf(after)?.entries.keys() ?? [])];
  const needsAll = ({ config }: LoadedRoot): boolean => {
    const needed = providerRequirements(config);
    return entries.every((fqn) => needed.has(fqn));
  };
  const hasLocalState = !cloud && (backend === undefined || backend.type === "local");
  return hasLocalState && !needsAll(after) && needsAll(loadRoot(upgrader.root));
}

/** Moves one provider's entry in the lock files that exist. Each package is fetched once, however often a root is planned. */
export class LockMoves {
  private readonly plans = new Map<RootUpgrader, Pick<LockPlan, "text" | "diagnostics">>();
  private readonly fetcher: Fetcher;

  constructor(
    private readonly sources: ProviderSources,
    private readonly target: VersionTarget,
    private readonly options: UpgradeOptions,
  ) {
    this.fetcher = new Fetcher({ ...options, onProgress: options.onLockProgress }, "hash");
  }

  /** `tree` has all the edits. It blocks the root if its lock file cannot be made. */
  async plan(upgrader: RootUpgrader, tree: LoadedRoot): Promise<void> {
    const { subject } = upgrader;
    this.plans.delete(upgrader);
    // The review says best what is wrong with a tree that can no longer be locked.
    if (!subject || !lockFileOf(tree) || !tree.valid || !tree.complete) return;
    const options = {
      platforms: this.options.platforms,
      upgrade: [subject],
      only: [subject],
      within: new Map([[subject, this.target.constraints]]),
      prune: mayPrune(upgrader, tree),
    };
    const { text, diagnostics, providers } = await new LockPlanner(tree, this.sources, this.fetcher, options).plan();
    this.plans.set(upgrader, { text, diagnostics });
    upgrader.lockedAfter = providers.find(({ provider }) => `${provider}` === subject)?.version;
    const error = diagnostics.find(({ severity }) => severity === "error");
    if (error) upgrader.block([{ reason: "lock", message: `Its lock file cannot be made. ${error.detail}` }]);
  }

  /** The edit of a root's lock file, if it has one. */
  editsOf(upgrader: RootUpgrader): Edit[] {
    const text = this.plans.get(upgrader)?.text;
    const source = lockFileOf(upgrader.root)?.source;
    if (!source || text === undefined) return [];
    return [replaceText({ source, start: source.contentStart, end: source.text.length }, text.replace(/^\ufeff/, ""))];
  }

  /** The warnings about a lock file that is written, or the errors of one that cannot be. */
  diagnosticsOf(upgrader: RootUpgrader): readonly Diagnostic[] {
    const diagnostics = this.plans.get(upgrader)?.diagnostics ?? [];
    return upgrader.isMoving || hasErrors(diagnostics) ? diagnostics : [];
  }

  close(): Promise<void> {
    return this.fetcher.close();
  }
}
