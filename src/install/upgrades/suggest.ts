import { maskSource } from "../../addresses/module-source.js";
import type { Provider } from "../../addresses/provider.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Config } from "../../config/config.js";
import { type Diagnostic, diagnostic, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { Problem } from "../../diagnostics/problem.js";
import { type Range, span, textOf } from "../../diagnostics/source.js";
import { findProviders } from "../../requirements/explain.js";
import { Constraints } from "../../versions/constraints.js";
import { compareVersions, parseVersion, type Version } from "../../versions/version.js";
import { asInstallError, failureDiagnostic } from "../failure.js";
import { forEachRoot, type RootOptions } from "../modules/each-root.js";
import type { Packages } from "../modules/packages.js";
import { allSettled } from "../modules/resolve.js";
import { providerVersions } from "../network/provider-versions.js";
import { admitting, type Demand, demandsOf } from "./demands.js";
import { blocks, Candidates, chooseTogether, type Goal, type Release } from "./releases.js";
import { loadTrees, outermostRemote, type Trees } from "./trees.js";

/** A change to one of the user's files. Both texts are HCL, with their quotes. */
export interface Edit {
  /** What `old` covers or, with no `old`, the header of the module block that needs a `version` argument. */
  readonly range: Range;
  readonly old: string | undefined;
  readonly new: string;
}

/** What can be done about one call of a remote module that is in the way. */
export interface ModuleSuggestion {
  readonly address: string;
  /** With secrets masked. */
  readonly source: string;
  readonly current: string | undefined;
  /**
   * - `edit`: `version` is the oldest release that will do, and `edit` selects it
   * - `upgrade`: `init -upgrade` is enough
   * - `no-release`: no newer release will do, alone or with those of the other modules
   * - `not-registry`: it has no list of releases
   */
  readonly outcome: "edit" | "upgrade" | "no-release" | "not-registry";
  readonly version: string | undefined;
  readonly edit: Edit | undefined;
  /** Older releases that admit the provider version, and why each still will not do. */
  readonly rejected: readonly { readonly version: string; readonly reason: string }[];
}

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

/** By call: the first node of each outermost remote module with a constraint that blocks the goal. */
function blockingModules(demands: readonly Demand[], goal: Goal): Map<ModuleCall, Config> {
  const found = new Map<ModuleCall, Config>();
  for (const demand of demands) {
    const { through, config } = demand;
    if (through && blocks(demand, goal) && !found.has(through)) found.set(through, outermostRemote(config) as Config);
  }
  return found;
}

/** The installed release comes first: it may do once the modules below it have moved on. */
function releasesFrom(versions: readonly string[], current: string): string[] {
  const floor = parseVersion(current, "module") as Version;
  return versions.filter((text) => {
    const version = parseVersion(text, "module") as Version;
    const order = compareVersions(version, floor);
    return order === 0 || (order > 0 && !version.prerelease);
  });
}

/** An exact version, since a range would let `init` take a release that was not checked. */
function pinEdit({ version: attribute, range }: ModuleCall, version: string): Edit {
  const old = attribute?.expression;
  return { range: span(old ?? range), old: old && textOf(old), new: JSON.stringify(version) };
}

async function suggestFor(provider: Provider, wanted: Version, trees: Trees, packages: Packages): Promise<Suggestion> {
  const { config, directory, engine } = trees.upgraded.root;
  const goal = { subject: provider.toString(), version: wanted.toString() };
  const diagnostics = [
    ...trees.upgraded.root.diagnostics.filter(({ severity }) => severity === "error"),
    ...trees.upgraded.warnings,
  ];
  const failures: Diagnostic[] = [];
  const orNothing = <T>(listing: Promise<T[]>, range: Range | undefined): Promise<T[]> =>
    listing.catch((thrown) => {
      failures.push(failureDiagnostic(thrown, range));
      return [];
    });
  const nodeOf = (root: Config, call: ModuleCall): Config | undefined =>
    root.withTests().find((node) => node.call === call);

  const demands = demandsOf(config);
  const stillBlocking = blockingModules(demands, goal);
  const inTheWay = new Map([...blockingModules(demandsOf(trees.current.root.config), goal), ...stillBlocking]);
  const nodes = Array.from(inTheWay, ([call, node]) => nodeOf(trees.current.root.config, call) ?? node);
  const rest = demands.filter(({ through }) => !through || inTheWay.get(through)?.source?.kind !== "registry");
  const searches = await allSettled(
    nodes.map(async ({ call, source, version }) => {
      if (!call || source?.kind !== "registry") return undefined;
      const versions = await orNothing(packages.versions(source, engine), call.source?.expression);
      const search = new Candidates(call, releasesFrom(versions, version ?? "0"), { trees, goal, rest });
      return { search, hopeful: (await search.at(0)) !== undefined };
    }),
  );
  const hopeful = searches.flatMap((entry) => (entry?.hopeful ? [entry.search] : []));
  const releases = (await chooseTogether(hopeful, rest, goal)) ?? [];
  const chosen = new Map(
    releases.map((release, index): [ModuleCall | undefined, Release] => [hopeful[index]?.call, release]),
  );

  const modules = nodes.map((node, index): ModuleSuggestion => {
    const call = node.call as ModuleCall;
    const search = searches[index]?.search;
    failures.push(...(search?.failures ?? []));
    const version = chosen.get(call)?.version;
    const edit =
      version !== undefined && version !== nodeOf(config, call)?.version ? pinEdit(call, version) : undefined;
    const lacking = search ? "no-release" : stillBlocking.has(call) ? "not-registry" : "upgrade";
    const outcome = edit ? "edit" : version ? "upgrade" : lacking;
    const source = maskSource(node.source?.normalized ?? "");
    return {
      address: node.address,
      source,
      current: node.version,
      outcome,
      version,
      edit,
      rejected: search?.rejected ?? [],
    };
  });

  const edits = new Map<Range, Edit>();
  const after = [...rest, ...releases.flatMap((release) => release.demands)]
    .filter(({ subject }) => subject === goal.subject)
    .map((demand) => {
      if (demand.through || !blocks(demand, goal)) return demand.constraints;
      const text = admitting(demand.constraints, wanted);
      edits.set(demand.range, { range: demand.range, old: textOf(demand.range), new: JSON.stringify(text) });
      return Constraints.parse(text, "provider") as Constraints;
    });
  const merged = Constraints.merge(after);
  const unblocks = merged.allows(wanted) && modules.every(({ outcome }) => outcome === "edit" || outcome === "upgrade");
  const listing = providerVersions(packages.clients.for(engine), provider).then(({ releases: all }) =>
    all.map(({ version }) => version),
  );
  // The edits hold whether or not the provider's registry answers.
  const published = await listing.catch((thrown) => void asInstallError(thrown));
  if (published && !published.includes(goal.version))
    diagnostics.push(diagnostic("not-in-registry", undefined, `${provider} has no release ${goal.version}.`));
  return {
    directory,
    provider,
    version: goal.version,
    modules,
    constraintEdits: [...edits.values()],
    unblocks,
    selects: unblocks ? merged.newest(published ?? []) : undefined,
    diagnostics: tidyDiagnostics([...diagnostics, ...failures, ...packages.clients.diagnostics]),
    complete: trees.upgraded.root.complete && failures.length === 0,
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
  const found = await forEachRoot(directories, options, (run) => async (directory) => {
    const trees = await loadTrees(run, directory);
    const meant = findProviders(trees.current.root.config, provider);
    return allSettled(meant.map((requirement) => suggestFor(requirement.provider, wanted, trees, run.packages)));
  });
  return found.flat();
}
