import { constants, copyFileSync, linkSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Provider } from "../../addresses/provider.js";
import { type Diagnostic, hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { loadedRootsOf, type RootOptions, type RootsOrPaths } from "../../load/loader.js";
import { currentLockFile, type LockEntry } from "../../load/lock/lock-file.js";
import type { LoadedRoot } from "../../load/root.js";
import { providerRequirements } from "../../requirements/requirements.js";
import { byKey, memoize } from "../../util/memoize.js";
import { putInPlace } from "../cache.js";
import { asInstallError, failureDiagnostic, InstallError } from "../failure.js";
import { currentPlatform, requireDisk } from "../machine.js";
import { RegistryClients } from "../registry/client.js";
import { withEnvironment } from "../registry/options.js";
import { sideBySide } from "../side-by-side.js";
import { changedLockText, type LockChange, updateLockFile } from "./lock/lock-text.js";
import { lockProblem } from "./packages/discovery.js";
import { ProviderFetcher, type ProviderFetchOptions } from "./packages/fetcher.js";
import { Hasher } from "./packages/verify.js";
import { executableIn, packagePath } from "./sources/layout.js";
import { ProviderSources } from "./sources/sources.js";

function copyTree(from: string, to: string): void {
  mkdirSync(to);
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, copy] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) {
      copyTree(source, copy);
      continue;
    }
    try {
      linkSync(source, copy);
    } catch {
      copyFileSync(source, copy, constants.COPYFILE_FICLONE);
    }
  }
}

/** On one disk the files are hard links, so that twenty roots take the room of one. */
function placeCopy(folder: string, target: string): void {
  putInPlace(target, (path) => copyTree(folder, path));
}

/** As the engines install from their cache and from unpacked mirrors. */
function placeLink(folder: string, target: string): void {
  const real = realpathSync.native(folder);
  mkdirSync(dirname(target), { recursive: true });
  // A mirror or the cache may be the very folder that is installed to.
  if (realpathSync.native(dirname(target)) === dirname(real)) return;
  putInPlace(target, (path) => symlinkSync(real, path, "junction"));
}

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
interface VerifiedPackage extends InstalledProvider {
  readonly h1: string;
  place(): void;
}

/** The lock file with this platform's hashes. An entry with no hash at all takes any package, and stays so. */
function withHashesOf(steps: readonly VerifiedPackage[], root: LoadedRoot): LockChange {
  const lockFile = currentLockFile(root);
  if (!lockFile || lockFile.diagnostics.length > 0) return { before: undefined, text: undefined };
  const pins = Array.from(lockFile.entries.values(), (entry) => {
    const step = steps.find(({ provider, version }) => provider.equals(entry.provider) && version === entry.version);
    return step && entry.hashes.length > 0 ? { ...entry, hashes: [...entry.hashes, step.h1] } : entry;
  });
  return { before: lockFile.source.text, text: changedLockText(lockFile, pins) };
}

class ProviderInstaller {
  readonly fetcher: ProviderFetcher;
  private readonly sources: ProviderSources;
  private readonly hasher = new Hasher();
  private readonly cached = memoize(byKey<void>);

  constructor(options: ProviderFetchOptions) {
    this.sources = new ProviderSources(new RegistryClients(options));
    this.fetcher = new ProviderFetcher(options, "unpack");
  }

  async install(root: LoadedRoot): Promise<InstallProvidersResult> {
    const { overrides } = this.sources.installation(root);
    const lock = currentLockFile(root);
    const diagnostics = [...(lock?.diagnostics ?? [])];
    const providers: InstalledProvider[] = [];
    const result = (lockUpdated = false) => ({
      root,
      providers,
      lockUpdated,
      diagnostics: tidyDiagnostics([...diagnostics, ...this.sources.clients.for(root.engine).diagnostics]),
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
          const failure = failureDiagnostic(
            thrown,
            entry.range,
            `${entry.provider} ${entry.version} for ${currentPlatform()}`,
          );
          diagnostics.push(overrides.has(`${entry.provider}`) ? { ...failure, severity: "warning" } : failure);
        }),
      ),
    );
    if (hasErrors(diagnostics)) return result();
    const verified = steps.filter((step) => step !== undefined);
    try {
      requireDisk(root);
      for (const { place, h1, ...installed } of verified) {
        place();
        providers.push(installed);
      }
      root.loader.invalidate(root.dataDirectory);
      const { text } = await updateLockFile(root, () => withHashesOf(verified, root));
      return result(text !== undefined);
    } catch (thrown) {
      diagnostics.push(failureDiagnostic(thrown, undefined));
      return result();
    }
  }

  private async prepare(root: LoadedRoot, { provider, version, hashes }: LockEntry): Promise<VerifiedPackage> {
    const { files, providersDirectory, cacheDirectory } = this.sources.installation(root);
    const platform = currentPlatform();
    const path = packagePath(providersDirectory, provider, version, platform);
    const inCache = cacheDirectory && packagePath(cacheDirectory, provider, version, platform);
    const step = (status: VerifiedPackage["status"], h1: string, place: () => void): VerifiedPackage => ({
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
      if (cached !== h1) this.cached(`${inCache} ${h1}`, () => placeCopy(folder, inCache));
      placeLink(inCache, path);
    });
  }
}

/** Installs what each root's lock file names, verified, where the engine looks for it. */
export async function installProviders(
  roots: RootsOrPaths,
  options: ProviderFetchOptions & RootOptions = {},
): Promise<InstallProvidersResult[]> {
  const installer = new ProviderInstaller(withEnvironment(options));
  try {
    return await sideBySide(loadedRootsOf(roots, options), (root) => installer.install(root));
  } finally {
    await installer.fetcher.close();
  }
}
