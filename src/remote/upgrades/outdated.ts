import type { EngineName } from "../../addresses/host.js";
import type { Provider } from "../../addresses/provider.js";
import type { Config } from "../../config/config.js";
import { type Diagnostic, diagnostic, hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import { span } from "../../diagnostics/source.js";
import { readLockFile } from "../../load/lock-file.js";
import { staleness } from "../../load/manifest.js";
import { type ProviderRequirement, providerRequirements } from "../../requirements/requirements.js";
import { Constraints } from "../../versions/constraints.js";
import { failureDiagnostic } from "../failure.js";
import { forEachRoot, type RootOptions, withRun } from "../modules/each-root.js";
import { ModulesFolder } from "../modules/modules-folder.js";
import { allSettled, type Run, resolveTree } from "../modules/resolve.js";
import { ProviderSources } from "../providers/sources/sources.js";
import { outermostRemote } from "./trees.js";

/** A constraint that rules out the latest release. */
export interface Hold {
  /** The address of the module that it is written in. */
  readonly module: string;
  readonly constraints: string;
  /** In a module that is not installed, it names a file of the cache. */
  readonly range: Range;
  /** Whether it lies in a remote module, and so is not the user's to edit. */
  readonly remote: boolean;
}

/** Three versions of a provider or a module. Each is undefined if there is none. */
export interface Versions {
  /** The locked provider, or the installed module. */
  readonly current: string | undefined;
  /** What `init -upgrade` would choose. */
  readonly allowed: string | undefined;
  /** The newest that is no prerelease. */
  readonly latest: string | undefined;
  readonly heldBy: readonly Hold[];
}

/** The versions of all that a root needs, up to date or not. */
export interface OutdatedRoot {
  readonly directory: string;
  readonly engine: EngineName;
  readonly providers: readonly (Versions & { readonly provider: Provider })[];
  /** The calls of registry modules, in tree order. */
  readonly modules: readonly (Versions & { readonly address: string; readonly source: string })[];
  readonly diagnostics: readonly Diagnostic[];
  readonly valid: boolean;
  readonly complete: boolean;
}

function holdsOf(
  places: readonly { config: Config; constraints: Constraints; range: Range }[],
  latest: string | undefined,
): Hold[] {
  const holds = new Map<string, Hold>();
  for (const { config, constraints, range } of places) {
    const place = `${range.source.filename}:${range.start}`;
    if (latest === undefined || constraints.keeps(latest) || holds.has(place)) continue;
    const remote = outermostRemote(config) !== undefined;
    holds.set(place, { module: config.address, constraints: constraints.text, range: span(range), remote });
  }
  return [...holds.values()];
}

async function outdatedRoot(run: Run, sources: ProviderSources, directory: string): Promise<OutdatedRoot> {
  const { loader, packages } = run;
  const manifest = new ModulesFolder(directory, loader.env).readManifest();
  // `init -upgrade` moves modules on first, and they bring their own constraints.
  const { root, warnings } = await resolveTree(run, directory, { manifest, upgrade: true });
  const { engine, config } = root;
  const lock = readLockFile(loader.files, directory, engine);
  const diagnostics = [
    ...root.diagnostics.filter(({ severity }) => severity === "error"),
    ...warnings,
    ...(lock?.diagnostics ?? []),
  ];
  let complete = root.complete;
  const orNothing = (listing: Promise<string[]>, range: Range | undefined): Promise<string[]> =>
    listing.catch((thrown) => {
      diagnostics.push(failureDiagnostic(thrown, range));
      complete = false;
      return [];
    });

  const providerRow = async (requirement: ProviderRequirement): Promise<OutdatedRoot["providers"][number]> => {
    const { provider, origins } = requirement;
    const range = origins[0]?.range;
    const listing = sources.versions(root, provider).then((answer) => {
      for (const warning of answer.warnings) diagnostics.push(diagnostic("provider-notice", range, warning));
      return answer.versions;
    });
    const versions = await orNothing(listing, range);
    const latest = Constraints.none("provider").newest(versions);
    const current = lock?.entries.get(provider.toString())?.version;
    return { provider, current, allowed: requirement.newest(versions), latest, heldBy: holdsOf(origins, latest) };
  };

  const moduleRow = async (node: Config): Promise<OutdatedRoot["modules"]> => {
    const { source, call, address, key, versionConstraints: constraints = Constraints.none("module") } = node;
    if (source?.kind !== "registry" || !call) return [];
    const versions = await orNothing(packages.versions(source, engine), call.source?.expression);
    const latest = Constraints.none("module").newest(versions);
    const record = manifest.get(key);
    const current = record && staleness(record, source, undefined, engine) === undefined ? record.Version : undefined;
    const heldBy = holdsOf(
      [{ config: node.parent ?? config, constraints, range: call.version?.expression ?? call.range }],
      latest,
    );
    return [{ address, source: source.normalized, current, allowed: constraints.newest(versions), latest, heldBy }];
  };

  const needed = [...providerRequirements(config).values()].filter(({ provider }) => !provider.isBuiltIn);
  const providerRows = allSettled(needed.map(providerRow));
  const moduleRows = allSettled(config.withTests().map(moduleRow));
  const [providers, modules] = await Promise.all([providerRows, moduleRows]);
  const all = tidyDiagnostics([...diagnostics, ...packages.clients.diagnostics]);
  return { directory, engine, providers, modules: modules.flat(), diagnostics: all, valid: !hasErrors(all), complete };
}

/** For each root, the current, allowed and latest versions of its providers and registry modules. It writes only to the cache. */
export function findOutdated(directories: readonly string[], options: RootOptions = {}): Promise<OutdatedRoot[]> {
  return withRun(options, (run) => {
    const sources = new ProviderSources(run.packages.clients);
    return forEachRoot(run, directories, (root) => outdatedRoot(run, sources, root));
  });
}
