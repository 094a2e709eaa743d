import type { Provider } from "../../addresses/provider.js";
import { type Diagnostic, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { textOf } from "../../diagnostics/source.js";
import { stringLiteral } from "../../hcl/edits/new-text.js";
import type { RootsOrPaths } from "../../load/loader.js";
import { findProviders } from "../../requirements/explain.js";
import { Problem } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import { movedConstraint, widenedConstraint } from "../../versions/rewrite.js";
import { VersionTarget } from "../../versions/target.js";
import { asInstallError } from "../failure.js";
import type { RemoteRootOptions } from "../modules/downloads.js";
import { allSettled, sideBySide } from "../side-by-side.js";
import { isRootsOwn } from "./demands.js";
import type { ModuleSuggestion, SuggestedEdit } from "./module-moves.js";
import { assumedReleases, goalOf, isAlreadyNewer, noRelease, planRoot, type UpgradeTask } from "./root-plan.js";
import { loadProblems, withSession } from "./session.js";

/** How one root can come to use a version of a provider. */
export interface Suggestion {
  readonly directory: string;
  readonly provider: Provider;
  /** One release, or a line such as `6.x`. */
  readonly version: string;
  /** Whether the root's constraints or its lock file are past that version. Nothing is suggested then. */
  readonly alreadyNewer: boolean;
  readonly modules: readonly ModuleSuggestion[];
  /** To the user's own constraints on the provider. */
  readonly constraintEdits: readonly SuggestedEdit[];
  /** Whether all the edits, and then `init -upgrade`, leave nothing in the way. */
  readonly unblocks: boolean;
  /** What `init -upgrade` then selects. A newer release than the one asked for may fit too. */
  readonly selects: string | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** If false, something could not be read, and there may be a better answer. */
  readonly complete: boolean;
}

export function parseTarget(version: string): VersionTarget {
  const target = VersionTarget.parse(version, "provider");
  if (target instanceof Problem) throw new RangeError(target.message);
  return target;
}

async function suggestFor(task: UpgradeTask): Promise<Suggestion> {
  const { session, fresh, need, target } = task;
  const { directory, complete } = fresh;
  const problems = (...more: Diagnostic[]): Diagnostic[] =>
    tidyDiagnostics([...loadProblems(fresh), ...session.cache.diagnostics, ...more]);
  const nothing = {
    directory,
    provider: need.provider,
    version: `${target}`,
    alreadyNewer: false,
    modules: [],
    constraintEdits: [],
    unblocks: false,
    selects: undefined,
    complete,
  };
  if (isAlreadyNewer(task)) return { ...nothing, alreadyNewer: true, diagnostics: problems() };
  // The edits hold whether or not the provider's registry answers.
  const published = await session.providers.versions(fresh, need.provider).then(
    ({ versions }) => versions,
    (thrown) => void asInstallError(thrown),
  );
  const known = published ?? assumedReleases(task);
  const goal = goalOf(task, known);
  if (goal.releases.length === 0) return { ...nothing, diagnostics: problems(noRelease(task, known)) };

  const { moves, release, isFree, outdated, kept, failures } = await planRoot(task, goal, new Map(), new Map());
  const texts = new Map(
    release
      ? outdated.map((demand) => [
          demand.range,
          (isRootsOwn(demand, fresh) ? movedConstraint : widenedConstraint)(demand.constraints, release, target),
        ])
      : [],
  );
  const edited = Array.from(texts.values(), (text) => Constraints.parse(text, "provider") as Constraints);
  const after = Constraints.merge([...kept.map(({ constraints }) => constraints), ...edited]);
  const unblocks = isFree && target.isAllowedBy(after);
  return {
    ...nothing,
    modules: moves.map(({ suggestion }) => suggestion),
    constraintEdits: Array.from(texts, ([range, text]) => ({ range, old: textOf(range), new: stringLiteral(text) })),
    unblocks,
    selects: unblocks ? after.newest(published ?? []) : undefined,
    diagnostics: problems(...failures),
    complete: complete && failures.length === 0,
  };
}

/**
 * The edits that let roots use a version of a provider, given as a local name, `namespace/type` or an FQN. There is one
 * answer for each root that needs it, as if that root shared nothing with others. It writes only to the cache.
 */
export async function suggestUpgrades(
  roots: RootsOrPaths,
  provider: string,
  version: string,
  options: RemoteRootOptions = {},
): Promise<Suggestion[]> {
  const target = parseTarget(version);
  const found = await withSession(roots, options, (session, opened) =>
    sideBySide(opened, async (root) => {
      const trees = await session.loadBoth(root);
      return allSettled(
        findProviders(trees.current.config, provider).map((need) => suggestFor({ session, ...trees, need, target })),
      );
    }),
  );
  return found.flat();
}
