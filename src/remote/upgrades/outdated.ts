import { maskSource, type RegistrySource } from "../../addresses/module-source.js";
import type { Provider } from "../../addresses/provider.js";
import { type Diagnostic, diagnostic, hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { type Range, span } from "../../diagnostics/source.js";
import type { RootsOrPaths } from "../../load/loader.js";
import { lockedVersion } from "../../load/lock/pins.js";
import { currentManifest, type Manifest, staleness } from "../../load/modules/manifest.js";
import { ROOT_SOURCE_KEY } from "../../load/modules/remote-modules.js";
import { identityOf, type LoadedRoot, type Root, type RootIdentity } from "../../load/root.js";
import { type ProviderRequirement, providerRequirements } from "../../requirements/requirements.js";
import { Problem } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import { failureDiagnostic } from "../failure.js";
import type { RemoteRootOptions } from "../modules/downloads.js";
import { allSettled, sideBySide } from "../side-by-side.js";
import { type RemoteCall, RemoteCalls } from "./calls.js";
import { tagLineOf } from "./releases.js";
import { loadProblems, type Session, withSession } from "./session.js";

/** A constraint that rules out the latest release. */
export interface Hold {
  /** The address of the module that it is written in. */
  readonly module: string;
  /** For a Git source, its `ref`. */
  readonly constraints: string;
  /** In a module that is not installed, it names a file of the cache. */
  readonly range: Range;
  /** Whether it lies in a remote module, and so is not the user's to edit. */
  readonly remote: boolean;
}

/** Three versions of a provider or a module. Each is undefined if there is none. For a Git source they are tags. */
export interface Versions {
  /** The locked provider, the installed registry module, or the tag that a `ref` names. */
  readonly current: string | undefined;
  /** What `init -upgrade` would choose. */
  readonly allowed: string | undefined;
  /** The newest that is no prerelease. */
  readonly latest: string | undefined;
  readonly heldBy: readonly Hold[];
}

/** The versions of one call of a remote module. */
export interface ModuleVersions extends Versions {
  readonly address: string;
  /** With secrets masked. */
  readonly source: string;
  /** Whether the call lies in a remote module, and so is not the user's to edit. */
  readonly isNested: boolean;
  /** Why its versions cannot be judged, as for a branch. */
  readonly note: string | undefined;
}

/** The versions of all that a root needs, up to date or not. */
export interface OutdatedRoot extends RootIdentity {
  readonly providers: readonly (Versions & { readonly provider: Provider })[];
  /** The calls of remote modules, in tree order. */
  readonly modules: readonly ModuleVersions[];
  readonly diagnostics: readonly Diagnostic[];
  readonly valid: boolean;
  readonly complete: boolean;
}

const NO_VERSIONS: Versions = { current: undefined, allowed: undefined, latest: undefined, heldBy: [] };

/** Looks up the releases of all that one root needs. */
class VersionSurvey {
  /** Why something could not be listed. */
  readonly failures: Diagnostic[] = [];
  readonly notices: Diagnostic[] = [];
  readonly calls: RemoteCalls;
  private readonly manifest: Manifest;

  constructor(
    private readonly session: Session,
    private readonly root: LoadedRoot,
  ) {
    this.calls = new RemoteCalls(root);
    this.manifest = currentManifest(root);
  }

  async provider(requirement: ProviderRequirement): Promise<OutdatedRoot["providers"][number]> {
    const { provider, origins } = requirement;
    const range = origins[0]?.range;
    const { versions = [], warnings = [] } =
      (await this.orNothing(this.session.providers.versions(this.root, provider), range)) ?? {};
    for (const warning of warnings) this.notices.push(diagnostic("provider-notice", range, warning));
    const latest = Constraints.none("provider").newest(versions);
    const holds = new Map<Range, Hold>();
    for (const { config, module, constraints, range } of origins) {
      if (latest === undefined || constraints.keeps(latest) || holds.has(range)) continue;
      const remote = this.calls.through(config, range.source) !== undefined;
      holds.set(range, { module, constraints: constraints.text, range: span(range), remote });
    }
    const current = lockedVersion(this.root, provider)?.toString();
    return { provider, current, allowed: requirement.newest(versions), latest, heldBy: [...holds.values()] };
  }

  async module(call: RemoteCall): Promise<ModuleVersions> {
    const { address, source } = call;
    const versions =
      source.kind === "registry" ? await this.registryVersions(call, source) : await this.gitVersions(call, source.ref);
    const row = { address, source: maskSource(source.normalized), isNested: this.isNested(call) };
    return versions instanceof Problem
      ? { ...row, ...NO_VERSIONS, note: versions.message }
      : { ...row, ...versions, note: undefined };
  }

  private async registryVersions(call: RemoteCall, source: RegistrySource): Promise<Versions> {
    const { root } = this;
    const { block, node, sourceRange, constraints = Constraints.none("module") } = call;
    const versions = (await this.orNothing(this.session.cache.versions(source, root), sourceRange)) ?? [];
    const latest = Constraints.none("module").newest(versions);
    const record = this.manifest.get(block ? node.key : ROOT_SOURCE_KEY);
    const current =
      record && staleness(record, source, undefined, root.engine) === undefined ? record.Version : undefined;
    const isHeld = latest !== undefined && !constraints.keeps(latest);
    return {
      current,
      allowed: constraints.newest(versions),
      latest,
      heldBy: isHeld ? [this.hold(call, constraints.text)] : [],
    };
  }

  private async gitVersions(call: RemoteCall, ref: string | undefined): Promise<Versions | Problem> {
    const line = await this.orNothing(tagLineOf(call, this.root, this.session.cache), call.sourceRange);
    if (!line) return new Problem("its tags cannot be listed");
    if (line instanceof Problem) return line;
    const { name } = line.current;
    const latest = line.newer.at(-1)?.name;
    return {
      current: name,
      allowed: name,
      latest: latest ?? name,
      heldBy: latest ? [this.hold(call, `ref=${ref}`)] : [],
    };
  }

  private isNested({ node: { parent }, sourceRange }: RemoteCall): boolean {
    return parent !== undefined && this.calls.through(parent, sourceRange.source) !== undefined;
  }

  private hold(call: RemoteCall, constraints: string): Hold {
    const range = span(call.block?.version?.expression ?? call.sourceRange);
    return { module: call.node.parent?.address ?? "", constraints, range, remote: this.isNested(call) };
  }

  private orNothing<T>(listing: Promise<T>, range: Range | undefined): Promise<T | undefined> {
    return listing.catch((thrown) => void this.failures.push(failureDiagnostic(thrown, range)));
  }
}

async function outdatedRoot(session: Session, given: Root): Promise<OutdatedRoot> {
  // `init -upgrade` moves modules on first, and they bring their own constraints.
  const root = await session.loadFresh(given);
  const survey = new VersionSurvey(session, root);
  const needed = [...providerRequirements(root.config).values()].filter(({ provider }) => !provider.isBuiltIn);
  const providerRows = allSettled(needed.map((requirement) => survey.provider(requirement)));
  const moduleRows = allSettled(survey.calls.all.map((call) => survey.module(call)));
  const [providers, modules] = await Promise.all([providerRows, moduleRows]);
  const diagnostics = tidyDiagnostics([
    ...loadProblems(root),
    ...survey.failures,
    ...survey.notices,
    ...session.cache.diagnostics,
  ]);
  const complete = root.complete && survey.failures.length === 0;
  return {
    ...identityOf(root),
    providers,
    modules,
    diagnostics,
    valid: !hasErrors(diagnostics),
    complete,
  };
}

/** For each root, the current, allowed and latest versions of its providers and remote modules. It writes only to the cache. */
export function findOutdated(roots: RootsOrPaths, options: RemoteRootOptions = {}): Promise<OutdatedRoot[]> {
  return withSession(roots, options, (session, opened) => sideBySide(opened, (root) => outdatedRoot(session, root)));
}
