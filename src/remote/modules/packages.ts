import { existsSync, mkdirSync } from "node:fs";
import { posix } from "node:path";
import pLimit from "p-limit";
import { maskSource, type RegistrySource, type RemoteSource } from "../../addresses/module-source.js";
import { ENGINES, type EngineName } from "../../engines/engines.js";
import { diskFileSystem } from "../../load/files/file-system.js";
import { ownEntry } from "../../util/collections.js";
import { byKey, memoize } from "../../util/memoize.js";
import { quote } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import { DEFAULT_LIMITS } from "../archives/unpacker.js";
import { Cache } from "../cache.js";
import { InstallError } from "../failure.js";
import { type CallingRoot, RegistryClients, registryHost } from "../registry/client.js";
import { field } from "../registry/documents.js";
import { parseDownloadAddress, pathInFileUrl } from "./address.js";
import { fetchArchive, fetchDirect } from "./archive-source.js";
import type { Fetcher, ModuleCacheOptions } from "./downloads.js";
import { type GitOptions, GitRepositories } from "./git/repositories.js";
import { folderInPackage, type Package } from "./package.js";
import { askForLocation, listVersions, locateRelease, orderedVersions } from "./registry.js";
import { cacheName, PackageStore } from "./store.js";

const MAX_INDIRECTIONS = 10;
const MAX_DOWNLOADS_AT_ONCE = 32;

/** A package, and the part of it that its address or its location names. */
interface PackageFolder {
  readonly package: Package;
  readonly subdirectory: string;
}

/** A module inside a fetched package. */
export interface FetchedPackage {
  readonly package: Package;
  /** The module's real folder. */
  readonly directory: string;
}

function below({ package: found, subdirectory }: PackageFolder, further: string): PackageFolder {
  return {
    package: found,
    subdirectory: subdirectory && further ? posix.join(subdirectory, further) : subdirectory || further,
  };
}

function existingPath(address: string): string {
  const path = pathInFileUrl(address);
  if (!existsSync(path)) throw new InstallError("download-failed", `${quote(path)} does not exist.`);
  return diskFileSystem.realPath(path);
}

function withRealHost(source: RegistrySource, caller: CallingRoot): RegistrySource {
  const host = registryHost(source.host, caller);
  return { ...source, host, package: `${host}/${source.namespace}/${source.name}/${source.system}` };
}

/** All the packages of one run. Each is looked up and fetched once, however many calls and roots need it. */
export class Packages {
  readonly clients: RegistryClients;
  readonly git: GitRepositories;
  private readonly store: PackageStore;
  private readonly lists = memoize(byKey<Promise<string[]>>);
  private readonly releases = memoize(byKey<Promise<PackageFolder>>);
  private readonly locations = memoize(byKey<Promise<RemoteSource>>);
  private readonly fetched = memoize(byKey<Promise<Package>>);
  private readonly limit = pLimit(MAX_DOWNLOADS_AT_ONCE);

  constructor(readonly options: ModuleCacheOptions & GitOptions) {
    this.clients = new RegistryClients(options);
    const { maxBytes = DEFAULT_LIMITS.maxBytes, maxFiles = DEFAULT_LIMITS.maxFiles } = options.limits ?? {};
    this.store = new PackageStore(new Cache(options), { maxBytes, maxFiles });
    this.git = new GitRepositories(options, this.store);
  }

  /** A module's releases, oldest first. Offline, those in the cache. */
  async versions(written: RegistrySource, caller: CallingRoot): Promise<string[]> {
    const { engine } = caller;
    const source = withRealHost(written, caller);
    return this.lists(`${engine} ${source.package}`, async () =>
      this.options.offline ? this.cachedVersions(source, engine) : listVersions(this.clients.for(engine), source),
    );
  }

  /** The release that the engine would choose. */
  async select(source: RegistrySource, given: Constraints | undefined, caller: CallingRoot): Promise<string> {
    const constraints = given ?? Constraints.none("module");
    // No answer of the registry could change the choice for an exact version.
    const isExact = constraints.terms.some(({ operator }) => operator === "=");
    const cached = isExact && constraints.newest(this.cachedVersions(withRealHost(source, caller), caller.engine));
    if (cached) return cached;
    const versions = await this.versions(source, caller);
    const chosen = constraints.newest(versions);
    if (chosen) return chosen;
    const wanted = given
      ? `release of ${source.package} that fits ${quote(given.text)}`
      : `release of ${source.package}`;
    if (this.options.offline)
      throw new InstallError("not-in-cache", `The cache has no ${wanted}. Run again without --offline.`);
    const newest = versions.length > 0 ? ` The newest is ${versions.at(-1)}.` : "";
    const hint = versions.some((version) => constraints.keeps(version)) ? " A prerelease needs an exact version." : "";
    throw new InstallError("no-matching-module-version", `There is no ${wanted}.${newest}${hint}`);
  }

