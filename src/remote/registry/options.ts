import type { RootOptions } from "../../load/loader.js";
import type { Environment } from "../../util/program.js";

/** How to reach registries. What is left out comes from where the engine keeps it. */
export interface NetworkOptions {
  /** For `TF_TOKEN_*`, `TF_CLI_CONFIG_FILE`, `HOME`, proxies and the like. `process.env` by default. */
  readonly env?: Environment | undefined;
  /** Registry tokens by host. They win over all others. */
  readonly tokens?: Readonly<Record<string, string>> | undefined;
  /** Service URLs by host, as in a `host` block: `{ "example.com": { "modules.v1": "https://…" } }` */
  readonly services?: Readonly<Record<string, Readonly<Record<string, string>>>> | undefined;
  /** Logins for archive downloads by host, as in a netrc file. */
  readonly logins?: Readonly<Record<string, { readonly login: string; readonly password: string }>> | undefined;
  /** Use the cache alone. */
  readonly offline?: boolean | undefined;
  /** By default `TFTREE_CACHE_DIR`, or else `tftree` in the user's cache folder. */
  readonly cacheDirectory?: string | undefined;
  /** How often a request is repeated after a passing failure. 2 by default. */
  readonly retryCount?: number | undefined;
  readonly timeoutSeconds?: number | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Options whose environment is that of their loader, unless they have their own. */
export function withEnvironment<T extends NetworkOptions & RootOptions>(options: T): T {
  return { ...options, env: options.env ?? options.loader?.env };
}
