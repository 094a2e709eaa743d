import type { RootOptions as LoadingOptions } from "../../load/root-inputs.js";
import type { PackageLimits } from "../archives/unpacker.js";
import type { NetworkOptions } from "../registry/options.js";
import type { RemoteModule } from "./remote-module.js";

/** Fetches a package into an empty folder. `url` has no `getter::` and no subdirectory, and may hold secrets. */
export type Fetcher = (request: {
  url: string;
  directory: string;
  signal: AbortSignal | undefined;
}) => Promise<unknown>;

/** How to fetch module packages. */
export interface FetchOptions extends NetworkOptions {
  /** By getter, such as `s3`. One for `git` or `https` replaces tftree's own. */
  readonly fetchers?: Readonly<Record<string, Fetcher>> | undefined;
  /** 1 GiB and 100,000 files by default. */
  readonly limits?: Partial<PackageLimits> | undefined;
}

/** How to fetch what roots call. */
export interface ModuleCacheOptions extends FetchOptions {
  /** Called once a module's version is known, and again when its package is there. */
  readonly onProgress?: ((module: RemoteModule, root: string) => void) | undefined;
}

/** How to load roots and fetch what they call. */
export interface RootOptions extends ModuleCacheOptions, LoadingOptions {}
