import { maskSource } from "../../addresses/module-source.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import type { Config } from "../../config/config.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { type Range, span, textOf } from "../../diagnostics/source.js";
import { compareVersions, parseVersion, type Version } from "../../versions/version.js";
import { failureDiagnostic } from "../failure.js";
import type { Packages } from "../modules/packages.js";
import { allSettled } from "../modules/resolve.js";
import { type Demand, demandsOf } from "./demands.js";
import { blocks, Candidates, chooseTogether, type Goal } from "./releases.js";
import { outermostRemote, type Trees } from "./trees.js";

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

/** By call: each outermost remote module with a constraint that blocks the goal. */
function blockingModules(demands: readonly Demand[], goal: Goal): Map<ModuleCall, Config> {
  const blocking = demands.filter((demand) => blocks(demand, goal));
  return new Map(
    blocking.flatMap(({ through, config }) => (through ? [[through, outermostRemote(config) as Config]] : [])),
  );
}

function nodeOf(root: Config, call: ModuleCall): Config | undefined {
  return root.withTests().find((node) => node.call === call);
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

/** What to do about each module that blocks the goal now, or would after `init -upgrade`, and the tree's demands once that is done. */
export async function moveModules(
  trees: Trees,
  packages: Packages,
  goal: Goal,
): Promise<{ modules: ModuleSuggestion[]; demands: Demand[]; failures: Diagnostic[] }> {
  const { config: upgraded, engine } = trees.upgraded.root;
  const current = trees.current.root.config;
  const demands = demandsOf(upgraded);
  const stillBlocking = blockingModules(demands, goal);
  const inTheWay = new Map([...blockingModules(demandsOf(current), goal), ...stillBlocking]);
  const rest = demands.filter(({ through }) => !through || inTheWay.get(through)?.source?.kind !== "registry");
  const failures: Diagnostic[] = [];

  const calls = await allSettled(
    Array.from(inTheWay, async ([call, blocking]) => {
      const node = nodeOf(current, call) ?? blocking;
      if (node.source?.kind !== "registry") return { call, node };
      const versions = await packages.versions(node.source, engine).catch((thrown) => {
        failures.push(failureDiagnostic(thrown, call.source?.expression));
        return [];
      });
      const search = new Candidates(call, releasesFrom(versions, node.version ?? "0"), { trees, goal, rest });
      return { call, node, search, oldest: await search.at(0) };
    }),
  );
  const hopeful = calls.flatMap(({ search, oldest }) => (search && oldest ? [search] : []));
  const releases = (await chooseTogether(hopeful, rest, goal)) ?? [];

  const modules = calls.map(({ call, node, search }): ModuleSuggestion => {
    failures.push(...(search?.failures ?? []));
    const version = search && releases[hopeful.indexOf(search)]?.version;
    const edit = version && version !== nodeOf(upgraded, call)?.version ? pinEdit(call, version) : undefined;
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
  return { modules, demands: [...rest, ...releases.flatMap((release) => release.demands)], failures };
}
