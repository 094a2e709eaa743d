import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Loader } from "../load/loader.js";
import { installProviders } from "../remote/providers/install/install.js";
import type { NetworkOptions } from "../remote/registry/options.js";
import { installedToJson, installedToLines } from "../reports/lock.js";
import type { Options } from "./command.js";
import { whileFetching } from "./waiting.js";

export const GET_PROVIDERS_OPTIONS: Options = {
  providers: { description: "Install the providers that the lock file names, too" },
};

/** What `--providers` did for one root. */
export interface GotProviders {
  readonly directory: string;
  readonly diagnostics: readonly Diagnostic[];
  /** For the key `providers` of the root's JSON. */
  readonly json: readonly object[];
  /** Printable lines for standard output. */
  readonly lines: readonly string[];
}

/** For `--providers`, once modules are installed and the loader is up to date. It prints nothing but progress. */
export async function getProviders(
  loader: Loader,
  directories: readonly string[],
  options: NetworkOptions = {},
): Promise<GotProviders[]> {
  const results = await whileFetching((onProgress) =>
    installProviders(directories, { loader, ...options, onProgress }),
  );
  return results.map((result, index) => ({
    directory: directories[index] as string,
    diagnostics: result.diagnostics,
    json: installedToJson(result),
    lines: installedToLines(result),
  }));
}
