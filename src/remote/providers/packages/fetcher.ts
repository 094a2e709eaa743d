import pLimit from "p-limit";
import { ENGINES } from "../../../engines/engines.js";
import { byKey, memoize } from "../../../util/memoize.js";
import { extractZip } from "../../archives/zip.js";
import { Cache } from "../../cache.js";
import { InstallError } from "../../failure.js";
import type { RegistryClient } from "../../registry/client.js";
import { displayUrl } from "../../registry/documents.js";
import type { NetworkOptions } from "../../registry/options.js";
import type { ProviderOffer } from "../sources/sources.js";
import { hashFolder, hashZipAsStored, hashZipContent, hashZipFile, PROVIDER_LIMITS } from "./hashes.js";

const MAX_PACKAGES_AT_ONCE = 6;

/** How to fetch providers. */
export interface ProviderFetchOptions extends NetworkOptions {
  /** Called whenever a package is asked for or done. */
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

/** A package that matches what its source says about it. */
interface Fetched {
  readonly h1: string;
  /** Of its zip, if it had one. */
  readonly zh: string | undefined;
  /** Its files, if it was unpacked. */
  readonly folder: string;
}

/** Downloads and hashes each package once, several at a time. What it unpacks goes with `close`. */
export class ProviderFetcher {
  private readonly results = memoize(byKey<Promise<Fetched>>);
  private readonly limit = pLimit(MAX_PACKAGES_AT_ONCE);
  private readonly started: Promise<unknown>[] = [];
  private done = 0;
  private readonly cache: Cache;

  constructor(
    private readonly options: ProviderFetchOptions,
    private readonly goal: "hash" | "unpack",
  ) {
    this.cache = new Cache(options);
  }

  fetch(client: RegistryClient, offer: ProviderOffer): Promise<Fetched> {
    return this.results(offer.layout === "remote" ? `${offer.url} ${offer.expected}` : offer.path, () => {
      const result = this.limit(() => this.read(client, offer)).finally(() =>
        this.options.onProgress?.(++this.done, this.started.length),
      );
      this.started.push(result);
      this.options.onProgress?.(this.done, this.started.length);
      return result;
    });
  }

  private async read(client: RegistryClient, offer: ProviderOffer): Promise<Fetched> {
    this.options.signal?.throwIfAborted();
    if (offer.layout === "packed") return this.readZip(offer.path, await hashZipFile(offer.path));
    if (offer.layout !== "remote") return { h1: await hashFolder(offer.path), zh: undefined, folder: offer.path };
    const { url, expected } = offer;
    const demand = (mayMatch: (hash: string) => boolean): void => {
      if (expected.length === 0 || expected.some(mayMatch)) return;
      const detail = `${displayUrl(url)} does not have the checksum that was published for it.`;
      throw new InstallError("checksum-mismatch", `${detail} It was damaged or replaced.`);
    };
    const login = ENGINES[client.engine].registry.sendsNetrcForProviders ? client.loginFor(url) : {};
    return this.cache.download(client.http, url, login, async (file, digest) => {
      const zh = `zh:${digest}`;
      // A zip that is already known to be wrong is not opened.
      demand((hash) => hash === zh || hash.startsWith("h1:"));
      const fetched = await this.readZip(file, zh);
      if (expected.length === 0 || expected.includes(zh) || expected.includes(fetched.h1)) return fetched;
      const stored = await hashZipAsStored(file);
      demand((hash) => hash === stored);
      return fetched;
    });
  }

  private async readZip(file: string, zh: string): Promise<Fetched> {
    if (this.goal === "hash") return { h1: await hashZipContent(file), zh, folder: "" };
    const folder = this.cache.temporaryPath();
    await extractZip(file, folder, PROVIDER_LIMITS);
    return { h1: await hashFolder(folder), zh, folder };
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.started);
    this.cache.close();
  }
}
