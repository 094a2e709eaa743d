import type { Provider } from "../../../addresses/provider.js";
import { type Diagnostic, hasErrors, tidyDiagnostics } from "../../../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../../../load/loader.js";
import { type LockEntry, readLockFile } from "../../../load/lock-file.js";
import { providerRequirements } from "../../../requirements/requirements.js";
import { Once } from "../../../util/once.js";
import { asInstallError, failureDiagnostic, InstallError } from "../../failure.js";
import { currentPlatform } from "../../platform.js";
import { RegistryClients } from "../../registry/client.js";
import { lockProblem } from "../packages/selection.js";
import { Hasher } from "../packages/verify.js";
import { executableIn, packagePath } from "../sources/layout.js";
import { ProviderSources } from "../sources/sources.js";
import { Fetcher, type FetchOptions, failureOf } from "./fetcher.js";
import { writeLockFile } from "./lock-text.js";
import { placeCopy, placeLink } from "./place.js";

/** One locked provider in a root's `.terraform/providers`. */
export interface InstalledProvider {
  readonly provider: Provider;
  readonly version: string;
  readonly path: string;
  /** `present` was there already and matched the lock file. `linked` leads to the plugin cache or a mirror. */
  readonly status: "present" | "linked" | "unpacked";
}

/** What installing did for one root. Nothing is put in place until all of its packages are verified. */
export interface InstallProvidersResult {
  readonly root: LoadedRoot;
  readonly providers: readonly InstalledProvider[];
  /** Whether the lock file gained this platform's `h1:` hashes, without which the engine refuses a package. */
  readonly lockUpdated: boolean;
  /** Besides the root's own. */
  readonly diagnostics: readonly Diagnostic[];
}

/** A verified package, and what is left to do. */
interface Step extends InstalledProvider {
  readonly h1: string;
  place(): void;
}

class Installer {
  readonly fetcher: Fetcher;
  private readonly sources: ProviderSources;
  private readonly hasher = new Hasher();
  private readonly cached = new Once<void>();

  constructor(options: FetchOptions) {
    this.sources = new ProviderSources(new RegistryClients(options));
    this.fetcher = new Fetcher(options, true);
  }

  async install(root: LoadedRoot): Promise<InstallProvidersResult> {
    const { files, overrides } = this.sources.installation(root);
    const lock = readLockFile(files, root.directory, root.engine);
    const diagnostics = [...this.sources.clients.for(root.engine).config.diagnostics, ...(lock?.diagnostics ?? [])];
    const providers: InstalledProvider[] = [];
    const result = (lockUpdated = false) => ({
      root,
      providers,
      lockUpdated,
      diagnostics: tidyDiagnostics(diagnostics),
    });
    if (hasErrors(diagnostics)) return result();
    for (const [fqn, need] of providerRequirements(root.config)) {
      const problem = !need.provider.isBuiltIn && !overrides.has(fqn) && lockProblem(need, lock?.entries.get(fqn));
      if (problem) diagnostics.push(problem);
    }
    if (hasErrors(diagnostics)) return result();

    // The engine wants every entry installed, whether the configuration needs it or not.
    const entries = [...(lock?.entries.values() ?? [])];
    const steps = await Promise.all(
      entries.map((entry) =>
        this.prepare(root, entry).catch((thrown) => {
          const failure = failureOf(`${entry.provider} ${entry.version} for ${currentPlatform()}`, thrown, entry.range);
          diagnostics.push(overrides.has(`${entry.provider}`) ? { ...failure, severity: "warning" } : failure);
        }),
      ),
    );
    if (hasErrors(diagnostics)) return result();
    try {
      for (const { place, h1, ...installed } of steps.filter((step) => step !== undefined)) {
        place();
        providers.push(installed);
      }
      const pins = entries.map((entry, index) => {
        const h1 = entry.hashes.length > 0 && steps[index]?.h1;
        return h1 ? { ...entry, hashes: [...entry.hashes, h1] } : entry;
      });
      return result(writeLockFile(root.directory, lock, pins));
    } catch (thrown) {
      diagnostics.push(failureDiagnostic(thrown, undefined));
      return result();
    }
  }

  private async prepare(root: LoadedRoot, { provider, version, hashes }: LockEntry): Promise<Step> {
    const { files, providersDirectory, cacheDirectory } = this.sources.installation(root);
    const platform = currentPlatform();
    const path = packagePath(providersDirectory, provider, version, platform);
    const inCache = cacheDirectory && packagePath(cacheDirectory, provider, version, platform);
    const step = (status: Step["status"], h1: string, place: () => void): Step => ({
      provider,
      version,
      path,
      status,
      h1,
      place,
    });
    // What is missing or unreadable has no hash, and is replaced.
    const hashAt = (folder: string) => this.hasher.hash(folder).catch((thrown) => void asInstallError(thrown));

    const present = await hashAt(path);
    if (present && hashes.includes(present)) return step("present", present, () => {});
    const cached = inCache && (await hashAt(inCache));
    if (inCache && cached && hashes.includes(cached)) return step("linked", cached, () => placeLink(inCache, path));

    const offer = await this.sources.offer(root, provider, version, platform);
    const { h1, zh, folder } = await this.fetcher.fetch(this.sources.clients.for(root.engine), offer);
    if (hashes.length > 0 && !hashes.some((hash) => hash === h1 || hash === zh)) {
      const detail =
        "The package matches no hash of this entry. It was changed, or was locked only for other platforms.";
      throw new InstallError("provider-checksum-mismatch", `${detail} In the second case, run "tftree lock".`);
    }
    if (!executableIn(files, folder, provider))
      throw new InstallError(
        "invalid-package",
        `The package holds no program named terraform-provider-${provider.type}.`,
      );
    if (offer.layout === "unpacked") return step("linked", h1, () => placeLink(folder, path));
    if (!inCache) return step("unpacked", h1, () => placeCopy(folder, path));
    return step("linked", h1, () => {
      // Other roots may be running what is in the cache, so it is left alone if it is the same.
      if (cached !== h1) this.cached.get(`${inCache} ${h1}`, () => placeCopy(folder, inCache));
      placeLink(inCache, path);
    });
  }
}

/** Installs what each root's lock file names, verified, where the engine looks for it. */
export async function installProviders(
  roots: Iterable<LoadedRoot>,
  options: FetchOptions = {},
): Promise<InstallProvidersResult[]> {
  const installer = new Installer(options);
  return Promise.all(Array.from(roots, (root) => installer.install(root))).finally(() => installer.fetcher.close());
}
