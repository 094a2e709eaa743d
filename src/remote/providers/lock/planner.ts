import type { Provider } from "../../../addresses/provider.js";
import { type Diagnostic, diagnostic, hasErrors, tidyDiagnostics } from "../../../diagnostics/diagnostic.js";
import { ENGINES, otherEngine } from "../../../engines/engines.js";
import type { RootOptions } from "../../../load/loader.js";
import { currentLockFile, type LockEntry, type LockFile } from "../../../load/lock/lock-file.js";
import { foreignPinsWarning, matchPins, type Pins, pinOf } from "../../../load/lock/pins.js";
import type { LoadedRoot } from "../../../load/root.js";
import { loadState, type State } from "../../../load/state/state.js";
import { findProviders } from "../../../requirements/explain.js";
import { providerRequirements, type Requirements } from "../../../requirements/requirements.js";
import { displayPath } from "../../../util/paths.js";
import { quote } from "../../../util/wording.js";
import { Constraints } from "../../../versions/constraints.js";
import { failureDiagnostic, InstallError } from "../../failure.js";
import { currentPlatform } from "../../machine.js";
import { lockProblem } from "../packages/discovery.js";
import type { ProviderFetcher, ProviderFetchOptions } from "../packages/fetcher.js";
import type { ProviderSources } from "../sources/sources.js";
import { droppedPlatforms, PackageHashing, type Platforms } from "./hashing.js";
import { changedLockText, type LockChange, type Pin } from "./lock-text.js";

/** What to lock. A provider is named as for `tftree why`: `aws`, `hashicorp/aws` or its FQN. */
export interface LockOptions extends ProviderFetchOptions, RootOptions {
  /** Such as `linux_amd64`. By default those of the root's project file, or else this machine's. */
  readonly platforms?: readonly string[] | undefined;
  /** Select the newest versions that fit, whatever is locked: of all providers, or of those named. */
  readonly upgrade?: boolean | readonly string[] | undefined;
  /** Fetch only these providers, and those with no entry. Other entries keep their versions and hashes. */
  readonly only?: readonly string[] | undefined;
  /** By FQN, further bounds on the version that is selected. They are not written to the file. */
  readonly within?: ReadonlyMap<string, Constraints> | undefined;
  /** Remove the entries that neither the configuration nor the local state needs. */
  readonly prune?: boolean | undefined;
  /** Ask each provider's own registry, and no mirror. */
  readonly direct?: boolean | undefined;
}

/** One provider as it is now locked. */
export interface LockedProvider extends Pin {
  readonly previousVersion: string | undefined;
  /** The ID of the key that signed the release. A mirror gives no signature. */
  readonly signedBy: string | undefined;
}

/** What locking would do for one root. */
export interface LockPlan extends LockChange {
  readonly root: LoadedRoot;
  /** Of the lock file. */
  readonly path: string;
  /** Empty after an error. */
  readonly providers: readonly LockedProvider[];
  readonly removed: readonly Provider[];
  /** Besides the root's own. After any error there is no `text`. */
  readonly diagnostics: readonly Diagnostic[];
}

/** What locking did for one root. After any error its file is as it was. */
export interface LockResult extends LockPlan {
  readonly status: "written" | "unchanged" | "failed";
}

function platformsFor({ project }: LoadedRoot, { platforms = [] }: LockOptions): Platforms {
  const chosen = [...new Set(platforms.length > 0 ? platforms : project.platforms)];
  return chosen.length > 0 ? { names: chosen, areChosen: true } : { names: [currentPlatform()], areChosen: false };
}

/** Whether a name such as `aws` or `hashicorp/aws` means this provider in a root. */
export function isNamed(provider: Provider, name: string, { config, engine }: LoadedRoot): boolean {
  const meant = findProviders(config, name);
  // A provider that only the state needs is not in the tree.
  if (meant.length === 0) return [provider.toString(), provider.display(engine), provider.type].includes(name);
  return meant.some((need) => need.provider.equals(provider));
}

function refusal({ valid, directory }: LoadedRoot): Diagnostic {
  const [fault, advice] = valid
    ? ["is incomplete", 'If it lacks remote modules, pass --fetch or run "tftree get".']
    : ["has errors", "Fix them first."];
  const detail = `The tree in ${quote(displayPath(directory))} ${fault}, so it may need other providers or versions.`;
  return diagnostic("lock-refused", undefined, `${detail} ${advice}`);
}

/** Works out one root's lock file from the file as it is now. It writes nothing. */
export class LockPlanner {
  private readonly diagnostics: Diagnostic[] = [];
  private readonly lockFile: LockFile | undefined;
  private readonly requirements: Requirements;
  private readonly state: State | undefined;
  private readonly platforms: Platforms;
  private readonly hashing: PackageHashing;

  constructor(
    private readonly root: LoadedRoot,
    private readonly sources: ProviderSources,
    fetcher: ProviderFetcher,
    private readonly options: LockOptions,
  ) {
    this.lockFile = currentLockFile(root);
    this.requirements = providerRequirements(root.config);
    this.state = loadState(root);
    this.platforms = platformsFor(root, options);
    this.hashing = new PackageHashing(root, sources, fetcher);
  }

