import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Loader } from "../load/loader.js";
import { type Options, UsageError } from "./command.js";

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

/** For `--providers`, once modules are installed and the loader is up to date. It shows progress and prints nothing else. */
export async function getProviders(_loader: Loader, _directories: readonly string[]): Promise<GotProviders[]> {
  throw new UsageError("This build cannot install providers.");
}
