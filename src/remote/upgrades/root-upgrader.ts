import { impliedProvider } from "../../addresses/provider.js";
import { INSTALL_CODES } from "../../diagnostics/codes.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { type Range, Source, span, textOf, writtenRange } from "../../diagnostics/source.js";
import type { Edit } from "../../hcl/edits/edit.js";
import { lockFileOf } from "../../load/lock/lock-file.js";
import { lockedVersion } from "../../load/lock/pins.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { findProviders } from "../../requirements/explain.js";
import { listOf, quote } from "../../util/wording.js";
import { movedConstraint } from "../../versions/rewrite.js";
import type { VersionTarget } from "../../versions/target.js";
import { compareVersions, type Version } from "../../versions/version.js";
import { Draft, hasEngineFiles, underOtherEngine, withoutPersonalOverrides } from "../../workspace/edits/draft.js";
import { asInstallError, failureDiagnostic, InstallError } from "../failure.js";
import { placeOf } from "./calls.js";
import { demandsOf, type Goal, type OutdatedConstraint } from "./demands.js";
import { suggestedEdit } from "./module-moves.js";
import {
  assumedReleases,
  goalOf,
  isAlreadyNewer,
  noRelease,
  obstaclesOf,
  otherPins,
  planRoot,
  type RootPlan,
  type UpgradeTask,
} from "./root-plan.js";
import { loadProblems, type RootTrees, type Session } from "./session.js";
import type { RootUpgrade, UpgradeObstacle } from "./types.js";

/** What a provider's name means in all the roots of a run. */
interface ProviderMeaning {
  /** The name to look up in each root. */
  readonly name: string;
  /** Whether a provider that the name finds is meant. It is given as the engine would display it. */
  covers(provider: string): boolean;
  /** Set if it stands for several providers, and nothing says which is meant. */
  readonly ambiguity: string | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** A fork has versions of its own, so one run moves one provider: the one that the bare name implies, if that is in use. */
export function meaningOf(name: string, roots: readonly LoadedRoot[]): ProviderMeaning {
  const displayed = roots.flatMap(({ config, engine }) =>
    findProviders(config, name).map(({ provider }) => provider.display(engine)),
  );
  const meanings = [...new Set(displayed)];
  const [first] = roots;
  const plain = { name, covers: () => true, ambiguity: undefined, diagnostics: [] };
  if (!first || meanings.length <= 1) return plain;
  const implied = name.includes("/") ? name : impliedProvider(name, first.engine).display(first.engine);
  const stands = `${quote(name)} stands for ${listOf(meanings, "and")}.`;
  if (!meanings.includes(implied)) return { ...plain, ambiguity: `${stands} Give the full address of one.` };
  const detail = `${stands} Only ${implied} is upgraded. For another, give its full address.`;
  return {
    ...plain,
    covers: (provider) => provider === implied,
    diagnostics: [diagnostic("ambiguous-provider-name", undefined, detail)],
  };
}

/** The upgrade of one root, while it is being worked out. */
export class RootUpgrader {
  status: RootUpgrade["status"] = "not-needed";
  readonly diagnostics: Diagnostic[];
  /** The edits of the user's constraints, as last agreed with the other roots. */
  constraintEdits: Edit[] = [];
  lockedAfter: string | undefined;
  private task: UpgradeTask | undefined;
  private goal: Goal | undefined;
  private plan: RootPlan | undefined;
  private obstacles: readonly UpgradeObstacle[] = [];
  /** The tree without personal override files, and under the other engine. Their constraints must move too. */
  private otherViews: LoadedRoot[] = [];

  private constructor(
    readonly root: Root,
    private readonly tree: LoadedRoot,
  ) {
    this.diagnostics = loadProblems(tree);
  }

  /** Finds out what the root needs, as if it shared nothing with others. */
  static async start(
    session: Session,
    root: Root,
    trees: RootTrees,
    meaning: ProviderMeaning,
    target: VersionTarget,
  ): Promise<RootUpgrader> {
    const { current, fresh } = trees;
    const upgrader = new RootUpgrader(root, current);
    const need = findProviders(current.config, meaning.name).find(({ provider }) =>
      meaning.covers(provider.display(current.engine)),
    );
    if (need && meaning.ambiguity) {
      upgrader.block([{ reason: "version", message: meaning.ambiguity }]);
    } else if (current.config.module.files.length === 0 && !current.valid) {
      upgrader.block([{ reason: "unreadable", message: "It has no configuration that can be read." }]);
    } else if (need) {
      await upgrader.begin({ session, current, fresh, need, target });
    }
    return upgrader;
  }

  get isMoving(): boolean {
    return this.status === "upgraded";
  }

  get subject(): string | undefined {
    return this.goal?.subject;
  }

  get lockedBefore(): Version | undefined {
    return this.task && lockedVersion(this.tree, this.task.need.provider);
  }

  /** By the place of each call that moves, its new release. */
  get moduleReleases(): [string, Version][] {
    return (this.plan?.moves ?? []).flatMap(({ call, offer }) => (offer ? [[call.place, offer.version]] : []));
  }

  get callEdits(): Edit[] {
    return (this.plan?.moves ?? []).flatMap(({ change }) => change?.edits ?? []);
  }

