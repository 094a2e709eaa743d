import { errorsOf } from "../../checks/fix/plan.js";
import { type Diagnostic, diagnostic, hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { type Edit, replaceText } from "../../hcl/edits/edit.js";
import type { RootsOrPaths } from "../../load/loader.js";
import { lockFileOf } from "../../load/lock/lock-file.js";
import { loadRoot } from "../../load/read-root.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { findProviders } from "../../requirements/explain.js";
import { providerRequirements } from "../../requirements/requirements.js";
import { displayPath } from "../../util/paths.js";
import { someOf } from "../../util/wording.js";
import type { VersionTarget } from "../../versions/target.js";
import { compareVersions, type Version } from "../../versions/version.js";
import { applyChanges } from "../../workspace/edits/apply.js";
import type { EditRefusal } from "../../workspace/edits/refusal.js";
import type { Proposal } from "../../workspace/edits/transaction.js";
import { Transaction } from "../../workspace/edits/transaction.js";
import { checkPlatforms } from "../providers/lock/lock.js";
import { type LockPlan, LockPlanner } from "../providers/lock/planner.js";
import { ProviderFetcher } from "../providers/packages/fetcher.js";
import type { ProviderSources } from "../providers/sources/sources.js";
import { sideBySide } from "../side-by-side.js";
import { constraintEdits } from "./demands.js";
import { meaningOf, RootUpgrader } from "./root-upgrader.js";
import { type Session, withSession } from "./session.js";
import { parseTarget } from "./suggest.js";
import type { UpgradeOptions, UpgradePlan } from "./types.js";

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
class LockMoves {
  private readonly plans = new Map<RootUpgrader, Pick<LockPlan, "text" | "diagnostics">>();
  private readonly fetcher: ProviderFetcher;

  constructor(
    private readonly sources: ProviderSources,
    private readonly target: VersionTarget,
    private readonly options: UpgradeOptions,
  ) {
    this.fetcher = new ProviderFetcher({ ...options, onProgress: options.onLockProgress }, "hash");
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

/** All the edits of one root. */
interface RootProposal extends Proposal {
  readonly upgrader: RootUpgrader;
}

/** Brings the upgrades of many roots together. A root that is refused drops out, and the rest are tried again. */
class Upgrade {
  readonly locks: LockMoves;

  constructor(
    private readonly session: Session,
    private readonly transaction: Transaction,
    private readonly upgraders: readonly RootUpgrader[],
    private readonly target: VersionTarget,
    options: UpgradeOptions,
  ) {
    this.locks = new LockMoves(session.providers, target, {
      ...options,
      env: options.env ?? upgraders[0]?.root.loader.env,
    });
  }

  private get moving(): RootUpgrader[] {
    return this.upgraders.filter(({ isMoving }) => isMoving);
  }

  /** Gives the roots that read the edits which were accepted. */
  async settle(): Promise<Set<Root>> {
    await this.agreeOnSharedCalls();
    for (;;) {
      const accepted = await this.attempt();
      if (!accepted) continue;
      this.transaction.accept(accepted);
      return this.transaction.readersOf(accepted.flatMap(({ edits }) => edits));
    }
  }

  /** Where roots want different releases for one call, all take the newest of those. */
  private async agreeOnSharedCalls(): Promise<void> {
    const floors = new Map<string, Version>();
    const isBelow = ([place, version]: [string, Version]): boolean =>
      compareVersions(version, floors.get(place) ?? version) < 0;
    for (;;) {
      for (const release of this.moving.flatMap(({ moduleReleases }) => moduleReleases))
        if (!isBelow(release)) floors.set(...release);
      const behind = this.moving.filter(({ moduleReleases }) => moduleReleases.some(isBelow));
      if (behind.length === 0) return;
      await sideBySide(behind, (upgrader) => upgrader.replan(floors));
    }
  }

  /** The proposals of all roots that still move, if none of them is refused. */
  private async attempt(): Promise<RootProposal[] | undefined> {
    const { session, transaction, moving } = this;
    const proposals = this.propose(moving);
    if (this.refuse(transaction.screen(proposals))) return undefined;

    const draft = transaction.draft(proposals);
    await sideBySide(moving, async (upgrader) =>
      this.locks.plan(upgrader, await session.load(draft.open(upgrader.root))),
    );
    if (this.moving.length < moving.length) return undefined;
    const whole = proposals.map((proposal) => ({
      ...proposal,
      edits: [...proposal.edits, ...this.locks.editsOf(proposal.upgrader)],
    }));
    if (this.refuse(transaction.screen(whole))) return undefined;

    const loaded = new Set(moving.map(({ root }) => root));
    const others = [...transaction.readersOf(whole.flatMap(({ edits }) => edits))].filter((root) => !loaded.has(root));
    // The review does not wait for downloads.
    await sideBySide(others, async (root) => {
      await session.load(root);
      await session.load(draft.open(root));
    });
    return this.refuse(transaction.review(whole)) ? undefined : whole;
  }

  private propose(moving: readonly RootUpgrader[]): RootProposal[] {
    const outdated = moving.map((upgrader) => upgrader.outdated);
    const edits = constraintEdits(outdated.flat(), this.target, (edit) => this.transaction.readersOf([edit]));
    return moving.map((upgrader, index) => {
      upgrader.constraintEdits = (outdated[index] ?? []).map((one) => edits.get(one) as Edit);
      return {
        upgrader,
        edits: [...upgrader.constraintEdits, ...upgrader.callEdits],
        roots: new Set([upgrader.root.directory]),
      };
    });
  }

  /** Blocks the roots, each with all its files that may not change. Says whether there were any. */
  private refuse(refused: ReadonlyMap<RootProposal, EditRefusal>): boolean {
    for (const [{ upgrader, edits }, refusal] of refused) {
      const all = [refusal, ...edits.flatMap((edit) => this.transaction.refusalOf([edit]) ?? [])];
      upgrader.block([...new Map(all.map((one) => [one.message, one])).values()]);
    }
    return refused.size > 0;
  }
}

/** A root with no lock file takes the newest release that it may, so a wider module moves it too. */
function followers(
  readers: Iterable<Root>,
  transaction: Transaction,
  provider: string,
  target: VersionTarget,
): Diagnostic[] {
  const admits = (root: Root): boolean =>
    findProviders(loadRoot(root).config, provider).some(({ constraints }) => target.isAllowedBy(constraints));
  const freed = [...readers].filter(
    (root) =>
      !lockFileOf(root) &&
      !admits(root) &&
      admits(transaction.current.open(root)) &&
      loadRoot(root).role.kind !== "library",
  );
  if (freed.length === 0) return [];
  const names = someOf(freed, ({ directory }) => displayPath(directory));
  const detail = `Nothing keeps the next init from taking ${provider} ${target} in ${names}. To hold a root back, give it a lock file or a constraint of its own.`;
  return [diagnostic("root-may-follow", undefined, detail)];
}

/**
 * Works out the fewest edits that move roots to a version of a provider, and their new lock files. The provider is a
 * local name, `namespace/type` or an FQN, and the version one release or a line such as `6`. A root moves whole or not at
 * all, and no other root in the repository gets worse. It writes only to the cache: see `applyChanges`.
 */
export function planUpgrade(
  roots: RootsOrPaths,
  provider: string,
  version: string,
  options: UpgradeOptions = {},
): Promise<UpgradePlan> {
  return withSession(roots, options, async (session, opened) => {
    const target = parseTarget(version);
    checkPlatforms(options.platforms);
    const [first, ...others] = opened;
    const asked = { provider, version: `${target}`, fileSystem: first?.loader.options.fileSystem };
    if (!first) return { ...asked, roots: [], changes: [], diagnostics: [], complete: true };
    const loaded = await sideBySide(opened, async (root) => ({ root, trees: await session.loadBoth(root) }));
    const meaning = meaningOf(
      provider,
      loaded.map(({ trees }) => trees.current),
    );
    const upgraders = await sideBySide(loaded, ({ root, trees }) =>
      RootUpgrader.start(session, root, trees, meaning, target),
    );
    const transaction = new Transaction([first, ...others], options, errorsOf);
    const upgrade = new Upgrade(session, transaction, upgraders, target, options);
    const readers = await upgrade.settle().finally(() => upgrade.locks.close());
    for (const { root, isMoving } of upgraders) if (isMoving) readers.delete(root);
    const results = upgraders.map((upgrader) => upgrader.result());
    const diagnostics = tidyDiagnostics([
      ...upgraders.flatMap((upgrader) => [...upgrader.diagnostics, ...upgrade.locks.diagnosticsOf(upgrader)]),
      ...followers(readers, transaction, provider, target),
      ...meaning.diagnostics,
      ...transaction.diagnostics,
      ...session.cache.diagnostics,
    ]);
    return {
      ...asked,
      roots: results,
      changes: transaction.changes(),
      diagnostics,
      complete: results.every(({ complete }) => complete),
    };
  });
}

/** `applyChanges` of "tftree", for the plan of an upgrade. */
export const applyUpgrade: typeof applyChanges = (plan) => applyChanges(plan);
