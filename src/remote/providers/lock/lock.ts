import { DEFAULT_HOSTS } from "../../../addresses/host.js";
import type { Provider } from "../../../addresses/provider.js";
import { type Diagnostic, diagnostic, hasErrors, tidyDiagnostics } from "../../../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../../../load/loader.js";
import { type LockEntry, readLockFile } from "../../../load/lock-file.js";
import { type ProviderRequirement, providerRequirements } from "../../../requirements/requirements.js";
import { displayPath } from "../../../util/paths.js";
import { quote } from "../../../util/wording.js";
import { Constraints } from "../../../versions/constraints.js";
import { failureDiagnostic, InstallError } from "../../failure.js";
import { currentPlatform, isPlatform } from "../../platform.js";
import { RegistryClients } from "../../registry/client.js";
import { lockProblem } from "../packages/selection.js";
import { ProviderSources } from "../sources/sources.js";
import { Fetcher, type FetchOptions, failureOf } from "./fetcher.js";
import { type Pin, writeLockFile } from "./lock-text.js";

/** What to lock. */
export interface LockOptions extends FetchOptions {
  /** Such as `linux_amd64`. By default, this machine's. */
  readonly platforms?: readonly string[] | undefined;
  /** Select the newest versions that fit, whatever is locked. */
  readonly upgrade?: boolean | undefined;
  /** Remove the entries that the configuration does not need. */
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

/** What locking did for one root. After any error its file is as it was. */
export interface LockResult {
  readonly root: LoadedRoot;
  readonly status: "written" | "unchanged" | "failed";
  readonly providers: readonly LockedProvider[];
  readonly removed: readonly Provider[];
  /** Besides the root's own. */
  readonly diagnostics: readonly Diagnostic[];
}

class RootLocker {
  private readonly diagnostics: Diagnostic[] = [];

  constructor(
    private readonly root: LoadedRoot,
    private readonly sources: ProviderSources,
    private readonly fetcher: Fetcher,
    private readonly options: LockOptions & { readonly platforms: readonly string[] },
  ) {}

  async lock(): Promise<LockResult> {
    const { root, diagnostics } = this;
    const failed = (): LockResult => this.result("failed", [], []);
    if (!root.valid || !root.complete) {
      const [fault, advice] = root.valid
        ? ["is incomplete", 'Run "tftree get", or pass --get.']
        : ["has errors", "Fix them first."];
      const detail = `The tree in ${quote(displayPath(root.directory))} ${fault}, so it may need other providers or versions. ${advice}`;
      diagnostics.push(diagnostic("lock-refused", undefined, detail));
      return failed();
    }
    const before = readLockFile(this.sources.files, root.directory, root.engine);
    diagnostics.push(...this.sources.clients.for(root.engine).config.diagnostics, ...(before?.diagnostics ?? []));
    if (hasErrors(diagnostics)) return failed();

    const requirements = providerRequirements(root.config);
    const unused = new Map([...(before?.entries ?? [])].filter(([fqn]) => !requirements.has(fqn)));
    const needs = [...requirements.values()].filter(({ provider }) => !provider.isBuiltIn);
    const locked = await Promise.all(
      needs.map((need) => this.lockProvider(need, before?.entries.get(`${need.provider}`) ?? inherit(need, unused))),
    );
    if (hasErrors(diagnostics)) return failed();

    const providers = locked.filter((item) => item !== undefined);
    const [kept, removed] = this.options.prune ? [[], [...unused.values()]] : [[...unused.values()], []];
    for (const { provider, range } of kept) {
      const detail = `The configuration does not need ${provider}. If the state does not either, run "tftree lock --prune".`;
      diagnostics.push(diagnostic("lock-unused-provider", range, detail));
    }
    try {
      const written = writeLockFile(root.directory, before, [...providers, ...kept]);
      return this.result(written ? "written" : "unchanged", providers, removed);
    } catch (thrown) {
      diagnostics.push(failureDiagnostic(thrown, undefined));
      return failed();
    }
  }

  private result(status: LockResult["status"], providers: LockedProvider[], dropped: LockEntry[]): LockResult {
    const removed = dropped.map(({ provider }) => provider);
    return { root: this.root, status, providers, removed, diagnostics: tidyDiagnostics(this.diagnostics) };
  }

