import { existsSync, mkdirSync } from "node:fs";
import { posix } from "node:path";
import * as querystring from "node:querystring";
import pLimit from "p-limit";
import type { EngineName } from "../../addresses/host.js";
import { maskSource, type RegistrySource, type RemoteSource } from "../../addresses/module-source.js";
import { splitQuery } from "../../addresses/subdirectory.js";
import { ENGINES } from "../../engines/engines.js";
import { diskFileSystem } from "../../load/file-system.js";
import { Once } from "../../util/once.js";
import { quote } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import { DEFAULT_LIMITS, type PackageLimits } from "../archives/unpacker.js";
import { InstallError } from "../failure.js";
import { type NetworkOptions, RegistryClients } from "../registry/client.js";
import { field } from "../registry/json.js";
import { fetchArchive, parseAddress } from "./archive-source.js";
import { fetchGit } from "./git-source.js";
import { askForLocation } from "./location.js";
import { folderInPackage, type Package } from "./package.js";
import { listVersions, locateRelease, orderedVersions } from "./registry.js";
import { cacheName, PackageStore } from "./store.js";

const MOST_INDIRECTIONS = 10;
/** SSH servers start to drop connections beyond ten at once. */
const GIT_FETCHES = 8;
const OTHER_FETCHES = 32;

/** Fetches a package into an empty folder. `url` has no `getter::` and no subdirectory, and may hold secrets. */
export type Fetcher = (request: { url: string; directory: string; signal: AbortSignal | undefined }) => Promise<void>;

/** How to fetch module packages. */
export interface FetchOptions extends NetworkOptions {
  /** By getter, such as `s3`. One for `git` or `https` replaces tftree's own. */
  readonly fetchers?: Readonly<Record<string, Fetcher>> | undefined;
  /** 1 GiB and 100,000 files by default. */
  readonly limits?: Partial<PackageLimits> | undefined;
}

/** A package, and the part of it that its address or its location names. */
interface Located {
  readonly package: Package;
  readonly subdirectory: string;
}

/** A module inside a fetched package. */
export interface FetchedPackage {
  readonly package: Package;
  /** The module's real folder. */
  readonly directory: string;
}

function below({ package: found, subdirectory }: Located, further: string): Located {
  return {
    package: found,
    subdirectory: subdirectory && further ? posix.join(subdirectory, further) : subdirectory || further,
  };
}