  /** A registry source needs a `version`. */
  async fetch(
    source: RegistrySource | RemoteSource,
    version: string | undefined,
    caller: CallingRoot,
  ): Promise<FetchedPackage> {
    const located =
      source.kind === "registry"
        ? below(await this.release(withRealHost(source, caller), version as string, caller), source.subdirectory)
        : await this.follow(source, caller);
    return { package: located.package, directory: folderInPackage(located.package, located.subdirectory) };
  }

  close(): void {
    this.store.cache.close();
  }

  /** A `host` block can make one name stand for another registry, whose releases are not the same. */
  private aliasFolder(source: RegistrySource, engine: EngineName): string {
    const service = this.clients.for(engine).configuredServices(source.host)?.get("modules.v1");
    return cacheName("registry", source.package, service);
  }

  private cachedVersions(source: RegistrySource, engine: EngineName): string[] {
    return orderedVersions(this.store.listAliases(this.aliasFolder(source, engine)));
  }

  private release(source: RegistrySource, version: string, caller: CallingRoot): Promise<PackageFolder> {
    const { store } = this;
    const alias = `${this.aliasFolder(source, caller.engine)}/${version}`;
    return this.releases(alias, async () => {
      const stored = store.readAlias(alias);
      const cached = stored ? store.find(String(field(stored, "id"))) : undefined;
      if (cached) return { package: cached, subdirectory: String(field(stored, "subdirectory")) };
      const client = this.clients.for(caller.engine);
      const location = await locateRelease(client, source, version);
      const located =
        location.kind === "direct"
          ? { package: await this.limit(() => fetchDirect(location, client, store)), subdirectory: "" }
          : await this.follow(location, caller, alias);
      const { id } = located.package;
      if (id) store.writeAlias(alias, { id, subdirectory: located.subdirectory });
      return located;
    });
  }

  /** Follows URLs that only name another source. `release` identifies a package that will never change. */
  private async follow(source: RemoteSource, caller: CallingRoot, release?: string, hops = 0): Promise<PackageFolder> {
    const { getter, subdirectory } = source;
    const isOurs = !this.fetcherFor(source);
    if (getter === "git" && isOurs) return { package: await this.git.fetch(source, caller.directory), subdirectory };
    const address = /^https?$/.test(getter) && isOurs ? parseDownloadAddress(source.url) : undefined;
    if (!address || address.format) {
      const download = (): Promise<Package> => this.download(source, caller.engine, release);
      return { package: await this.fetched(source.package, () => this.limit(download)), subdirectory };
    }
    if (hops >= MAX_INDIRECTIONS)
      throw new InstallError("download-failed", `${maskSource(source.url)} is part of a chain of sources with no end.`);
    const client = this.clients.for(caller.engine);
    const next = await this.locations(address.url, () => askForLocation(address.url, client));
    return below(await this.follow(next, caller, release, hops + 1), subdirectory);
  }

  private fetcherFor({ getter }: RemoteSource): Fetcher | undefined {
    return ownEntry(this.options.fetchers, getter);
  }

  private async download(source: RemoteSource, engine: EngineName, release: string | undefined): Promise<Package> {
    const { store } = this;
    const { getter } = source;
    const fetcher = this.fetcherFor(source);
    if (fetcher) {
      const fill = (directory: string): Promise<void> => this.runFetcher(fetcher, source, directory);
      return release ? store.obtain(cacheName(release), fill) : store.fetchUncached(fill);
    }
    if (!/^(https?|file)$/.test(getter)) {
      const advice = `Run "${ENGINES[engine].command} get": tftree reads what that installs.`;
      throw new InstallError("unsupported-source", `tftree does not fetch ${quote(getter)} sources. ${advice}`);
    }
    const { format, ...address } = parseDownloadAddress(source.url);
    const path = getter === "file" ? existingPath(address.url) : undefined;
    if (format) return fetchArchive({ ...address, format }, path, this.clients.for(engine), store);
    return { directory: path as string, entries: undefined, droppedLinks: [], downloaded: false };
  }

  private async runFetcher(fetcher: Fetcher, source: RemoteSource, directory: string): Promise<void> {
    const { offline, signal } = this.options;
    const shown = maskSource(source.url);
    if (offline) throw new InstallError("not-in-cache", `${shown} is needed: run again without --offline.`);
    mkdirSync(directory);
    try {
      await fetcher({ url: source.url, directory, signal });
    } catch (thrown) {
      signal?.throwIfAborted();
      const reason = (thrown instanceof Error ? thrown.message : String(thrown)).replaceAll(source.url, shown);
      throw new InstallError("download-failed", `The fetcher for ${quote(source.getter)} failed: ${reason}`);
    }
  }
}