  private async lockProvider(
    need: ProviderRequirement,
    old: LockEntry | undefined,
  ): Promise<LockedProvider | undefined> {
    const { provider, constraints, origins } = need;
    const range = origins[0]?.range;
    const pinned = this.options.upgrade ? undefined : old;
    const problem = pinned && lockProblem(need, pinned);
    if (problem) return void this.diagnostics.push(problem);
    let subject = `${provider}`;
    try {
      const version = pinned?.version ?? (await this.newest(need));
      subject += ` ${version}`;
      const known = old?.version === version ? old.hashes : [];
      const results = await Promise.allSettled(
        this.options.platforms.map((platform) => this.hashesFor(provider, version, platform, known)),
      );
      const packages = results.map((result, index) => {
        if (result.status === "fulfilled") return result.value;
        subject += ` for ${this.options.platforms[index]}`;
        throw result.reason;
      });
      const hashes = [...new Set([...known, ...packages.flatMap((item) => item.hashes)])].sort();
      const signedBy = packages.every((item) => item.signedBy) ? packages[0]?.signedBy : undefined;
      return { provider, version, constraints, hashes, previousVersion: old?.version, signedBy };
    } catch (thrown) {
      return void this.diagnostics.push(failureOf(subject, thrown, range));
    }
  }

  private async newest({ provider, constraints, origins }: ProviderRequirement): Promise<string> {
    if (provider.isLegacy) throw new InstallError("not-in-registry", 'Give its real namespace in "source".');
    const { versions, warnings } = await this.sources.versions(this.root, provider);
    for (const warning of warnings)
      this.diagnostics.push(diagnostic("provider-notice", origins[0]?.range, `${provider}: ${quote(warning)}`));
    const version = constraints.newest(versions);
    if (version) return version;
    const latest = Constraints.none("provider").newest(versions);
    const found = latest
      ? `None of its releases meets "${constraints}". The latest is ${latest}.`
      : "It has only prereleases.";
    throw new InstallError(
      "no-matching-provider-version",
      `${found} "tftree why ${provider.type}" shows who asks for what.`,
    );
  }

  private async hashesFor(provider: Provider, version: string, platform: string, known: readonly string[]) {
    const offer = await this.sources.offer(this.root, provider, version, platform);
    const { releaseHashes = [], signedBy = undefined } = offer.layout === "remote" ? offer : {};
    // A release may gain files and a lock file may lack some, but one hash in place of another is a changed file.
    const isGone = (hash: string): boolean => hash.startsWith("zh:") && !releaseHashes.includes(hash);
    if (known.some(isGone) && releaseHashes.some((hash) => !known.includes(hash))) {
      const detail = "The release no longer has the checksums that are locked for this version.";
      throw new InstallError(
        "provider-checksum-mismatch",
        `${detail} If you trust the change, delete the entry and lock again.`,
      );
    }
    const { h1, zh } = await this.fetcher.fetch(this.sources.clients.for(this.root.engine), offer);
    // What a registry once vouched for is not widened on a mirror's word.
    if (releaseHashes.length === 0 && known.some(isGone) && !known.some((hash) => hash === h1 || hash === zh)) {
      const advice = "Pass --direct to ask the registry or, if you trust the mirror, delete the entry and lock again.";
      throw new InstallError(
        "provider-checksum-mismatch",
        `The mirror's package matches no locked checksum. ${advice}`,
      );
    }
    return { hashes: [h1, ...releaseHashes], signedBy };
  }
}

/** OpenTofu takes over the versions that Terraform locked for `hashicorp/*`, but has builds of its own. */
function inherit({ provider }: ProviderRequirement, unused: Map<string, LockEntry>): LockEntry | undefined {
  if (provider.host !== DEFAULT_HOSTS.opentofu || provider.namespace !== "hashicorp") return undefined;
  const fqn = `${DEFAULT_HOSTS.terraform}/hashicorp/${provider.type}`;
  const entry = unused.get(fqn);
  unused.delete(fqn);
  return entry && { ...entry, provider, hashes: [] };
}

/** Writes each root's `.terraform.lock.hcl`. Each package is downloaded and hashed once for all of them. */
export async function lockProviders(roots: Iterable<LoadedRoot>, options: LockOptions = {}): Promise<LockResult[]> {
  const platforms = [...new Set(options.platforms?.length ? options.platforms : [currentPlatform()])];
  const malformed = platforms.find((platform) => !isPlatform(platform));
  if (malformed !== undefined) throw new RangeError(`${quote(malformed)} is not a platform such as "linux_amd64".`);
  const sources = new ProviderSources(new RegistryClients(options), options.direct);
  const fetcher = new Fetcher(options, false);
  const lockers = Array.from(roots, (root) => new RootLocker(root, sources, fetcher, { ...options, platforms }));
  return Promise.all(lockers.map((locker) => locker.lock())).finally(() => fetcher.close());
}