function localPath(address: string): string {
  const path = querystring.unescape(splitQuery(address)[0].replace(/^file:\/\//, ""));
  if (!existsSync(path)) throw new InstallError("download-failed", `${quote(path)} does not exist.`);
  return diskFileSystem.realPath(path);
}

/** All the packages of one run. Each is looked up and fetched once, however many calls and roots need it. */
export class Packages {
  readonly clients: RegistryClients;
  private readonly store: PackageStore;
  private readonly lists = new Once<Promise<string[]>>();
  private readonly releases = new Once<Promise<Located>>();
  private readonly locations = new Once<Promise<RemoteSource>>();
  private readonly fetched = new Once<Promise<Package>>();
  private readonly limitGit = pLimit(GIT_FETCHES);
  private readonly limitOthers = pLimit(OTHER_FETCHES);

  constructor(private readonly options: FetchOptions) {
    this.clients = new RegistryClients(options);
    const { maxBytes = DEFAULT_LIMITS.maxBytes, maxFiles = DEFAULT_LIMITS.maxFiles } = options.limits ?? {};
    this.store = new PackageStore(options, { maxBytes, maxFiles });
  }

  /** A module's releases, oldest first. Offline, those in the cache. */
  versions(source: RegistrySource, engine: EngineName): Promise<string[]> {
    return this.lists.get(`${engine} ${source.package}`, async () =>
      this.options.offline ? this.cachedVersions(source, engine) : listVersions(this.clients.for(engine), source),
    );
  }

  /** The release that the engine would choose. */
  async select(source: RegistrySource, given: Constraints | undefined, engine: EngineName): Promise<string> {
    const constraints = given ?? Constraints.none("module");
    // No answer of the registry could change the choice for an exact version.
    const isExact = constraints.terms.some(({ operator }) => operator === "=");
    const cached = isExact && constraints.newest(this.cachedVersions(source, engine));
    if (cached) return cached;
    const versions = await this.versions(source, engine);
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
    engine: EngineName,
  ): Promise<FetchedPackage> {
    const located =
      source.kind === "registry"
        ? below(await this.release(source, version as string, engine), source.subdirectory)
        : await this.follow(source, engine);
    return { package: located.package, directory: folderInPackage(located.package, located.subdirectory) };
  }

  close(): void {
    this.store.close();
  }

  /** A `host` block can make one name stand for another registry, whose releases are not the same. */
  private aliasFolder(source: RegistrySource, engine: EngineName): string {
    const service = this.clients.for(engine).configuredServices(source.host)?.get("modules.v1");
    return cacheName("registry", source.package, service);
  }

  private cachedVersions(source: RegistrySource, engine: EngineName): string[] {
    return orderedVersions(this.store.listAliases(this.aliasFolder(source, engine)));
  }

  private release(source: RegistrySource, version: string, engine: EngineName): Promise<Located> {
    const alias = `${this.aliasFolder(source, engine)}/${version}`;
    return this.releases.get(alias, async () => {
      const stored = this.store.readAlias(alias);
      const cached = stored ? this.store.find(String(field(stored, "id"))) : undefined;
      if (cached) return { package: cached, subdirectory: String(field(stored, "subdirectory")) };
      const located = await this.follow(await locateRelease(this.clients.for(engine), source, version), engine, alias);
      const { id } = located.package;
      if (id) this.store.writeAlias(alias, { id, subdirectory: located.subdirectory });
      return located;
    });
  }

  /** Follows URLs that only name another source. `release` identifies a package that will never change. */
  private async follow(source: RemoteSource, engine: EngineName, release?: string, hops = 0): Promise<Located> {
    const address = /^https?$/.test(source.getter) && !this.fetcherFor(source) ? parseAddress(source.url) : undefined;
    if (!address || address.format) {
      const limit = source.getter === "git" ? this.limitGit : this.limitOthers;
      const found = await this.fetched.get(source.package, () => limit(() => this.download(source, engine, release)));
      return { package: found, subdirectory: source.subdirectory };
    }
    if (hops >= MOST_INDIRECTIONS)
      throw new InstallError("download-failed", `${maskSource(source.url)} is part of a chain of sources with no end.`);
    const next = await this.locations.get(address.url, () => askForLocation(address.url, this.clients.for(engine)));
    return below(await this.follow(next, engine, release, hops + 1), source.subdirectory);
  }

  private fetcherFor({ getter }: RemoteSource): Fetcher | undefined {
    const { fetchers = {} } = this.options;
    return Object.hasOwn(fetchers, getter) ? fetchers[getter] : undefined;
  }

  private async download(source: RemoteSource, engine: EngineName, release: string | undefined): Promise<Package> {
    const { store } = this;
    const { getter } = source;
    const client = this.clients.for(engine);
    const fetcher = this.fetcherFor(source);
    if (fetcher) {
      const fill = (directory: string): Promise<void> => this.runFetcher(fetcher, source, directory);
      return release ? store.obtain(cacheName(release), fill) : store.fetchUncached(fill);
    }
    if (getter === "git") return fetchGit(source, client, store);
    if (!/^(https?|file)$/.test(getter)) {
      const advice = `Run "${ENGINES[engine].command} get": tftree reads what that installs.`;
      throw new InstallError("unsupported-source", `tftree does not fetch ${quote(getter)} sources. ${advice}`);
    }
    const { format, ...address } = parseAddress(source.url);
    const path = getter === "file" ? localPath(address.url) : undefined;
    if (format) return fetchArchive({ ...address, format }, path, client, store);
    return { directory: path as string, entries: undefined, downloaded: false };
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
