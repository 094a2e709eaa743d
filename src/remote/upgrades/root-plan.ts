import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { formatRange } from "../../diagnostics/source.js";
import { lockedVersion } from "../../load/lock/pins.js";
import { type ProviderRequirement, providerRequirements } from "../../requirements/requirements.js";
import { Constraints } from "../../versions/constraints.js";
import type { VersionTarget } from "../../versions/target.js";
import { meetsTerm } from "../../versions/term.js";
import { compareVersions, parseVersion, type Version } from "../../versions/version.js";
import { VersionSet } from "../../versions/version-set.js";
import { moduleName } from "./calls.js";
import { type Demand, type Goal, releasesLeft } from "./demands.js";
import { type ModuleMove, moveModules } from "./module-moves.js";
import type { RootTrees, Session } from "./session.js";
import type { UpgradeObstacle } from "./types.js";

/** What one root would have to change, as if it shared nothing with others. */
export interface RootPlan {
  readonly moves: readonly ModuleMove[];
  /** The release of the provider to move to. Undefined if the remote modules that stay agree on none. */
  readonly release: Version | undefined;
  /** Whether there is one, and each module in its way can be moved. */
  readonly isFree: boolean;
  /** The user's own constraints that rule it out. */
  readonly outdated: readonly Demand[];
  /** The constraints on the provider that stay as they are. */
  readonly kept: readonly Demand[];
  /** Why some releases could not be looked at. */
  readonly failures: readonly Diagnostic[];
}

/** One root, one of its providers, and the version to move to. */
export interface UpgradeTask extends RootTrees {
  readonly session: Session;
  readonly need: ProviderRequirement;
  readonly target: VersionTarget;
}

/** Whether the root's constraints or its lock file are past the target, so that moving there would lower it. */
export function isAlreadyNewer({ current, need, target }: UpgradeTask): boolean {
  const locked = lockedVersion(current, need.provider);
  return target.isPassedBy(need.constraints) || (locked !== undefined && target.isBefore(locked));
}

/** The published releases of the target, newest first, that are no older than the locked one or any constraint's floor. */
export function goalOf({ current, need, target }: UpgradeTask, published: readonly string[]): Goal {
  const locked = lockedVersion(current, need.provider);
  const floor = new VersionSet(need.constraints).floor;
  const isHighEnough = (release: Version): boolean =>
    (!locked || compareVersions(release, locked) >= 0) &&
    (!floor || compareVersions(release, floor.version) >= (floor.inclusive ? 0 : 1));
  const releases = published
    .filter((text) => target.constraints.allows(text))
    .map((text) => parseVersion(text, "provider") as Version)
    .filter(isHighEnough)
    .sort((a, b) => compareVersions(b, a));
  return { subject: need.provider.toString(), target, releases };
}

/** What stands in for the provider's releases where they cannot be listed. */
export function assumedReleases({ need, target }: UpgradeTask): string[] {
  const floor = new VersionSet(need.constraints).floor?.version;
  return [target.first, ...(floor ? [floor] : [])].map(String);
}

/** For a goal with no releases. */
export function noRelease({ need, target }: UpgradeTask, published: readonly string[]): Diagnostic {
  const latest = Constraints.none("provider").newest(published);
  const detail = published.some((text) => target.constraints.allows(text))
    ? `The constraints or the lock file ask for a newer release of ${need.provider} than any of ${target}.`
    : `${need.provider} has no release ${target}.${latest ? ` The latest is ${latest}.` : ""}`;
  return diagnostic("not-in-registry", undefined, detail);
}

/** The locked versions of a root's other providers. */
export function otherPins({ current, need }: UpgradeTask): Map<string, string> {
  const others = [...providerRequirements(current.config)].filter(
    ([, { provider }]) => !provider.equals(need.provider),
  );
  return new Map(
    others.flatMap(([fqn, { provider }]) => {
      const locked = lockedVersion(current, provider);
      return locked ? [[fqn, `${locked}`]] : [];
    }),
  );
}