  async plan(): Promise<LockPlan> {
    const { root, lockFile, requirements, state, diagnostics } = this;
    if (!root.valid || !root.complete) diagnostics.push(refusal(root));
    else diagnostics.push(...(lockFile?.diagnostics ?? []));
    if (hasErrors(diagnostics)) return this.result([], [], undefined);

    const pins = matchPins({ engine: root.engine, lockFile, requirements, state });
    const locked = await Promise.all(Array.from(pins.needed.values(), (provider) => this.lockProvider(provider)));
    diagnostics.push(...this.sources.clients.for(root.engine).diagnostics);
    if (hasErrors(diagnostics)) return this.result([], [], undefined);

    this.noteForeignPins(pins);
    const providers = locked.filter((item) => item !== undefined);
    if (this.mayPrune(pins)) return this.result(providers, pins.unused, changedLockText(lockFile, providers));
    return this.result(providers, [], changedLockText(lockFile, [...providers, ...pins.unused]));
  }

  private result(providers: LockedProvider[], dropped: readonly LockEntry[], text: string | undefined): LockPlan {
    const { root, lockFile } = this;
    const removed = dropped.map(({ provider }) => provider);
    const diagnostics = tidyDiagnostics(this.diagnostics);
    return { root, path: root.lockFilePath, before: lockFile?.source.text, text, providers, removed, diagnostics };
  }

  private noteForeignPins(pins: Pins): void {
    const other = otherEngine(ENGINES[this.root.engine]);
    const advice = `The entries are moved there, with the same versions and new hashes. If the root runs ${other.title}, restore the file and pass --engine ${other.name}.`;
    const warning = foreignPinsWarning(pins, this.root.engine, advice);
    if (warning) this.diagnostics.push(warning);
  }

  /** If not, it says why each unused entry stays. */
  private mayPrune({ unused }: Pins): boolean {
    const isStateUnknown = Boolean(this.state?.diagnostics.length);
    if (this.options.prune && !isStateUnknown) return true;
    const advice = isStateUnknown
      ? "The entry is kept, since the local state cannot be read."
      : 'If the state does not either, run "tftree lock --prune".';
    for (const { provider, range } of unused)
      this.diagnostics.push(
        diagnostic("lock-unused-provider", range, `The configuration does not need ${provider}. ${advice}`),
      );
    return false;
  }

  private async lockProvider(provider: Provider): Promise<LockedProvider | undefined> {
    const { upgrade = false, only } = this.options;
    const need = this.requirements.get(provider.toString());
    const old = pinOf(this.lockFile, provider, this.root.engine);
    const own = old?.provider.equals(provider) ? old : undefined;
    const isAmong = (names: readonly string[]): boolean => names.some((name) => isNamed(provider, name, this.root));
    const isWanted = !only || isAmong(only);
    const moves = isWanted && (typeof upgrade === "boolean" ? upgrade : isAmong(upgrade));
    const pinned = moves ? undefined : old;
    const problem = need && pinned && lockProblem(need, pinned);
    if (problem) return void this.diagnostics.push(problem);
    const unchanged = { provider, constraints: (need ?? old)?.constraints, previousVersion: old?.version };
    if (own && !isWanted) return { ...unchanged, version: own.version, hashes: own.hashes, signedBy: undefined };

    const range = need?.origins[0]?.range ?? this.state?.range;
    let subject = `${provider}`;
    try {
      const version = pinned?.version ?? (await this.newest(provider));
      subject += ` ${version}`;
      const known = own?.version === version ? own.hashes : undefined;
      const { names } = this.platforms;
      const results = await Promise.allSettled(
        names.map((platform) => this.hashing.hashesFor(provider, version, platform, known ?? [])),
      );
      const packages = results.map((result, index) => {
        if (result.status === "fulfilled") return result.value;
        subject += ` for ${names[index]}`;
        throw result.reason;
      });
      const hashes = [...new Set([...(known ?? []), ...packages.flatMap((item) => item.hashes)])].sort();
      const signedBy = packages.every((item) => item.signedBy) ? packages[0]?.signedBy : undefined;
      const locked = { ...unchanged, version, hashes, signedBy };
      const warning = old && !known && (await droppedPlatforms(old, locked, this.platforms, this.hashing));
      if (warning) this.diagnostics.push(warning);
      return locked;
    } catch (thrown) {
      return void this.diagnostics.push(failureDiagnostic(thrown, range, subject));
    }
  }

  private async newest(provider: Provider): Promise<string> {
    if (provider.isLegacy) throw new InstallError("not-in-registry", 'Give its real namespace in "source".');
    const any = Constraints.none("provider");
    const { constraints = any, origins = [] } = this.requirements.get(provider.toString()) ?? {};
    const { versions, warnings } = await this.sources.versions(this.root, provider);
    for (const warning of warnings)
      this.diagnostics.push(diagnostic("provider-notice", origins[0]?.range, `${provider}: ${quote(warning)}`));
    const within = this.options.within?.get(provider.toString());
    const version = constraints.newest(within ? versions.filter((listed) => within.allows(listed)) : versions);
    if (version) return version;
    const latest = any.newest(versions);
    const wanted = [constraints, within ?? any].filter(({ isEmpty }) => !isEmpty).join(", ");
    const found = latest
      ? `None of its releases meets "${wanted}". The latest is ${latest}.`
      : "It has only prereleases.";
    throw new InstallError(
      "no-matching-provider-version",
      `${found} "tftree why ${provider.type}" shows who asks for what.`,
    );
  }
}