  /** The user's constraints that rule out the release, each once. */
  get outdated(): OutdatedConstraint[] {
    const { plan, task, tree } = this;
    const release = plan?.release;
    if (!release || !task) return [];
    const hidden = this.otherViews.flatMap((view) => {
      const subject = task.need.provider.display(tree.engine);
      const subjects = findProviders(view.config, subject).map(({ provider }) => `${provider}`);
      return demandsOf(view).filter(
        (demand) =>
          subjects.includes(demand.subject) &&
          !demand.through &&
          task.target.isBlockedBy(demand.constraints) &&
          !task.target.isPassedBy(demand.constraints),
      );
    });
    const byPlace = new Map([...hidden, ...plan.outdated].map((demand) => [placeOf(demand.range, tree.files), demand]));
    return Array.from(byPlace.values(), (demand) => ({ demand, root: tree, release }));
  }

  block(obstacles: readonly UpgradeObstacle[]): void {
    this.status = "blocked";
    this.obstacles = obstacles;
  }

  /** Plans the root, with no call older than `floors` has it. */
  async replan(floors: ReadonlyMap<string, Version>): Promise<void> {
    const { task, goal, lockedBefore } = this;
    if (!task || !goal) return;
    const plan = await planRoot(task, goal, otherPins(task), floors);
    this.plan = plan;
    this.diagnostics.push(...plan.failures);
    const obstacles = obstaclesOf(plan, `${task.need.provider.type} ${task.target}`);
    if (obstacles.length > 0) return this.block(obstacles);
    const movesLock =
      lockedBefore !== undefined && plan.release !== undefined && compareVersions(plan.release, lockedBefore) > 0;
    this.status = movesLock || plan.moves.length > 0 || this.outdated.length > 0 ? "upgraded" : "unchanged";
    const doubt = this.isMoving ? whyUnproved(this.tree) : undefined;
    if (doubt) this.block([{ reason: "unreadable", message: `${doubt}, so an edit cannot be checked.` }]);
  }

  result(): RootUpgrade {
    const { root, status, obstacles, isMoving, tree } = this;
    const moves = this.plan?.moves ?? [];
    const lockedBefore = this.lockedBefore?.toString();
    const edits = [
      ...this.constraintEdits.map((edit) => ({ range: span(edit), old: textOf(edit), new: edit.text })),
      ...moves.flatMap(({ call, change }) => (change ? suggestedEdit(call, change) : [])),
    ];
    return {
      directory: root.directory,
      provider: this.task?.need.provider,
      status,
      lockedBefore,
      lockedAfter: (isMoving ? this.lockedAfter : undefined) ?? lockedBefore,
      edits: isMoving ? edits.map((edit) => ({ ...edit, range: inRealFile(edit.range, root) })) : [],
      modules: moves.map(({ suggestion }) => suggestion),
      obstacles,
      complete: tree.complete && !obstacles.some(({ reason }) => reason === "unreadable"),
    };
  }

  private async begin(task: UpgradeTask): Promise<void> {
    const { session, current, need } = task;
    this.task = task;
    if (isAlreadyNewer(task)) {
      this.status = "already-newer";
      return;
    }
    const other = hasEngineFiles(current) ? underOtherEngine(current, new Draft()) : undefined;
    const views = (other ? [current, other] : [current]).flatMap((view) => [view, withoutPersonalOverrides(view)]);
    this.otherViews = [...new Set(views)].slice(1);
    const listing = await session.providers.versions(current, need.provider).catch((thrown) => asInstallError(thrown));
    if (listing instanceof InstallError) return this.planUnlisted(task, listing);
    // A mirror may no longer have what is locked.
    await this.planAmong(task, this.lockedBefore ? [...listing.versions, `${this.lockedBefore}`] : listing.versions);
  }

  private async planAmong(task: UpgradeTask, published: readonly string[]): Promise<void> {
    this.goal = goalOf(task, published);
    if (this.goal.releases.length > 0) await this.replan(new Map());
    else this.block([{ reason: "version", message: noRelease(task, published).detail }]);
  }

  /** With no lock file, and no constraint that names a release, the edits are the same whatever has been published. */
  private async planUnlisted(task: UpgradeTask, failure: InstallError): Promise<void> {
    const { need, target } = task;
    const range = need.origins[0]?.range;
    const namesRelease = ({ demand: { constraints }, release }: OutdatedConstraint): boolean =>
      target.end !== undefined &&
      movedConstraint(constraints, release, target) !== movedConstraint(constraints, release.next("patch"), target);
    if (!lockFileOf(this.root)) await this.planAmong(task, assumedReleases(task));
    if (this.plan && this.status !== "blocked" && !this.outdated.some(namesRelease)) {
      const detail = `It is not known whether ${need.provider} has a release ${target}. ${failure.message}`;
      this.diagnostics.push(diagnostic("release-not-confirmed", range, detail));
    } else {
      this.diagnostics.push(failureDiagnostic(failure, range));
      this.block([
        ...this.obstacles.filter(({ reason }) => reason === "interface"),
        { reason: "unreadable", message: `The releases of ${need.provider} cannot be listed.` },
      ]);
    }
  }
}

/** The file that changes is the one that a link leads to. */
function inRealFile(range: Range, { files }: Root): Range {
  const { source, start, end } = writtenRange(range);
  const real = files.physicalPath(source.filename);
  return real === source.filename ? range : span({ source: new Source(real, source.text), start, end });
}

function whyUnproved({ valid, complete, diagnostics }: LoadedRoot): string | undefined {
  if (diagnostics.some(({ severity, code }) => severity === "error" && code in INSTALL_CODES))
    return "Some of its remote modules cannot be fetched";
  if (!valid) return "It has errors";
  return complete ? undefined : "It cannot be read in full";
}