function excludes({ constraints }: Demand, release: Version): boolean {
  return constraints.terms.some((term) => term.operator === "!=" && !meetsTerm(release, term));
}

/** The newest release that needs the fewest of the user's constraints changed. One that a `!=` takes out is the last resort. */
function bestRelease(releases: readonly Version[], own: readonly Demand[]): Version | undefined {
  const wanted = releases.filter((release) => !own.some((demand) => excludes(demand, release)));
  const choices = wanted.length > 0 ? wanted : releases;
  const editCounts = choices.map((release) => own.filter(({ constraints }) => !constraints.keeps(release)).length);
  return choices[editCounts.indexOf(Math.min(...editCounts))];
}

/** `pins` are the locked versions that may not move, and `floors` the module releases that other roots need. */
export async function planRoot(
  task: UpgradeTask,
  goal: Goal,
  pins: ReadonlyMap<string, string>,
  floors: ReadonlyMap<string, Version>,
): Promise<RootPlan> {
  const { session, current: root, fresh } = task;
  const { moves, demands, failures } = await moveModules({ session, root, fresh, goal, pins, floors });
  const relevant = demands.filter(({ subject }) => subject === goal.subject);
  const own = relevant.filter(({ through }) => !through);
  const remote = relevant.filter(({ through }) => through);
  const release = bestRelease(releasesLeft(remote, goal), own);
  // Only an exact constraint selects a prerelease, and the root is the place for one.
  const admits = ({ constraints, module }: Demand): boolean =>
    !release || (module === "" ? constraints.allows(release) : constraints.keeps(release));
  const canMove = moves.every(({ suggestion: { outcome } }) => outcome === "edit" || outcome === "upgrade");
  return {
    moves,
    release,
    isFree: release !== undefined && canMove,
    outdated: own.filter((demand) => !admits(demand)),
    kept: [...remote, ...own.filter(admits)],
    failures,
  };
}

function moveObstacle({ call, suggestion, change }: ModuleMove, goal: string): UpgradeObstacle | undefined {
  const {
    address,
    source,
    range,
    outcome,
    version,
    needed,
    note,
    rejected: [rejection],
  } = suggestion;
  const because = (reason: UpgradeObstacle["reason"], message: string): UpgradeObstacle => ({ reason, message, range });
  const module = moduleName(source);
  if (needed)
    return because("interface", `${module} admits ${goal} from ${needed.version} on, which has another interface.`);
  if (outcome === "not-registry")
    return because("module", `${module} rules out ${goal}, and no other release can be tried: ${note}.`);
  if (outcome === "no-release") {
    const why = rejection
      ? `${module} ${rejection.version} admits ${goal}, but will not do. ${rejection.reason}`
      : `No newer release of ${module} admits ${goal} and fits the other modules.`;
    return because("module", why);
  }
  if (!change)
    return because("module", `What is installed for ${address} is out of date. Run "tftree get --upgrade" first.`);
  if (!change.isComputed) return undefined;
  const place = formatRange(call.block?.version?.expression ?? range);
  return because(
    "computed",
    `${module} has to move to ${version}, but its release is computed at ${place}. Change that by hand.`,
  );
}

/** What keeps a root from moving, whatever other roots do. `goal` is the provider and version in words. */
export function obstaclesOf({ moves, release, failures }: RootPlan, goal: string): UpgradeObstacle[] {
  const obstacles = moves.flatMap((move) => moveObstacle(move, goal) ?? []);
  // A release that could not be looked at may be the oldest that does.
  if (failures.length > 0)
    return [{ reason: "unreadable", message: "Some releases of its remote modules could not be read." }];
  if (release || obstacles.length > 0) return obstacles;
  return [{ reason: "version", message: `Its remote modules agree on no release of ${goal}.` }];
}
