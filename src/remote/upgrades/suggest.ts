import type { Provider } from "../../addresses/provider.js";
import { type Diagnostic, diagnostic, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { type Range, textOf } from "../../diagnostics/source.js";
import { findProviders } from "../../requirements/explain.js";
import { Problem } from "../../util/problem.js";
import { Constraints } from "../../versions/constraints.js";
import { parseVersion, type Version } from "../../versions/version.js";
import { asInstallError } from "../failure.js";
import { forEachRoot, type RootOptions, withRun } from "../modules/each-root.js";
import type { Packages } from "../modules/packages.js";
import { allSettled } from "../modules/resolve.js";
import { ProviderSources } from "../providers/sources/sources.js";
import { admitting, type Demand } from "./demands.js";
import { type Edit, type ModuleSuggestion, moveModules } from "./module-moves.js";
import { blocks, type Goal } from "./releases.js";
import { loadTrees, type Trees } from "./trees.js";

/** How one root can come to use a version of a provider. */
export interface Suggestion {
  readonly directory: string;
  readonly provider: Provider;
  readonly version: string;
  readonly modules: readonly ModuleSuggestion[];
  /** To the user's own constraints on the provider. */
  readonly constraintEdits: readonly Edit[];
  /** Whether all the edits, and then `init -upgrade`, leave nothing in the way. */
  readonly unblocks: boolean;
  /** What `init -upgrade` then selects. A newer release than the one asked for may fit too. */
  readonly selects: string | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** If false, something could not be read, and there may be a better answer. */
  readonly complete: boolean;
}

interface Context {
  readonly trees: Trees;
  readonly packages: Packages;
  readonly sources: ProviderSources;
}

/** Edits the user's own constraints that block the goal. Gives the edits, and all constraints as they are afterwards. */
function editConstraints(demands: readonly Demand[], goal: Goal): { edits: Edit[]; after: Constraints } {
  const edits = new Map<Range, Edit>();
  const after = demands
    .filter(({ subject }) => subject === goal.subject)
    .map((demand) => {
      if (demand.through || !blocks(demand, goal)) return demand.constraints;
      const text = admitting(demand.constraints, goal.version);
      edits.set(demand.range, { range: demand.range, old: textOf(demand.range), new: JSON.stringify(text) });
      return Constraints.parse(text, "provider") as Constraints;
    });
  return { edits: [...edits.values()], after: Constraints.merge(after) };
}

async function suggestFor(
  provider: Provider,
  version: Version,
  { trees, packages, sources }: Context,
): Promise<Suggestion> {
  const { root, warnings } = trees.upgraded;
  const goal = { subject: provider.toString(), version };
  // The edits hold whether or not the provider's registry answers.
  const published = await sources.versions(root, provider).then(
    ({ versions }) => versions,
    (thrown) => void asInstallError(thrown),
  );
  const isUnknown = published && !published.includes(version.toString());
  const { modules, demands, failures } = isUnknown
    ? { modules: [], demands: [], failures: [] }
    : await moveModules(trees, packages, goal);
  const { edits, after } = editConstraints(demands, goal);
  const unblocks =
    !isUnknown && after.allows(version) && modules.every(({ outcome }) => outcome === "edit" || outcome === "upgrade");
  return {
    directory: root.directory,
    provider,
    version: version.toString(),
    modules,
    constraintEdits: edits,
    unblocks,
    selects: unblocks ? after.newest(published ?? []) : undefined,
    diagnostics: tidyDiagnostics([
      ...root.diagnostics.filter(({ severity }) => severity === "error"),
      ...warnings,
      ...failures,
      ...(isUnknown ? [diagnostic("not-in-registry", undefined, `${provider} has no release ${version}.`)] : []),
      ...packages.clients.diagnostics,
    ]),
    complete: root.complete && failures.length === 0,
  };
}

/**
 * The edits that let roots use a version of a provider, given as a local name, `namespace/type` or an FQN. There is one
 * answer for each root that needs it. It writes only to the cache.
 */
export async function suggestUpgrades(
  directories: readonly string[],
  provider: string,
  version: string,
  options: RootOptions = {},
): Promise<Suggestion[]> {
  const wanted = parseVersion(version, "provider");
  if (wanted instanceof Problem) throw new RangeError(wanted.message);
  return withRun(options, async (run) => {
    const sources = new ProviderSources(run.packages.clients);
    const found = await forEachRoot(run, directories, async (root) => {
      const trees = await loadTrees(run, root);
      const meant = findProviders(trees.current.root.config, provider);
      return allSettled(
        meant.map((need) => suggestFor(need.provider, wanted, { trees, packages: run.packages, sources })),
      );
    });
    return found.flat();
  });
}
